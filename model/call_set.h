/* A set of calls, as rule files describe it (docs/writing-rules.md):
 *
 *     - names: [schedule, wait_for_completion*]       # functions or macros; globs
 *     - {names: [rdma_create_ah], arg: arg2, has_bits: 1}
 *     - {arg_type: gfp_t, has_bits: 0x400}            # any function that takes one
 *     - {names: [ib_post_send], never: true}          # not in the set, whatever its body does
 *
 * A name beats a glob, a glob beats a type, and otherwise the later row wins. */
#ifndef MODEL_CALL_SET_H
#define MODEL_CALL_SET_H

#include "model/lint_rule.h"
#include "model/names.h"

struct call_row {
    string_vec names;
    const char *arg_type;
    int arg;
    int64_t bits; /* 0: always */
    bool is_never;
};

struct call_set {
    VEC(const struct call_row *) typed;
    struct name_table by_name;
};

/* How a call stands to the set. */
struct call_match {
    const struct call_row *row; /* NULL if the set says nothing: the callee's body decides */
    int arg;                    /* the one that decides, or API_NO_ARG */
};

bool call_set_read(const lint_row_vec *rows, struct arena *arena, struct call_set *out,
                   struct error *err);
/* Adds what the entries say under `sleeps`. On failure, both of these free the set. */
bool call_set_add_sleepers(const api_entry_vec *entries, struct arena *arena, struct call_set *set,
                           struct error *err);
void call_set_free(struct call_set *set);

/* `callee` is the name of the function called, or "". `has_body`: rows by type are for code that
 * cannot be looked into. */
struct call_match call_set_match(const struct call_set *set, const struct ir_call *call,
                                 const char *callee, bool has_body);
/* False if the call's own text shows that it is not in the set. */
bool call_may_be_in_set(struct call_match match, const struct ir_call *call);

#endif
