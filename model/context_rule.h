/* The settings of a `calling-context` rule (docs/writing-rules.md). */
#ifndef MODEL_CONTEXT_RULE_H
#define MODEL_CONTEXT_RULE_H

#include "model/call_set.h"

/* Functions, and members whose functions, are restricted, always or when a flag in an argument is
 * clear. */
struct method_row {
    string_vec members, functions;
    int arg;            /* or API_NO_ARG */
    const char *within; /* the flags are this member of what `arg` points to; or NULL */
    int64_t bits;
    int null_arg;     /* one that is NULL when the flag is clear, or API_NO_ARG */
    const char *flag; /* its name, for messages */
};

struct context_rule {
    const struct lint_rule *rule;
    const char *effect; /* "may sleep" */
    struct call_set calls;
    unsigned waits_for; /* kinds of locks whose taking counts as such a call */
    unsigned under;     /* kinds of locks that forbid them */
    string_vec locks;   /* globs of lock classes that do */
    unsigned contexts;  /* a bit for each enum api_context that does */
    VEC(struct method_row) methods;
    string_vec context_tests; /* a path that has called one knows what it may do */
};

#define CONTEXT_CHECKER "calling-context"

extern const char *const CONTEXT_TABLES[];

bool context_rule_read(const struct lint_rules *rules, enum world world,
                       const struct lint_rule *rule, struct arena *arena, struct context_rule *out,
                       struct error *err);

#endif
