/* Byte order means nothing to a hash. */
#include <infiniband/verbs.h>
uint32_t bucket(const struct ibv_ah_attr *a)
{
	return (a->grh.dgid.global.subnet_prefix ^ a->grh.dgid.global.interface_id ^ a->dlid) % 61;
}
