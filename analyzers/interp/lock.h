/* Places and locks, as they are told to other functions and to checkers. */
#ifndef ANALYZERS_INTERP_LOCK_H
#define ANALYZERS_INTERP_LOCK_H

#include "base/bytes.h"
#include "ir/ir.h"
#include "model/api.h"

enum place_root {
    PLACE_UNKNOWN, /* equal to no place, itself included */
    PLACE_PARAM,   /* `id` is the parameter's number; the way starts at its value on entry */
    PLACE_GLOBAL,  /* `id` is the symbol; the way starts at its address */
    PLACE_NAMED,   /* a lock without an address, such as rcu_read; `id` is its name's hash */
    PLACE_OTHER,   /* a local, a call's result...: `id` means something within one run only */
};

enum {
    PLACE_MAX_LOADS = 4
};

/* The way to an address: start at the root; `load_count` times, add the next offset and load a
 * pointer; then add the last. `&p->dev->lock` has one load, and container_of is an offset.
 * A place does not say when its pointers were loaded. */
struct place {
    enum place_root root;
    uint32_t load_count;
    int64_t id;
    int32_t offsets[PLACE_MAX_LOADS + 1];
};

bool place_equal(const struct place *a, const struct place *b);
/* `place` as a callee sees it, whose parameter `param` is given the address `argument`.
 * False if it cannot be reached from there. */
bool place_into_callee(const struct place *place, const struct place *argument, uint32_t param,
                       struct place *out);
/* The other way: `place` starts at a parameter that is given `argument`. False if the way gets too
 * long, or the argument's is not known. */
bool place_out_of_callee(const struct place *place, const struct place *argument,
                         struct place *out);
void place_encode(struct strbuf *out, const struct place *place);
void place_decode(struct reader *in, struct place *out);

/* An acquisition or a release. */
struct lock {
    struct place place;
    enum lock_kind kind;
    const char *text; /* as written where it was taken: "&conn->mutex", "rcu_read" */
    /* Its class: the innermost member on the way to it that the user named, or both NULL. */
    const char *owner, *member;
    const char *behind; /* without a class: `(struct a)->b` if that member points to it; or NULL */
    bool is_global;     /* it is, or lies in, an object of static storage */
    bool is_shared, is_try;
    const struct api_function *api; /* what took it; NULL if it came from a decoded summary */
    /* The call, in the body being run, that took it or led to that. */
    uint32_t call_index;
    struct ir_pos pos;
    /* The function that has the call of the lock primitive, and where. Small inlines that only
     * pass their argument on count as primitives. */
    symbol_id function;
    struct ir_pos function_pos;
};

/* True if both have a class and it is the same. */
bool lock_same_class(const struct lock *a, const struct lock *b);
/* True if they cannot be one lock: they are different members, or a member and a whole variable. */
bool lock_classes_differ(const struct lock *a, const struct lock *b);
void lock_encode(struct strbuf *out, const struct lock *lock);
/* The strings point into the reader's bytes. */
void lock_decode(struct reader *in, struct lock *out);

#endif
