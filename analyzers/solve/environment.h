/* The program as the interpreter sees it, and a record of what a run asked. */
#ifndef ANALYZERS_SOLVE_ENVIRONMENT_H
#define ANALYZERS_SOLVE_ENVIRONMENT_H

#include "analyzers/program_state.h"

/* A run sees the summaries of the functions whose `cycle` is below its horizon. */
enum {
    ALL_SUMMARIES = INT32_MAX
};

/* What a run can ask. Each is about a symbol, or a key. These numbers are stored. */
enum question {
    ASK_FUNCTION,
    ASK_CONSTANT,
    ASK_TARGETS, /* of the indirect calls in a function */
    ASK_LAYOUT,
    ASK_BODY,
    ASK_CALLERS,
    ASK_SECTION, /* this and the rest are answered by pass.c */
    ASK_FACT,
    ASK_DEED,
};

struct environment {
    struct interp_env env; /* its context is this struct */
    struct program *program;
    uint32_t horizon;
    bool is_for_lint; /* the known targets of most pointers count as all */
    bool takes_notes;
    struct map asked;
    struct strbuf questions;

    struct worker *worker; /* that keeps the bodies */
    /* By symbol: the summaries so far of the cycle at the horizon, while it is solved; or NULL. */
    const struct map *approximations;
};

void environment_begin(struct environment *environment, struct program *program, enum world world,
                       uint32_t horizon, struct worker *worker);
/* The `summary` of its `env`. */
const struct summary *environment_summary(void *context, const struct ir_body *caller,
                                          symbol_id symbol);
void environment_note(struct environment *environment, enum question question, uint64_t about);
bool environment_asked_for(const struct environment *environment, symbol_id function);
/* Gives the questions that were asked. */
struct blob environment_end(struct environment *environment, struct arena *arena);

/* A hash of today's answers, never 0. It waits for summaries that are under way. */
uint64_t answers_hash(struct program *program, struct blob questions, uint32_t horizon);
typedef uint64_t answerer(void *context, enum question question, uint64_t about);
uint64_t answers_hash_with(struct program *program, struct blob questions, answerer *others,
                           void *context);

/* Of its body and the calls in it; and of the ways into it. */
uint64_t function_hash(const struct function *function);
uint64_t callers_hash(const struct function *function);

#endif
