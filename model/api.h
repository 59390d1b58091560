/* The entries of the API model; docs/writing-rules.md gives their YAML form.
 * Arguments count from 0, and are those of the function called, not of a macro around it. */
#ifndef MODEL_API_H
#define MODEL_API_H

#include <stdbool.h>
#include <stdint.h>

#include "base/vec.h"

enum {
    API_NO_ARG = -1,
    API_RESULT = -2, /* in place of an argument: the call's result */
    API_MAX_ARGS = 16,
};

/* These numbers are stored. */
enum lock_kind {
    LOCK_MUTEX,
    LOCK_RWSEM,
    LOCK_SEMAPHORE, /* may count credits, and be released by another function */
    LOCK_SPINLOCK,
    LOCK_RWLOCK,
    LOCK_BIT,
    LOCK_SRCU,
    LOCK_RCU,
    LOCK_IRQ,
    LOCK_BOTTOM_HALF,
    LOCK_PREEMPT,
    LOCK_KIND_COUNT
};

/* Ends with NULL. */
extern const char *const lock_kind_names[LOCK_KIND_COUNT + 1];

/* In a kernel, nothing may sleep under it. */
bool lock_kind_is_atomic(enum lock_kind kind);
/* Taking it twice is fine, and needs two releases. */
bool lock_kind_nests(enum lock_kind kind);

enum api_lock_action {
    API_ACQUIRE,
    API_RELEASE,
    API_DOWNGRADE, /* a writer becomes a reader */
    API_ASSERT,    /* the caller must hold it */
};

enum api_condition {
    API_ALWAYS,
    API_IF_ZERO, /* by the call's result */
    API_IF_NONZERO,
};

struct api_lock_op {
    enum api_lock_action action;
    enum lock_kind kind;
    /* The lock is what `arg` points to, or that object's `member`; with API_NO_ARG it is the
     * one lock called `name`: "rcu_read", "irq", "bottom_half", "preempt", "&rtnl_mutex". */
    int arg;
    const char *member, *name;
    enum api_condition when;
    bool is_shared; /* taken for reading */
    bool is_try;    /* never waits */
    bool restores;  /* a release that goes back to the state before the matching acquisition */
};

enum api_unit {
    UNIT_NONE,
    UNIT_BYTE,
    UNIT_BIT,
    UNIT_PAGE,
    UNIT_JIFFY,
    UNIT_MSEC,
    UNIT_ARRAY_SIZE,
    UNIT_COUNT
};

/* "none", "byte", ...; ends with NULL. The UNITS row puts "unit_" before them. */
extern const char *const api_unit_names[UNIT_COUNT + 1];

/* What a call does to memory, besides what the other fields say. */
enum api_effect {
    API_EFFECT_UNKNOWN, /* as its body says; without a body, anything */
    API_EFFECT_NONE,    /* changes nothing that the caller can see: printk, strlen */
    API_EFFECT_ARGS,    /* changes only the objects that its arguments point to */
    API_EFFECT_SHARED,  /* waits: other threads may change shared memory meanwhile */
};

enum api_result {
    API_RESULT_UNKNOWN,
    API_RESULT_ARG,   /* the argument `result_arg`, unchanged */
    API_RESULT_RANGE, /* result_low to result_high */
    API_RESULT_VALID, /* a valid pointer */
    API_RESULT_VALID_OR_NULL,
    API_RESULT_VALID_OR_ERROR,
    API_RESULT_LENGTH,  /* of the string `result_arg` */
    API_RESULT_UP_TO,   /* 0 to the value of `result_arg` */
    API_RESULT_SWAPPED, /* `result_arg` with its bytes in the opposite order */
    /* Whether the first two arguments' sum, difference or product, which is stored through the
     * third, does not fit there. */
    API_RESULT_SUM_OVERFLOWS,
    API_RESULT_DIFFERENCE_OVERFLOWS,
    API_RESULT_PRODUCT_OVERFLOWS,
};

enum api_task_state {
    API_TASK_UNCHANGED,
    API_TASK_NOT_RUNNING,
    API_TASK_RUNNING,
};

/* The result is a new object of `size` times `count` bytes, or NULL unless `result` says else. */
struct api_allocation {
    bool is_present, is_zeroed;
    int size, count; /* arguments, or API_NO_ARG */
};

enum api_write_kind {
    API_WRITE_NONE,
    API_WRITE_ANY,    /* unknown bytes */
    API_WRITE_FILL,   /* the byte `from`: memset */
    API_WRITE_COPY,   /* the bytes at `from`: memcpy */
    API_WRITE_STRING, /* a NUL-terminated string */
    API_WRITE_USER,   /* bytes that user space chose; `to` may be API_RESULT */
};

struct api_write {
    enum api_write_kind kind;
    int to, from, size; /* arguments; without a size, the whole object */
};

/* Where a callback runs. These numbers are stored. */
enum api_context {
    CONTEXT_CALLER,  /* in the call that dispatches it, under that caller's locks */
    CONTEXT_PROCESS, /* a work item or a thread: may sleep, and starts with nobody's locks */
    CONTEXT_SOFTIRQ,
    CONTEXT_HARDIRQ,
    CONTEXT_COUNT
};

/* Ends with NULL. */
extern const char *const api_context_names[CONTEXT_COUNT + 1];

/* The function in argument `arg` is called, now or later. */
struct api_handover {
    int arg;
    enum api_context context;
    const char *stored_in; /* "timer_list.function" if it acts as a store to that member */
    bool in_object;        /* the argument is an object that was given the function: a work item */
    int data;              /* the argument that the function is later called with, or API_NO_ARG */
};

/* The entry for calls whose first or last argument is written in one way. */
struct api_special_case {
    const char *written;
    bool is_last;
    const struct api_function *function;
};

struct api_function {
    const char *name;
    uint32_t number; /* for model_entry(), from 1 */
    /* For a macro: the calls in its expansion that the entry is about. With none given: those
     * whose name holds the macro's (`__my_lock` for `my_lock`), or all if it is plumbing. */
    string_vec calls;
    VEC(struct api_special_case) special_cases;
    VEC(struct api_lock_op) locks; /* in the order they happen */
    enum api_effect effect;
    enum api_result result;
    int result_arg;
    int64_t result_low, result_high;
    struct api_allocation allocation;
    struct api_write write;
    /* The argument, or API_RESULT, that points to memory which the library goes on writing. */
    int kept;
    bool result_is_user_data;
    enum api_task_state task_state;
    bool task_state_if_zero; /* with any other result, the task is running */
    int interrupt_bits;      /* of the result: all are clear unless an interrupt is being served */
    enum api_unit result_unit, arg_units[API_MAX_ARGS];
    VEC(struct api_handover) handovers;
    bool never_returns;
    bool is_plumbing; /* a macro's own checks and bookkeeping: no call that its user wrote */
    /* The fields above say all that the call does, so its body, if there is one, is not used. */
    bool replaces_body;
};

/* A value that picks a callback's context: IB_POLL_SOFTIRQ. */
struct api_context_choice {
    const char *enumerator;
    enum api_context context;
};

/* An object posted through the member `posted_in` goes to the queue stored in `queue_in`. */
struct api_queue_side {
    const char *posted_in, *queue_in; /* "ib_send_wr.wr_cqe", "ib_qp_init_attr.send_cq" */
};

/* A member that holds callbacks. */
struct api_callback {
    const char *owner, *member;
    enum api_context context;
    bool receives; /* a receive entry, for RX_PATH */
    bool is_open;  /* code outside the index calls it too */
    /* Each function in the member belongs to objects of its own, so a lock inside the object that
     * a dispatch site holds is not the lock that another function runs under. */
    bool per_object;
    /* Each driver fills it for its own devices: code of one driver gets back only to that one. */
    bool per_driver;
    /* The context is that of the queue which the callback's object is posted to. The queue is made
     * by a call of one of `queue_makers`, with an argument that picks among `choices`. */
    string_vec queue_makers;
    VEC(struct api_queue_side) sides;
    VEC(struct api_context_choice) choices;
    string_vec direct_dispatchers; /* functions that run it for the choice CONTEXT_CALLER */
};

typedef VEC(const struct api_callback *) api_callback_vec;

#endif
