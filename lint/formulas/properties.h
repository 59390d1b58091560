/* What an object got from the call that made it: a QP's type, an MR's access flags.
 *
 * On a path that has seen the call, the object's value carries them. Elsewhere an object is known
 * by its home, the member or global that it was read from: a first pass finds which calls make the
 * objects that are kept in each home, and a property is then any of their values. */
#ifndef LINT_FORMULAS_PROPERTIES_H
#define LINT_FORMULAS_PROPERTIES_H

#include "lint/formulas/syntax.h"

struct scope;
struct watch;
struct watch_run;

struct property {
    uint32_t index;      /* in the watch's `properties` */
    struct number range; /* 64 bits wide */
    symbol_id source;    /* the member that the value was read from, or 0 */
    bool is_from_caller; /* the runs of callers know it better */
    const char *call;
    struct code_place place;
};

typedef VEC(const struct property *) property_vec;

/* The formulas of rules start at node `first`. */
bool properties_configure(struct watch *watch, size_t first, struct error *err);
void properties_learn(struct watch *watch);
/* A hook. */
void properties_on_return(void *context, struct path *path, const struct ir_block *block,
                          struct value result);
bool properties_are_given(const struct watch *watch, const struct ir_body *body);

/* What a call gives is worked out before it changes memory, and who gets it afterwards. */
property_vec properties_evaluate(struct scope *scope);
void properties_give(struct scope *scope, const property_vec *given);

/* NULL if nothing is known. `home`, if not 0, is where to look if the value itself says nothing. */
const struct property *properties_find(struct watch_run *run, struct path *path,
                                       struct value object, symbol_id home, const char *name);

/* True if a call on this very path has given it. */
bool properties_are_on_path(const struct watch_run *run, const struct path *path,
                            struct value object, const char *name);

#endif
