/* How functions report a failure: the keys `fails` to `group` of their entries. */
#ifndef MODEL_RESULTS_H
#define MODEL_RESULTS_H

#include "model/lint_rule.h"
#include "model/names.h"

enum failure {
    FAILS_NEVER,
    FAILS_WITH_NULL,
    FAILS_WITH_ERROR_POINTER,
    FAILS_WITH_ERRNO_VALUE,
    FAILS_WITH_MINUS_ONE,
    FAILS_NEGATIVE,
    FAILS_NONZERO,
    FAILS_WITH_ZERO,
    FAILS_WITH_EAI_CODE, /* or with -1 and errno */
    FAILS_UNSEEN,        /* only another function can tell */
    FAILURE_COUNT
};

/* Ends with NULL. */
extern const char *const failure_names[FAILURE_COUNT + 1];

static inline bool fails_with_pointer(enum failure failure)
{
    return failure == FAILS_WITH_NULL || failure == FAILS_WITH_ERROR_POINTER;
}

enum errno_use {
    ERRNO_SET,
    ERRNO_USUALLY,
    ERRNO_UNSET,
};

struct convention {
    enum failure failure;
    bool succeeds_with_count;
    enum errno_use errno_use;
    const char *group; /* for rules to choose calls by; or NULL */
    int fills;         /* the argument whose object is valid only on success, or API_NO_ARG */
    string_vec testers;
};

struct results {
    struct name_table by_name;
    VEC(const struct convention *) all;
};

bool results_read(const struct lint_rules *rules, enum world world, struct arena *arena,
                  struct results *out, struct error *err);

#endif
