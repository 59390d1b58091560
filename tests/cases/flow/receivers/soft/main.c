#include "../ops.h"

static void soft_destroy_qp(void) { mark(); }
const struct ib_device_ops soft_ops = {soft_destroy_qp};
