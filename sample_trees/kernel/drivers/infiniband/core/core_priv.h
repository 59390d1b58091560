#ifndef CORE_PRIV_H
#define CORE_PRIV_H

#include <rdma/ib_verbs.h>

struct ib_device *ib_device_for_address(u32 address);

#endif
