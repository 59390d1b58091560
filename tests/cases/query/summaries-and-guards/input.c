#include <infiniband/verbs.h>
#include <pthread.h>
#include <stdlib.h>

struct link {
    pthread_mutex_t lock;
    int credits, id;
    struct ibv_pd *pd;
};

static void spend(struct link *link) { link->credits--; }

static int nap(struct link *link)
{
    pthread_mutex_unlock(&link->lock);
    int seen = link->credits;
    pthread_mutex_lock(&link->lock);
    return seen + link->credits;
}

int send_one(struct link *link)
{
    pthread_mutex_lock(&link->lock);
    while (!link->credits)
        nap(link);
    spend(link);
    pthread_mutex_unlock(&link->lock);
    return link->id;
}

int peek(struct link *link) { return link->credits; }

int set_up(struct link *link, struct ibv_context *context)
{
    link->pd = ibv_alloc_pd(context);
    if (!link->pd)
        return -1;
    link->id = 7;
    pthread_mutex_lock(&link->lock);
    return 0;
}

void tear_down(struct link *link) { ibv_dealloc_pd(link->pd); }
void give_up(void) { abort(); }
