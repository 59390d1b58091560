/* What an object got from the call that made it: a QP's type, an MR's access flags.
 *
 * On a path that has seen the call, the object's value carries them. Elsewhere an object is known
 * by its home, the member or global that it was read from: a first pass finds which calls make the
 * objects that are kept in each home, and a property is then any of their values. */
#ifndef LINT_VALUE_PROPERTIES_H
#define LINT_VALUE_PROPERTIES_H

#include "lint/value/reach.h"

struct scope;
struct watch;

struct property {
    uint32_t index;      /* in properties.names */
    struct number range; /* 64 bits wide */
    symbol_id source;    /* the member that the value was read from, or 0 */
    bool is_from_caller; /* the runs of callers know it better */
    const char *call;
    struct code_place place;
};

typedef VEC(const struct property *) property_vec;

struct properties {
    string_vec names; /* those that this checker's rules ask for */
    string_vec parts; /* members that stand for the object which holds them: an MR's key */
    struct reach reach;
    struct map homes; /* hash of a symbol and an index -> struct property */
    struct arena arena;
};

/* The formulas of rules start at node `first`. */
bool properties_configure(struct watch *watch, size_t first, struct error *err);
void properties_learn(struct watch *watch);
void properties_free(struct properties *properties);
bool properties_are_given(const struct watch *watch, const struct ir_body *body);

/* What a call gives is worked out before it changes memory, and who gets it afterwards. */
property_vec properties_evaluate(struct scope *scope);
void properties_give(struct scope *scope, const property_vec *given);

/* NULL if nothing is known. `home`, if not 0, is where to look if the value itself says nothing. */
const struct property *properties_find(const struct watch *watch, struct path *path,
                                       struct value object, symbol_id home, const char *name);

#endif
