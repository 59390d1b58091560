/* What lint found: a place, a message, and the steps that lead there. */
#ifndef LINT_REPORT_FINDING_H
#define LINT_REPORT_FINDING_H

#include "analyzers/evidence.h"
#include "model/lint_rule.h"

/* Texts read like a compiler's: lower case, no full stop, code in 'single quotes'. They hold no
 * line numbers, which is what steps are for. */
struct lint_finding {
    const struct lint_rule *rule;
    struct code_place place;
    const char *message;
    const char *advice; /* what to do here; NULL for the rule's general advice */
    witness_vec steps;  /* in the order they happen */
    bool is_note;       /* a mild variant: severity `note`, whatever the rule's is */
    struct doubt doubt; /* a low confidence makes it a note too */
    /* One fault is one finding. Of a rule's findings on one line only one is kept, and likewise of
     * those with the same `fault`, if that is not 0: any hash of what must be mended, such as the
     * place where a leaked object was made. The earliest is kept, then the one with fewest steps.
     */
    uint64_t fault;
};

typedef VEC(struct lint_finding) lint_finding_vec;

enum severity finding_severity(const struct lint_finding *finding);
enum confidence finding_confidence(const struct lint_finding *finding);
/* False if its rule is off, or if it is a mild variant that nobody asked for. */
bool finding_is_wanted(const struct lint_finding *finding);
/* The finding's own advice, else its rule's; or NULL. */
const char *finding_advice(const struct lint_finding *finding);

/* With all its texts and steps. */
struct lint_finding finding_copy(const struct lint_finding *finding, struct arena *arena);

#endif
