#include "../ops.h"

static spinlock_t table_lock;

static void hard_destroy_qp(void) { mark(); }
const struct ib_device_ops hard_ops = {hard_destroy_qp};

void hard_flush(const struct ib_device_ops *ops)
{
    spin_lock(&table_lock);
    destroy_qp(ops);
    spin_unlock(&table_lock);
}
