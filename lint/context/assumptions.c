#include "lint/context/assumptions.h"

#include <stdio.h>
#include <string.h>

#include "lint/context/call_set.h"

bool assumptions_read(struct lint *lint, assumption_vec *out, struct error *err)
{
    static const char *const KEYS[] = {"calls", "members", "value", "frees", "fails_with", NULL};
    static const char *const VALUES[] = {"zero", "nonzero", NULL};
    lint_row_vec rows = lint_table(lint, "assumptions");

    VEC_EACH (row, &rows) {
        struct assumption assumption = {0};
        int value = 0;

        if (!yaml_check_keys(*row, KEYS, err) ||
            !yaml_int64(yaml_get(*row, "fails_with"), &assumption.fails_with, err) ||
            (!(assumption.fails_with && yaml_get(*row, "calls")) &&
             !yaml_require(*row, "value", err)) ||
            !yaml_choice(yaml_get(*row, "value"), VALUES, &value, err) ||
            !yaml_strings(yaml_get(*row, "calls"), lint->arena, &assumption.calls, err) ||
            !yaml_strings(yaml_get(*row, "members"), lint->arena, &assumption.members, err) ||
            !yaml_bool(yaml_get(*row, "frees"), &assumption.frees, err))
            return false;
        assumption.is_zero = value == 0;
        VEC_PUSH_IN(lint->arena, out, assumption);
    }
    return true;
}

const struct assumption *assumption_for_call(const assumption_vec *all, const char *callee)
{
    VEC_EACH (assumption, all)
        VEC_EACH (name, &assumption->calls)
            if (strcmp(*name, callee) == 0)
                return assumption;
    return NULL;
}

const struct assumption *assumption_for_member(const assumption_vec *all,
                                               const struct ir_field *field)
{
    char name[256];

    if (!field->owner || !field->name)
        return NULL;
    snprintf(name, sizeof name, "%s.%s", field->owner, field->name);
    VEC_EACH (assumption, all)
        if (name_matches(name, &assumption->members))
            return assumption;
    return NULL;
}

void assumption_apply(const struct assumption *assumption, struct path *path, struct value value,
                      bool ends_others)
{
    if (!ends_others && path_is_zero(path, value) != ANSWER_MAYBE)
        return;
    if (assumption->is_zero)
        path_assume_range(path, value, 0, 0);
    else
        path_assume_nonzero(path, value);
}

void assume_only_failure(const struct assumption *assumption, struct path *path,
                         struct value result)
{
    enum answer has_succeeded = path_is_zero(path, result);

    if (has_succeeded == ANSWER_YES)
        return;
    if (has_succeeded == ANSWER_MAYBE)
        path_assume_range(path_fork(path), result, 0, 0);
    path_assume_range(path, result, assumption->fails_with, assumption->fails_with);
}
