/* What a call of a function does, split by the value that it returns: the result, what must have
 * held of the parameters, what it stored through them, and the locks that it took or released. */
#ifndef ANALYZERS_INTERP_SUMMARY_H
#define ANALYZERS_INTERP_SUMMARY_H

#include "analyzers/interp/known.h"
#include "analyzers/interp/lock.h"

enum {
    FIELD_SET_WORDS = 8
};

/* A Bloom filter of the members that may have been written. */
struct field_set {
    uint64_t words[FIELD_SET_WORDS];
};

/* What the function does to the object behind a parameter. */
struct param_effect {
    bool escapes;                  /* the pointer may be kept, or given to unknown code */
    int32_t first_byte, last_byte; /* written through it; none if first_byte > last_byte */
    bool is_untyped;               /* some of that is no member: it may overlap anything */
    uint8_t taint;                 /* of what is written */
    /* If all of it is copied, without gaps, from the object behind one parameter: 1 + its number.
     */
    uint8_t copied_from;
    uint8_t copied_bits; /* in each of those stores */
};

enum {
    NO_PARAM = -1
};

/* A value in the callee: `known`, and if `param` is not NO_PARAM, that argument plus `offset`. */
struct summary_value {
    struct known known;
    int32_t param;
    int64_t offset;
};

struct summary_store {
    uint32_t param;
    int32_t bit_offset;
    uint32_t bit_size;
    uint16_t field; /* its bit in a field_set */
    struct summary_value value;
};

struct summary_lock {
    struct lock lock;
    bool is_release; /* of a lock that the function did not take */
    bool is_certain; /* on every path with this outcome */
};

struct outcome {
    struct summary_value result;
    const struct number **params; /* one for each parameter; NULL: any value */
    struct summary_store *stores;
    uint32_t store_count;
    struct summary_lock *locks;
    uint32_t lock_count;
    enum api_task_state task_state;
    uint32_t written_params; /* the param_bit() of each that is written through */
    bool throws;             /* in place of a return */
};

static inline uint32_t param_bit(uint32_t param)
{
    return UINT32_C(1) << (param < 31 ? param : 31);
}

struct summary {
    struct outcome *outcomes; /* none: it never returns */
    uint32_t outcome_count;
    struct param_effect *params;
    uint32_t param_count;
    bool forgets_shared; /* it waits or calls unknown code: any shared memory may change */
    struct field_set written;
};

/* For both, `summary` may be NULL. A release is that of a lock which the function did not take. */
bool summary_changes_locks(const struct summary *summary);
bool summary_releases_a_lock(const struct summary *summary);

/* Covers `summary`, but says only which locks change with which class of result, and what may be
 * written. A function has few such summaries, so a recursion settles on one. */
const struct summary *summary_widened(const struct summary *summary, struct arena *arena);

/* Equal summaries give equal bytes. Positions are left out unless a lock is taken or released, so
 * moving a function seldom changes its summary. */
void summary_encode(struct strbuf *out, const struct summary *summary);
/* NULL if the bytes are damaged. The result does not point into them. */
const struct summary *summary_decode(const void *bytes, size_t length, struct arena *arena);
uint64_t summary_hash(const struct summary *summary);

#endif
