/* The value of a formula on a path. Conditions have three answers, and what cannot be worked out
 * is unknown, so a rule fires only on what the path proves. */
#ifndef LINT_FORMULAS_SCOPE_H
#define LINT_FORMULAS_SCOPE_H

#include "lint/formulas/watch.h"

struct term {
    struct number range;        /* 64 bits wide, and read as signed */
    struct value value;         /* none for what the program has not computed itself */
    const struct ir_type *type; /* or NULL */
    struct location location;   /* of a member; otherwise its type is NULL */
    symbol_id holder;           /* the member that it points to, or is; or 0 */
    symbol_id whole;            /* the member that keeps the object which it is a part of; or 0 */
    int64_t size;               /* of a member, or of what a pointer leads to; else 0 */
    symbol_id source;           /* the member that the value was read from, or 0 */
};

/* What the names in a formula stand for: a call's operands, or else a record's members. */
struct scope {
    struct watch_run *run;
    struct path *path;
    const struct operation_row *row;
    const struct call_event *event;
    struct value list_item; /* in place of the row's list argument, past the first item */
    uint32_t list_length;
    struct location record;
    bool notes_needs; /* of the inputs that it reads, since a caller may know more of them */
    const struct property *property; /* the last that made() found */
};

struct scope scope_of_call(struct watch_run *run, struct path *path,
                           const struct operation_row *row, const struct call_event *event);
/* Moves on to the next request of a call that takes a list; false if no more are known. */
bool scope_next_item(struct scope *scope);

struct term scope_evaluate(struct scope *scope, const struct formula *formula);
/* A NULL condition holds. */
enum answer scope_holds(struct scope *scope, const struct formula *condition);
bool scope_constant(struct scope *scope, const struct formula *formula, int64_t *out);
/* "" is what the term points to. */
struct term scope_member(struct scope *scope, const struct term *owner, const char *name);
/* Gives unknown contents to a member, or to what a pointer points to. */
void scope_overwrite(struct scope *scope, const struct formula *formula);

/* In the run's arena. `{call}` is the name of the function called. */
const char *scope_word(struct scope *scope, const wording *message);
/* Blames whoever chose the first argument that `subject` reads. */
struct blame scope_blame(struct scope *scope, const struct formula *subject);
/* Adds a step for the call that gave the property which made() found, if it did. */
void scope_add_origin(const struct scope *scope, struct lint_finding *finding);

#endif
