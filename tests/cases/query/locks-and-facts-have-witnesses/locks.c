#include <pthread.h>

enum opcode { OPEN = 4, CLOSE };

struct connection {
    pthread_mutex_t lock;
};

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;

void send_message(enum opcode opcode, const char *text);

static void notify(void)
{
    pthread_mutex_lock(&table_lock);
    send_message(CLOSE, "bye");
    pthread_mutex_unlock(&table_lock);
}

void disconnect(struct connection *owner)
{
    pthread_mutex_lock(&owner->lock);
    notify();
    pthread_mutex_unlock(&owner->lock);
}
