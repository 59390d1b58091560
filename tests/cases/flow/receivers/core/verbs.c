#include "../ops.h"

void destroy_qp(const struct ib_device_ops *ops) { ops->destroy_qp(); }
