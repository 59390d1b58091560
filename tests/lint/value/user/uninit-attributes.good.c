/* The attributes that a mask names are set. */
#include <infiniband/verbs.h>

int to_init(struct ibv_qp *qp, uint8_t port)
{
	struct ibv_qp_attr attr;

	attr.qp_state = IBV_QPS_INIT;
	attr.port_num = port;
	attr.qp_access_flags = 0;
	attr.pkey_index = 0;
	return ibv_modify_qp(qp, &attr,
			     IBV_QP_STATE | IBV_QP_PORT | IBV_QP_PKEY_INDEX | IBV_QP_ACCESS_FLAGS);
}

struct ibv_ah *address_of(struct ibv_pd *pd, uint16_t lid)
{
	struct ibv_ah_attr attr;

	attr.dlid = lid;
	attr.sl = 0;
	attr.src_path_bits = 0;
	attr.is_global = 0;
	attr.port_num = 1;
	attr.static_rate = 0;
	return ibv_create_ah(pd, &attr);
}

int to_error(struct ibv_qp *qp)
{
	struct ibv_qp_attr attr;

	attr.qp_state = IBV_QPS_ERR;
	return ibv_modify_qp(qp, &attr, IBV_QP_STATE);
}
