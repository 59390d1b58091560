#include "db/fact_type.h"

const char *const fact_type_names[FACT_TYPE_COUNT] = {
    "PARAM_VALUE",  "BUF_SIZE",  "STR_LEN",     "TERMINATED",       "BIT_INFO",  "DATA_SOURCE",
    "HARD_MAX",     "FUZZY_MAX", "UNITS",       "USER_DATA",        "PEER_DATA", "LOCK2",
    "HALF_LOCKED2", "TYPE_LOCK", "PREEMPT_ADD", "TASK_NOT_RUNNING", "RX_PATH"};
