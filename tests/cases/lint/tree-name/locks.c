#include <pthread.h>

struct pair {
    pthread_mutex_t left, right;
};

void forth(struct pair *pair)
{
    pthread_mutex_lock(&pair->left);
    pthread_mutex_lock(&pair->right);
    pthread_mutex_unlock(&pair->right);
    pthread_mutex_unlock(&pair->left);
}

void back(struct pair *pair)
{
    pthread_mutex_lock(&pair->right);
    pthread_mutex_lock(&pair->left);
    pthread_mutex_unlock(&pair->left);
    pthread_mutex_unlock(&pair->right);
}
