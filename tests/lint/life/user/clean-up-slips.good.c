/* Clean-up code that is right, beside calls whose bodies are not there. */
#include <rdma/rdma_cma.h>
#include <stdlib.h>

struct link { struct rdma_cm_id *id; struct ibv_mr **regions, *remote; struct timer *timer; };
struct hub { struct rdma_event_channel *channel; struct rdma_cm_id *listener; };
void die(const char *why), hub_drain(struct hub *hub);
int stop_timer(struct timer **timer), link_flush(struct link *link);

int dies(struct link *link, struct rdma_event_channel *channel)
{
	if (rdma_create_id(channel, &link->id, NULL, RDMA_PS_TCP))
		die("no id");
	return rdma_destroy_id(link->id);
}

int makes_up_for_it(struct link *link)
{
	if (stop_timer(&link->timer))
		goto fail;
	rdma_destroy_qp(link->id);
	rdma_destroy_id(link->id);
	free(link);
	return 0;
fail:
	rdma_destroy_ep(link->id);
	free(link);
	return -1;
}

int leaves_it_to_the_callee(struct link *link)
{
	if (link_flush(link))
		goto out;
	rdma_destroy_qp(link->id);
out:
	rdma_destroy_id(link->id);
	free(link);
	return 0;
}

int link_register(struct link *link, struct ibv_pd *pd, void *buffer)
{
	link->regions[0] = ibv_reg_mr(pd, buffer, 64, 0);
	return link->regions[0] ? 0 : -1;
}

void link_forget(struct link *link)
{
	ibv_dereg_mr(link->regions[0]);
	free(link->regions);
	free(link->remote);
}

int hub_open(struct hub *hub)
{
	hub->channel = rdma_create_event_channel();
	if (!hub->channel)
		return -1;
	if (rdma_create_id(hub->channel, &hub->listener, NULL, RDMA_PS_TCP)) {
		rdma_destroy_event_channel(hub->channel);
		return -1;
	}
	return 0;
}

void hub_close(struct hub *hub)
{
	rdma_destroy_id(hub->listener);
	hub_drain(hub);
	free(hub);
}
