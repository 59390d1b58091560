/* Members and lists are used under the locks that guard them elsewhere. */
#include "kernel.h"

struct agent {
    struct lock lock;
};
struct socket {
    int port;
};
struct conn {
    struct lock lock;
    struct agent *agent;
    struct socket *socket;
    struct list_head requests;
    struct tasklet_struct tasklet;
    int state, phase;
    unsigned char closed : 1, overrun : 1;
};
struct request {
    struct list_head node;
    int id;
};

void complete_conn(struct conn *conn)
{
    spin_lock(&conn->lock);
    if (conn->phase == 1)
        conn->phase = 2;
    spin_unlock(&conn->lock);
}

void time_out(struct conn *conn)
{
    spin_lock(&conn->agent->lock);
    if (conn->phase == 1)
        conn->phase = 3; /* BUG: guarded-by-two-locks */
    spin_unlock(&conn->agent->lock);
}

static void receive(struct tasklet_struct *tasklet)
{
    struct conn *conn = container_of(tasklet, struct conn, tasklet);

    if (!conn->closed)
        conn->overrun = 1;
}

void start(struct conn *conn)
{
    tasklet_setup(&conn->tasklet, receive);
}

void close_conn(struct conn *conn)
{
    spin_lock(&conn->lock);
    if (!conn->overrun)
        conn->closed = 1; /* BUG: bit-field-race */
    if (conn->socket)
        conn->socket = NULL;
    spin_unlock(&conn->lock);
}

void add(struct conn *conn, struct request *request)
{
    spin_lock(&conn->lock);
    if (conn->socket)
        list_add(&request->node, &conn->requests);
    spin_unlock(&conn->lock);
}

void show(struct conn *conn)
{
    for (struct list_head *at = conn->requests.next; /* BUG: list-walked-unlocked */
         at != &conn->requests; at = at->next)
        step(1);
}

void drop(struct conn *conn, struct request *request)
{
    static struct list_head dropped = {&dropped, &dropped};

    spin_lock(&conn->lock);
    list_add(&request->node, &dropped); /* BUG: static-list-race */
    spin_unlock(&conn->lock);
    for (struct list_head *at = dropped.next; at != &dropped; at = at->next)
        list_del(at);
}

void advance(struct conn *conn)
{
    spin_lock(&conn->lock);
    if (conn->state == 0)
        conn->state = 1;
    else if (conn->state == 1)
        conn->state = 2;
    else
        conn->state = 3;
    spin_unlock(&conn->lock);
}

void notify(struct conn *conn)
{
    if (conn->state != 1) /* BUG: tested-before-lock */
        return;
    spin_lock(&conn->lock);
    step(conn->phase);
    spin_unlock(&conn->lock);
}

static int get_port(struct conn *conn)
{
    return conn->socket->port; /* BUG: cleared-pointer-race */
}

const struct file_operations {
    int (*read)(struct conn *conn);
} operations = {get_port};
