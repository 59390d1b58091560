/* The rows of caller information (docs/caller-info.md). */
#ifndef DB_FACT_TYPE_H
#define DB_FACT_TYPE_H

/* These numbers are stored, and give the order of a parameter's rows. */
enum fact_type {
    FACT_PARAM_VALUE,
    FACT_BUF_SIZE,
    FACT_STR_LEN,
    FACT_TERMINATED,
    FACT_BIT_INFO,
    FACT_DATA_SOURCE,
    FACT_HARD_MAX,
    FACT_FUZZY_MAX,
    FACT_UNITS,
    FACT_USER_DATA,
    FACT_PEER_DATA,
    FACT_LOCK2,
    FACT_HALF_LOCKED2,
    FACT_TYPE_LOCK,
    FACT_PREEMPT_ADD,
    FACT_TASK_NOT_RUNNING,
    FACT_RX_PATH,
    FACT_TYPE_COUNT
};

extern const char *const fact_type_names[FACT_TYPE_COUNT];

#endif
