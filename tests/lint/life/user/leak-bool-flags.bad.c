/* Flags say what has been made so far. */
#include <stdbool.h>
#include <rdma/rdma_cma.h>

struct session {
    struct rdma_event_channel *channel;
    struct rdma_cm_id *id;
};

bool session_open(struct session *session, struct sockaddr *to)
{
    bool has_id = false;

    session->channel = rdma_create_event_channel();
    if (session->channel == NULL)
        return false;
    if (rdma_create_id(session->channel, &session->id, session, RDMA_PS_TCP) != 0)
        goto fail;
    has_id = true;
    if (rdma_resolve_addr(session->id, NULL, to, 500) != 0)
        return false; /* BUG: resource-leak */
    if (rdma_resolve_route(session->id, 500) != 0)
        goto fail;
    return true;

fail:
    if (has_id)
        rdma_destroy_id(session->id);
    rdma_destroy_event_channel(session->channel);
    return false;
}
