#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>
#include <rdma/rdma_verbs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int refuse(struct rdma_event_channel *ch, struct rdma_cm_id **out)
{
	char why[148] = "";
	struct rdma_cm_id *id;
	if (rdma_create_id(ch, &id, NULL, RDMA_PS_UDP)) return -1;
	*out = id;
	return rdma_reject(id, why, sizeof why); /* BUG: conn-param-range */
}
