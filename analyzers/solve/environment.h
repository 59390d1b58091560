/* The program as the interpreter sees it, and a record of what a run asked. */
#ifndef ANALYZERS_SOLVE_ENVIRONMENT_H
#define ANALYZERS_SOLVE_ENVIRONMENT_H

#include "analyzers/program_state.h"

/* A run sees the summaries of the functions whose `cycle` is below its horizon. */
enum {
    ALL_SUMMARIES = INT32_MAX
};

struct environment {
    struct interp_env env; /* its context is this struct */
    struct program *program;
    uint32_t horizon;
    bool is_for_lint; /* the known targets of most pointers count as all */
    bool takes_notes;
    struct map asked;
    struct strbuf questions;

    struct worker *worker; /* that keeps the bodies; NULL if the program does */
    /* By symbol: the summaries so far of the cycle at the horizon, while it is solved; or NULL. */
    const struct map *approximations;
};

/* Makes those that program_env() gives. */
void environments_make(struct program *program);

void environment_begin(struct environment *environment, struct program *program, enum world world,
                       uint32_t horizon, struct worker *worker);
bool environment_asked_for(const struct environment *environment, symbol_id function);
/* Gives the questions that were asked. */
struct blob environment_end(struct environment *environment, struct arena *arena);

/* A hash of today's answers, never 0. It waits for summaries that are under way. */
uint64_t answers_hash(struct program *program, struct blob questions, uint32_t horizon);

#endif
