/* Two calls about one object, the second of which repeats an argument of the first or takes its
 * result: a DMA mapping and its unmapping. They mostly lie in different functions, so calls are
 * paired, within a folder, by the members that the object is kept in. */
#ifndef LINT_CHECKS_PAIRS_H
#define LINT_CHECKS_PAIRS_H

#include "lint/formulas/watch.h"

struct pairing {
    const struct lint_rule *rule;
    const char *name; /* of its pass */
    const struct operation *first, *then;
    const char *object;     /* an operand of both; for the first it may be the result */
    string_vec same;        /* operands that both must agree on */
    const char *not_result; /* an operand that is the first's own, and not its result; or NULL */
    const char *result;     /* one that is the first's result, and not its own; or NULL */
};

bool pairing_read(struct watch *watch, const struct lint_rule *rule, const struct yaml_node *node,
                  struct pairing *out, struct error *err);
/* Goes over the whole program, on the main thread. */
void pairing_survey(const struct watch *watch, const struct pairing *pairing, struct task *task);
void pairing_check(struct watch *watch, const struct pairing *pairing);

#endif
