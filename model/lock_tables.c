#include "model/lock_tables.h"

#include <stdio.h>
#include <string.h>

#include "model/call_set.h"

const char *const LOCK_TABLES[] = {"handlers", "lock_destroyers", "lock_types", "assumptions",
                                   NULL};

static bool read_assumption(const struct yaml_node *row, struct arena *arena,
                            struct lock_tables *out, struct error *err)
{
    static const char *const KEYS[] = {"calls", "members", "value", "frees", "fails_with", NULL};
    static const char *const VALUES[] = {"zero", "nonzero", NULL};
    struct assumption assumption = {0};
    int value = 0;

    if (!yaml_check_keys(row, KEYS, err) ||
        !yaml_int64(yaml_get(row, "fails_with"), &assumption.fails_with, err) ||
        (!(assumption.fails_with && yaml_get(row, "calls")) && !yaml_require(row, "value", err)) ||
        !yaml_choice(yaml_get(row, "value"), VALUES, &value, err) ||
        !yaml_strings(yaml_get(row, "calls"), arena, &assumption.calls, err) ||
        !yaml_strings(yaml_get(row, "members"), arena, &assumption.members, err) ||
        !yaml_bool(yaml_get(row, "frees"), &assumption.frees, err))
        return false;
    assumption.is_zero = value == 0;
    VEC_PUSH_IN(arena, &out->assumptions, assumption);
    return true;
}

static struct handler_kind *kind_for(struct lock_tables *tables, const char *member,
                                     struct arena *arena)
{
    VEC_EACH (kind, &tables->handlers)
        if (strcmp(kind->member, member) == 0)
            return kind;
    VEC_PUSH_IN(arena, &tables->handlers, (struct handler_kind){.member = member});
    return &VEC_LAST(&tables->handlers);
}

static bool read_handler(const struct yaml_node *row, struct arena *arena, struct lock_tables *out,
                         struct error *err)
{
    /* The relations come first, in their own order. */
    static const char *const KEYS[] = {"takes",  "keeps", "needs", "destroys",
                                       "member", "lock",  NULL};
    const char *member = NULL;

    if (!yaml_check_keys(row, KEYS, err) || !yaml_require(row, "member", err) ||
        !yaml_string(yaml_get(row, "member"), &member, err))
        return false;
    if (!member_check(row, member, err))
        return false;
    struct handler_kind *kind = kind_for(out, member, arena);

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

static bool read_destroyers(const struct yaml_node *row, struct arena *arena,
                            struct lock_tables *out, struct error *err)
{
    return yaml_strings(row, arena, &out->lock_destroyers, err);
}

static bool read_types(const struct yaml_node *row, struct arena *arena, struct lock_tables *out,
                       struct error *err)
{
    return yaml_strings(row, arena, &out->lock_types, err);
}

bool lock_tables_read(const struct lint_rules *rules, enum world world, struct arena *arena,
                      struct lock_tables *out, struct error *err)
{
    static bool (*const READERS[])(const struct yaml_node *, struct arena *, struct lock_tables *,
                                   struct error *) = {read_handler, read_destroyers, read_types,
                                                      read_assumption};

    for (size_t i = 0; i < COUNT_OF(READERS); i++) {
        const lint_row_vec rows = lint_table_rows(rules, world, LOCK_TABLES[i], arena);

        VEC_EACH (row, &rows)
            if (!READERS[i](*row, arena, out, err))
                return false;
    }
    return true;
}

const struct assumption *assumption_for_call(const struct lock_tables *tables, const char *callee)
{
    VEC_EACH (assumption, &tables->assumptions)
        if (strings_include(&assumption->calls, callee))
            return assumption;
    return NULL;
}

const struct assumption *assumption_for_member(const struct lock_tables *tables,
                                               const struct ir_field *field)
{
    char name[256];

    if (!field->owner || !field->name)
        return NULL;
    snprintf(name, sizeof name, "%s.%s", field->owner, field->name);
    VEC_EACH (assumption, &tables->assumptions)
        if (name_matches(name, &assumption->members))
            return assumption;
    return NULL;
}

const struct handler_kind *handler_for_call(const struct lock_tables *tables, const char *callee,
                                            enum handler_relation *relation)
{
    VEC_EACH (kind, &tables->handlers)
        for (*relation = HANDLER_TAKES; *relation < HANDLER_RELATION_COUNT; ++*relation)
            if (strings_include(&kind->calls[*relation], callee))
                return kind;
    return NULL;
}

bool read_lock_kinds(const struct yaml_node *node, unsigned *kinds, struct error *err)
{
    int kind = 0;

    if (node && node->kind == YAML_TEXT) {
        if (!yaml_choice(node, lock_kind_names, &kind, err))
            return false;
        *kinds |= 1U << kind;
        return true;
    }
    if (node && !yaml_expect(node, YAML_LIST, err))
        return false;
    YAML_EACH (item, node) {
        if (!yaml_choice(item, lock_kind_names, &kind, err))
            return false;
        *kinds |= 1U << kind;
    }
    return true;
}
