/* 255 is only the top of uint8_t; no caller passes that much. */
#include <rdma/rdma_cma.h>
int refuse(struct rdma_cm_id *id, const void *why, uint8_t size) { return rdma_reject(id, why, size); }
