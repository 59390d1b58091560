#include "lint/context/handlers.h"

#include <string.h>

/* The relations come first, in their own order. */
static const char *const KEYS[] = {"takes", "keeps", "needs", "destroys", "member", "lock", NULL};

static struct handler_kind *kind_for(handler_kind_vec *kinds, const char *member,
                                     struct arena *arena)
{
    VEC_EACH (kind, kinds)
        if (strcmp(kind->member, member) == 0)
            return kind;
    VEC_PUSH_IN(arena, kinds, (struct handler_kind){.member = member});
    return &VEC_LAST(kinds);
}

static bool read_row(const struct yaml_node *row, struct arena *arena, handler_kind_vec *kinds,
                     struct error *err)
{
    const char *member = NULL;

    if (!yaml_check_keys(row, KEYS, err) || !yaml_require(row, "member", err) ||
        !yaml_string(yaml_get(row, "member"), &member, err))
        return false;
    if (!strchr(member, '.'))
        return yaml_error(row, err, "'%s' is no member: write struct_name.member", member);
    struct handler_kind *kind = kind_for(kinds, member, arena);

    if (!yaml_string(yaml_get(row, "lock"), &kind->lock, err))
        return false;
    for (enum handler_relation relation = 0; relation < HANDLER_RELATION_COUNT; relation++) {
        const struct yaml_node *calls = yaml_get(row, KEYS[relation]);

        if (calls && !kind->lock && relation != HANDLER_DESTROYS)
            return yaml_error(calls, err, "'%s' needs a 'lock'", KEYS[relation]);
        if (!yaml_strings(calls, arena, &kind->calls[relation], err))
            return false;
    }
    return true;
}

bool handler_kinds_read(struct lint *lint, handler_kind_vec *out, struct error *err)
{
    lint_row_vec rows = lint_table(lint, "handlers");

    VEC_EACH (row, &rows)
        if (!read_row(*row, lint->arena, out, err))
            return false;
    return true;
}
