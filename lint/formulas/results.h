/* Follows the results of the calls in the table `results` to the tests that they meet, also when
 * wrappers pass them on. */
#ifndef LINT_FORMULAS_RESULTS_H
#define LINT_FORMULAS_RESULTS_H

#include "lint/formulas/watch.h"

/* One execution of a call. It is shared by all paths, and so is whatever a checker adds to it. */
struct result {
    struct value value;
    const struct convention *convention;
    const char *name;
    struct code_place place;
    /* The call that gave it to the function which now answers for it: the call itself, or that of
     * the last wrapper to return it. */
    const struct ir_insn *insn;
    const struct frame *frame;
};

struct result_run;

/* `other` is none for a test against test->constant. */
typedef void test_hook(struct result_run *run, struct path *path, struct result *result,
                       const struct result_test *test, struct value other, struct ir_pos pos);

/* The start of a checker's context. */
struct result_run {
    struct watch_run base;
    struct map results; /* value -> struct result */
    test_hook *on_test;
};

/* For a watcher's `end`. */
void results_end(void *context);
/* A checker's hooks are these, or call them; the last two call `on_test`. */
void results_return(void *context, struct path *path, const struct ir_block *block,
                    struct value value);
/* Whether the call may be a template that compares a result with something. */
bool results_are_referred_to(const struct result_run *run, struct path *path,
                             const struct call_event *event);
void results_operator(void *run, struct path *path, const struct ir_expr *expr, struct value left,
                      struct value right);
void results_edge(void *run, struct path *path, const struct ir_block *block, uint32_t edge,
                  struct value tested, bool is_back);

/* After a call: a new record of `size` bytes that starts with a `struct result`. */
void *results_add(struct result_run *run, struct path *path, const struct call_event *event,
                  size_t size);
/* After a call: the result that a wrapper has just handed to its caller; or NULL. */
void *results_hand_over(struct result_run *run, struct path *path, const struct call_event *event);
/* The result that the value is, but for conversions; or NULL. */
void *results_find(const struct result_run *run, struct path *path, struct value value);

enum answer result_has_failed(struct path *path, const struct result *result);
/* Names the call that now answers for the result, and one of a checker's reasons. */
uint64_t result_refutation(const struct result *result, int reason);
struct blame result_blame(const struct result *result);
/* Adds the step "'f' is called here". */
void result_add_origin(struct result_run *run, const struct result *result,
                       struct lint_finding *finding);

#endif
