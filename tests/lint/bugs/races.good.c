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
    unsigned char closed, overrun;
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
    spin_lock(&conn->lock);
    if (conn->phase == 1)
        conn->phase = 3;
    spin_unlock(&conn->lock);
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
        conn->closed = 1;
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
    spin_lock(&conn->lock);
    for (struct list_head *at = conn->requests.next;
         at != &conn->requests; at = at->next)
        step(1);
    spin_unlock(&conn->lock);
}

void drop(struct conn *conn, struct request *request)
{
    struct list_head dropped = {&dropped, &dropped};

    spin_lock(&conn->lock);
    list_add(&request->node, &dropped);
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
    if (conn->state != 1)
        return;
    spin_lock(&conn->lock);
    if (conn->state == 1)
        step(conn->phase);
    spin_unlock(&conn->lock);
}

static int get_port(struct conn *conn)
{
    spin_lock(&conn->lock);
    int port = conn->socket ? conn->socket->port : 0;

    spin_unlock(&conn->lock);
    return port;
}

const struct file_operations {
    int (*read)(struct conn *conn);
} operations = {get_port};
