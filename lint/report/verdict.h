/* Findings that wait for the whole program. One function's task cannot tell whether a caller cleans
 * up after it, or how another function built the objects that it destroys: a verdict names the
 * facts (analyzers/solve/pass.h) that it depends on. It is a fact itself, and so is stored. */
#ifndef LINT_REPORT_VERDICT_H
#define LINT_REPORT_VERDICT_H

#include "analyzers/solve/pass.h"
#include "lint/report/finding.h"

typedef VEC(uint64_t) key_vec;

struct verdict {
    struct lint_finding finding;
    key_vec needs;  /* if there are any, one of these facts must hold */
    key_vec unless; /* each of these refutes it */
    /* With this fact, the confidence is low for that reason. */
    uint64_t doubted_by;
    const char *doubt;
    uint64_t claim;    /* names the fault, if callers' tasks can see it too; or 0 */
    key_vec yields_to; /* it repeats a verdict with one of these claims, if that stands */
};

void verdict_add(struct task *task, struct verdict *verdict);
void code_keys(struct codec *codec, key_vec *keys);

/* Appends the findings of those that stand. Their texts lie in the solver's memos. */
void verdicts_judge(const struct solver *solver, const struct lint_rules *rules,
                    lint_finding_vec *findings, struct arena *arena);

#endif
