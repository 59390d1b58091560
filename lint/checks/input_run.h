/* What the files of untrusted-input share: untrusted.c follows input, and input_uses.c judges what
 * is done with it. */
#ifndef LINT_CHECKS_INPUT_RUN_H
#define LINT_CHECKS_INPUT_RUN_H

#include "lint/checks/kept_input.h"

enum {
    SLOT_HOLDS_INPUT = SLOT_AFTER_KEPT, /* on an object in which some input was stored */
    SLOT_UNCOVERED, /* on the path: the key that refutes a read that came too early */
    SLOT_SOURCE,    /* on the path: the latest struct source */
    SLOT_RECEIVED,  /* on the path: a message has arrived */
    SLOT_COVERED,   /* on the path: a length was tested */
    SLOT_COUNTS_TO, /* on a loop's counter: the input that ends the loop */
};

struct source {
    const struct input_kind *kind;
    struct code_place place;
};

struct record_verdict {
    const char *name;
    bool is_wire;
};

struct input_run {
    struct watch_run base;
    VEC(struct record_verdict) records;
    /* The latest call to pass input in structs by value, and a bit for each of those. */
    const struct ir_insn *copied_call;
    uint32_t copied_arguments;
};

static inline const struct input_kinds *instance(const struct input_run *run)
{
    return (const struct input_kinds *)run->base.watch;
}

extern const char SECOND_ROUND[];

static inline bool is_second_round(const struct input_run *run)
{
    return run->base.watch->round == SECOND_ROUND;
}

static inline const struct source *latest_source(const struct path *path)
{
    return (const struct source *)(uintptr_t)path_mark(path, 0, SLOT_SOURCE);
}

/* The source of a value that was read from a member; else the latest. */
const struct source *input_source_of(struct input_run *run, const struct path *path,
                                     struct value culprit);

/* Hooks, and parts of hooks. */
void uses_on_operator(void *run, struct path *path, const struct ir_expr *expr, struct value left,
                      struct value right);
void uses_on_dereference(void *run, struct path *path, struct value pointer,
                         const struct ir_expr *lvalue);
void uses_on_edge(struct input_run *run, struct path *path, const struct ir_block *block,
                  uint32_t edge, struct value tested);
void uses_on_store(struct input_run *run, struct path *path, const struct access_event *event);
/* True if the rule describes the call. */
bool uses_check_call(struct input_run *run, struct path *path, const struct input_kind *kind,
                     const struct call_event *event);
/* For an argument of code that is not followed. */
void uses_check_difference(struct input_run *run, struct path *path, const struct call_event *event,
                           uint32_t index);

#endif
