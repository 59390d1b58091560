/* The calls of a body that can fail, by the tests that follow them, and what each failure runs. */
#ifndef LINT_CHECKS_ATTEMPTS_H
#define LINT_CHECKS_ATTEMPTS_H

#include "lint/formulas/watch.h"

struct attempt {
    const struct ir_insn *call;
    const struct ir_expr *kept_in;   /* the lvalue that gets its result, or NULL */
    uint32_t test, success, failure; /* blocks */
    bool *unwinds;                   /* by block: the failure can lead there */
};

typedef VEC(struct attempt) attempt_vec;

/* In the order of the blocks. Only those whose failure ends the function with an error. */
attempt_vec attempts_of(const struct watch *watch, struct task *task);
/* By block: whether it can be reached from that one. */
bool *blocks_after(const struct ir_body *body, uint32_t start, struct arena *arena);
/* The attempts, and the other tests after which the function gives an error; those have no `call`.
 */
attempt_vec failures_of(struct task *task, const attempt_vec *attempts);
/* True if `later` is only reached after `earlier` has succeeded. An `earlier` without `unwinds` is
 * an instruction of the block `test`. */
bool attempt_precedes(const struct ir_body *body, const struct attempt *earlier,
                      const struct attempt *later, struct arena *arena);

#endif
