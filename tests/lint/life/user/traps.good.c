/* Correct code that looks wrong. */
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <rdma/rdma_verbs.h>

struct pool {
    struct ibv_mr *mr[8];
    struct ibv_cq *cq;
    int count;
};

/* The count says how much a failed set-up has left to the destructor. */
int pool_fill(struct pool *pool, struct ibv_pd *pd, char *memory)
{
    for (pool->count = 0; pool->count < 8; pool->count++) {
        pool->mr[pool->count] = ibv_reg_mr(pd, memory + 64 * pool->count, 64, 0);
        if (!pool->mr[pool->count])
            return -1;
    }
    return 0;
}

void pool_empty(struct pool *pool)
{
    while (pool->count > 0)
        ibv_dereg_mr(pool->mr[--pool->count]);
}

int local_array(struct ibv_context *context, int wanted)
{
    struct ibv_cq *cqs[4] = {0};
    int ret = 0;

    for (int i = 0; i < wanted && i < 4; i++)
        if (!(cqs[i] = ibv_create_cq(context, 8, NULL, NULL, 0))) {
            ret = -1;
            break;
        }
    for (int i = 0; i < 4; i++)
        if (cqs[i])
            ibv_destroy_cq(cqs[i]);
    return ret;
}

/* It is released only if it was not borrowed. */
int with_domain(struct ibv_context *context, struct ibv_pd *given)
{
    struct ibv_pd *pd = given ? given : ibv_alloc_pd(context);
    int handle;

    if (!pd)
        return -1;
    handle = (int)pd->handle;
    if (pd != given)
        ibv_dealloc_pd(pd);
    return handle;
}

int by_stage(struct ibv_context *context)
{
    struct ibv_pd *pd = NULL;
    struct ibv_cq *cq = NULL;
    int stage = 0;

    do {
        if (!(pd = ibv_alloc_pd(context)))
            break;
        stage++;
        if (!(cq = ibv_create_cq(context, 8, NULL, NULL, 0)))
            break;
        stage++;
    } while (0);
    switch (stage) {
    case 2:
        ibv_destroy_cq(cq);
        /* fall through */
    case 1:
        ibv_dealloc_pd(pd);
    }
    return stage == 2 ? 0 : -1;
}

struct ibv_cq *retry_smaller(struct ibv_context *context, int size)
{
    struct ibv_cq *cq;

    while (!(cq = ibv_create_cq(context, size, NULL, NULL, 0)) && size > 1)
        size /= 2;
    return cq;
}

struct node {
    struct node *next;
    struct ibv_ah *ah;
};

int node_push(struct node **head, struct ibv_pd *pd, struct ibv_ah_attr *attr)
{
    struct node *node = malloc(sizeof *node);

    if (!node)
        return -1;
    node->ah = ibv_create_ah(pd, attr);
    if (!node->ah) {
        free(node);
        return -1;
    }
    node->next = *head;
    *head = node;
    return 0;
}

void nodes_free(struct node *head)
{
    for (struct node *next; head; head = next) {
        next = head->next;
        ibv_destroy_ah(head->ah);
        free(head);
    }
}

struct handles {
    struct ibv_pd *pd;
    struct ibv_cq *cq;
};

int built_aside(struct handles *out, struct ibv_context *context)
{
    struct handles made = {ibv_alloc_pd(context), ibv_create_cq(context, 8, NULL, NULL, 0)};
    bool is_whole = made.pd && made.cq;

    if (is_whole) {
        *out = made;
        return 0;
    }
    if (made.cq)
        ibv_destroy_cq(made.cq);
    if (made.pd)
        ibv_dealloc_pd(made.pd);
    return -1;
}

static void *work(void *id)
{
    if (rdma_accept(id, NULL)) {
        rdma_reject(id, NULL, 0);
        rdma_destroy_id(id);
    }
    return NULL;
}

int hand_to_thread(struct rdma_cm_id *listener)
{
    struct rdma_cm_id *id;
    pthread_t thread;

    if (rdma_get_request(listener, &id))
        return -1;
    if (pthread_create(&thread, NULL, work, id)) {
        rdma_reject(id, NULL, 0);
        rdma_destroy_ep(id);
        return -1;
    }
    return pthread_detach(thread);
}

static int on_request(struct rdma_cm_event *event)
{
    return rdma_accept(event->id, NULL);
}

static int on_other(struct rdma_cm_event *event)
{
    return event->status;
}

int by_table(struct rdma_event_channel *channel)
{
    struct rdma_cm_event *event, copy;

    while (!rdma_get_cm_event(channel, &event)) {
        int (*handler)(struct rdma_cm_event *) = on_other;

        memcpy(&copy, event, sizeof copy);
        rdma_ack_cm_event(event);
        if (copy.event == RDMA_CM_EVENT_CONNECT_REQUEST)
            handler = on_request;
        if (handler(&copy) && copy.event == RDMA_CM_EVENT_CONNECT_REQUEST) {
            rdma_reject(copy.id, NULL, 0);
            rdma_destroy_id(copy.id);
        }
    }
    return -1;
}

/* A client that meets anything else gives up. */
int expect(struct rdma_event_channel *channel, enum rdma_cm_event_type wanted)
{
    struct rdma_cm_event *event = NULL;
    int ret = rdma_get_cm_event(channel, &event);

    if (!ret && event->event != wanted)
        ret = -1;
    if (event)
        rdma_ack_cm_event(event);
    return ret;
}

struct rdma_cm_id *take_request(struct rdma_event_channel *channel)
{
    for (;;) {
        struct rdma_cm_event *event;
        struct rdma_cm_id *id = NULL;

        if (rdma_get_cm_event(channel, &event))
            return NULL;
        if (event->event == RDMA_CM_EVENT_CONNECT_REQUEST)
            id = event->id;
        rdma_ack_cm_event(event);
        if (id)
            return id;
    }
}

int synchronous(struct rdma_addrinfo *to)
{
    struct rdma_cm_id *id;
    int status;

    if (rdma_create_ep(&id, to, NULL, NULL))
        return -1;
    status = rdma_connect(id, NULL) ? -1 : id->event->status;
    rdma_destroy_ep(id);
    return status;
}

static int wake(struct ibv_comp_channel *channel, unsigned *owed)
{
    struct ibv_cq *cq;
    void *cookie;

    if (ibv_get_cq_event(channel, &cq, &cookie))
        return -1;
    *owed += 1;
    return ibv_req_notify_cq(cq, 0);
}

int count_through_pointer(struct ibv_cq *cq, int rounds)
{
    unsigned owed = 0;

    while (rounds-- && !wake(cq->channel, &owed))
        ;
    ibv_ack_cq_events(cq, owed);
    return ibv_destroy_cq(cq);
}

int drain_events(struct ibv_cq *cq)
{
    struct ibv_cq *woken;
    void *cookie;
    int seen = 0;

    while (ibv_get_cq_event(cq->channel, &woken, &cookie) == 0)
        if (++seen >= 16) {
            ibv_ack_cq_events(woken, seen);
            seen = 0;
        }
    if (seen > 0)
        ibv_ack_cq_events(cq, seen);
    return errno == EAGAIN ? 0 : -1;
}

static int take_event(struct ibv_comp_channel *channel)
{
    struct ibv_cq *cq;
    void *cookie;

    return ibv_get_cq_event(channel, &cq, &cookie) ? 0 : 1;
}

void sum_of_results(struct ibv_cq *cq)
{
    unsigned owed = 0;

    for (int i = 0; i < 3; i++)
        owed += take_event(cq->channel);
    ibv_ack_cq_events(cq, owed);
}

struct shared {
    int users;
    struct ibv_pd *pd;
};

static void shared_put(struct shared *shared)
{
    if (--shared->users == 0)
        ibv_dealloc_pd(shared->pd);
}

void put_both(struct shared *shared)
{
    shared_put(shared);
    printf("%u\n", shared->pd->handle);
    shared_put(shared);
}

void busy_retry(struct ibv_cq *cq)
{
    int ret = ibv_destroy_cq(cq);

    if (ret == EBUSY)
        ibv_destroy_cq(cq);
}

struct ibv_mr *asserted(struct ibv_pd *pd, void *memory, uint32_t *key)
{
    struct ibv_mr *mr = ibv_reg_mr(pd, memory, 64, 0);

    assert(mr);
    *key = mr->lkey;
    return mr;
}

struct two {
    struct ibv_cq *old_cq, *new_cq;
    struct ibv_qp *qp;
};

/* Nothing here shows which of the two the QP uses. */
void two_close(struct two *two)
{
    ibv_destroy_cq(two->old_cq);
    ibv_destroy_qp(two->qp);
    ibv_destroy_cq(two->new_cq);
}

/* The channel is optional: without one, the CQ is polled. */
struct ibv_cq *maybe_sleepy(struct ibv_context *context)
{
    struct ibv_comp_channel *channel = ibv_create_comp_channel(context);
    struct ibv_cq *cq;

    if (!channel)
        perror("polling instead");
    cq = ibv_create_cq(context, 8, NULL, channel, 0);
    if (!cq && channel)
        ibv_destroy_comp_channel(channel);
    return cq;
}

struct ibv_pd *cached(struct ibv_context *context)
{
    static struct ibv_pd *pd;

    if (!pd)
        pd = ibv_alloc_pd(context);
    return pd;
}

int send_once(struct ibv_qp *qp, struct ibv_send_wr *wr, void *memory)
{
    struct ibv_mr *mr = ibv_reg_mr(qp->pd, memory, 64, 0);
    struct ibv_send_wr *bad;

    if (!mr)
        return -1;
    wr->wr_id = (uintptr_t)mr;
    if (ibv_post_send(qp, wr, &bad) == 0)
        return 0;
    ibv_dereg_mr(mr);
    return -1;
}
