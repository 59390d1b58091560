/* Slips in clean-up code, beside calls whose bodies are not there. */
#include <rdma/rdma_cma.h>
#include <stdlib.h>

struct link { struct rdma_cm_id *id; struct ibv_mr *mr; struct timer *timer; };
struct hub { struct rdma_event_channel *channel; struct rdma_cm_id *listener; struct list *idle; };
void set_error(int code), note(const char *format, ...), empty(struct list *list);
int stop_timer(struct timer **timer), authorise(void);

int logs_and_jumps(struct link *link, struct rdma_event_channel *channel)
{
	if (rdma_create_id(channel, &link->id, NULL, RDMA_PS_TCP)) {
		set_error(1);
		note("link %p has no id", link);
		goto fail;
	}
	if (authorise())
		goto fail;
	return 0;
fail:
	rdma_destroy_id(link->id); /* BUG: destroy-null */
	return -1;
}

int skips_a_release(struct link *link)
{
	int status = stop_timer(&link->timer);

	if (status)
		goto out; /* BUG: destroy-order */
	rdma_destroy_qp(link->id);
	rdma_destroy_id(link->id);
	stop_timer(&link->timer);
	free(link);
	return 0;
out:
	rdma_destroy_id(link->id);
	free(link);
	return status;
}

static int depth_of(struct ibv_qp *qp, struct link *link)
{
	for (int i = 0; i < 3; i++)
		link->timer = (void *)qp;
	return authorise();
}

int shows_the_qp(struct link *link, struct ibv_qp_init_attr *attr)
{
	if (rdma_create_qp(link->id, NULL, attr)) {
		set_error(1);
		rdma_destroy_id(link->id);
		rdma_destroy_qp(link->id); /* BUG: use-after-destroy */
		return -1;
	}
	if (depth_of(link->id->qp, link)) {
		rdma_destroy_id(link->id); /* BUG: destroy-order */
		return -1;
	}
	return 0;
}

int link_register(struct link *link, struct ibv_pd *pd, void *buffer)
{
	link->mr = ibv_reg_mr(pd, buffer, 64, 0);
	return link->mr ? 0 : -1;
}

void link_forget(struct link *link)
{
	rdma_destroy_qp(link->id);
	free(link->mr); /* BUG: release-wrong-pointer */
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
	empty(hub->idle);
	rdma_destroy_id(hub->listener);
	free(hub); /* BUG: resource-leak */
}

void names_the_first(void)
{
	struct ibv_device **list = ibv_get_device_list(NULL);

	if (!list)
		return;
	note("%s", ibv_get_device_name(*list)); /* BUG: unchecked-null */
	ibv_free_device_list(list);
}
