#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct link {
    pthread_mutex_t lock;
    int credits, users;
    char name[8], *note;
};

static void *zeroed(size_t size)
{
    return calloc(1, size);
}

static void set_defaults(struct link *link)
{
    link->credits = 4;
}

struct link *make(const char *name)
{
    struct link *link = zeroed(sizeof *link);

    pthread_mutex_init(&link->lock, NULL);
    set_defaults(link);
    memcpy(link->name, name, 4);
    memcpy(link->note, link->name, 4);
    return link;
}

void spend(struct link *link)
{
    pthread_mutex_lock(&link->lock);
    if (link->credits)
        link->credits--;
    pthread_mutex_unlock(&link->lock);
    __atomic_fetch_add(&link->users, 1, __ATOMIC_RELAXED);
}

int finish(struct link *link)
{
    int left = link->credits + __atomic_load_n(&link->users, __ATOMIC_RELAXED);

    spend(link);
    free(link);
    return left;
}
