/* Where a text uses the RDMA libraries, and under which #if. It goes by tokens, so it sees what no
 * compiler was given. The names are in rules/trees.yaml. */
#ifndef MODEL_API_USE_H
#define MODEL_API_USE_H

#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

struct api_names {
    string_vec calls, headers, names; /* globs */
    string_vec loaders, assertions, pure_calls;
};

/* One arm of a conditional. */
struct guard_arm {
    const struct guard_arm *outer;
    const struct guard_arm *first; /* of the same conditional; may be itself */
    const char *text;              /* its directive: "#ifdef USE_RDMA" */
    uint32_t line;
    string_vec macros; /* those that lead into it by being defined */
    bool is_dead;      /* `#if 0` */
};

enum api_use_kind {
    USES_CALL,
    USES_HEADER,
    USES_NAME,
    USES_OTHER_HEADER,
    USES_LOADER,
    USES_TEXT,   /* a string with a verb's name, or its start */
    USES_DEFINE, /* of any macro */
};

struct api_use {
    enum api_use_kind kind;
    const char *name;
    uint32_t line, column;
    const struct guard_arm *arm; /* the innermost, or NULL */
    const char *assertion; /* the macro around a call with effects that a release build leaves out;
                              or NULL */
};

typedef VEC(struct api_use) api_use_vec;

struct api_names api_names_load(struct arena *arena);
/* Those of the kernel's RDMA core; only `calls`. */
struct api_names api_names_of_modules(struct arena *arena);
bool api_names_hold_call(const struct api_names *names, const char *name);
/* In order, without those under `#if 0`. */
api_use_vec api_uses_in(const struct api_names *names, const char *text, size_t length,
                        struct arena *arena);
bool api_uses_call(const api_use_vec *uses);

#endif
