/* Requests that one function fills in and another posts: `conn->wr.send_flags = IBV_SEND_INLINE`.
 *
 * A member has a preset if every store to it gives the same thing, whenever its function succeeds.
 * Members are told apart by their holder, the member that their struct is: `conn.wr`. */
#ifndef LINT_FORMULAS_PRESETS_H
#define LINT_FORMULAS_PRESETS_H

#include "lint/formulas/syntax.h"

enum preset_kind {
    PRESET_NONE,
    PRESET_NUMBER,
    PRESET_ADDRESS, /* of the member `value` */
    PRESET_PART,    /* of the object that the member `value` points to: its key */
};

struct preset {
    enum preset_kind kind;
    int64_t value;
};

struct watch;

void presets_survey(const struct watch *watch, struct task *task);
/* `holder` is 0 if it is not known. */
struct preset presets_of(struct task *task, symbol_id holder, symbol_id member);
/* The member that a pointer expression is the address of, or of an element of; or 0. */
symbol_id presets_holder_at(const struct ir_body *body, const struct ir_expr *pointer);

#endif
