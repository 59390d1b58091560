/* The settings of valid-fields, and what the text of the program says about its records. */
#ifndef LINT_CHECKS_RECORD_KINDS_H
#define LINT_CHECKS_RECORD_KINDS_H

#include "lint/formulas/watch.h"

struct field_check {
    string_vec members, except;
    const struct formula *when, *require;
    const char *message, *advice;
    bool is_note;
};

struct record_kind {
    const struct lint_rule *rule;
    string_vec records, callbacks, readers;
    string_vec padded_lengths; /* members that may say more than was sent */
    const char *holder;        /* the record that these lie in, whenever they come from outside */
    const struct operation *filler;
    VEC(struct field_check) checks;
};

struct record_kinds {
    struct watch watch;
    VEC(struct record_kind) all;
};

static inline const struct record_kinds *record_kinds_of(const struct watch_run *run)
{
    return (const struct record_kinds *)run->watch;
}

rule_reader record_kinds_read;
bool field_check_covers(const struct field_check *check, const char *member);
/* The member of one of the records that the lvalue is, or lies in; or NULL. */
const struct ir_expr *record_kind_member(const struct record_kind *kind,
                                         const struct ir_expr *lvalue);
bool record_kind_is_pointer(const struct record_kind *kind, const struct ir_type *type);
bool record_kinds_is_seed(void *self, const struct ir_body *body);
void record_kinds_survey(void *context, struct task *task);
/* True if the body looks at the member that the condition is mainly about. */
bool record_kind_is_minded(const struct watch_run *run, const struct record_kind *kind,
                           const struct field_check *check, const struct ir_body *body);
/* A record that went through code which sets the member may have it whatever the condition. */
bool record_kinds_set_nearby(const struct watch_run *run, const struct ir_field *field);
bool record_kinds_is_condition(const struct watch_run *run, const struct ir_field *field);

#endif
