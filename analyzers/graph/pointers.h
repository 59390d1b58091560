/* Which functions each member, variable, parameter and indirect call can hold. */
#ifndef ANALYZERS_GRAPH_POINTERS_H
#define ANALYZERS_GRAPH_POINTERS_H

#include "analyzers/program_state.h"

/* One place where a function is named as a value. */
struct mention {
    symbol_id function;
    const char *name;
    const struct function *origin;
    uint32_t line, column;
};

typedef VEC(struct ir_global) function_name_vec;

struct pointer_node {
    struct slot slot;
    const struct function *owner; /* the first body that speaks of it */
    VEC(const struct mention *) contents;
    function_name_vec functions; /* of the contents, once the call graph has asked for them */
    bool is_incomplete;          /* it can hold other functions too */
    bool is_stored_to;
    bool is_open;                        /* code outside the index can read and write it */
    const struct api_callback *callback; /* for a member that the model knows */
    VEC(struct pointer_node *) to, from;
    VEC(struct pointer_node *) site_parts; /* of an indirect call: its arguments and result */
    /* For a variable that is only copied to another: where that ends. Of what comes from those
     * before it, its `contents` may then have just the first. */
    struct pointer_node *chain_end;
    uint32_t visit;
};

struct pointers {
    struct program *program;
    struct arena arena;
    struct map nodes;
    VEC(struct pointer_node *) all;
    struct pointer_node *unknown; /* holds what is given to code that we cannot see */
    uint32_t visits;
};

static inline bool has_own_context(const struct api_callback *callback)
{
    return callback && (callback->context != CONTEXT_CALLER || callback->choices.count);
}

/* Also fills `program->holdings`. */
void pointers_solve(struct pointers *pointers, struct program *program);
void pointers_free(struct pointers *pointers);

/* NULL if nothing is ever copied to or from it. */
struct pointer_node *pointers_find(const struct pointers *pointers, const struct function *body,
                                   struct slot slot);

/* The one slot that a call takes its function from, through any locals; else the last of those. */
const struct pointer_node *pointers_source(const struct pointer_node *callee);

#endif
