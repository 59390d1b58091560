#include "lint/value/record_kinds.h"

#include <string.h>

#include "base/hash.h"

static bool read_check(struct formula_pool *pool, const struct yaml_node *node,
                       struct record_kind *kind, struct error *err)
{
    static const char *const KEYS[] = {"members", "except", "when", "require",
                                       "message", "advice", "note", NULL};
    struct field_check check = {0};

    if (!yaml_check_keys(node, KEYS, err) || !yaml_require(node, "require", err) ||
        !yaml_strings(yaml_get(node, "members"), pool->arena, &check.members, err) ||
        !yaml_strings(yaml_get(node, "except"), pool->arena, &check.except, err) ||
        !formula_read(pool, yaml_get(node, "when"), &check.when, err) ||
        !formula_read(pool, yaml_get(node, "require"), &check.require, err) ||
        !yaml_string(yaml_get(node, "message"), &check.message, err) ||
        !yaml_string(yaml_get(node, "advice"), &check.advice, err) ||
        !yaml_bool(yaml_get(node, "note"), &check.is_note, err))
        return false;
    if (!check.members.count == !check.except.count)
        return yaml_error(node, err, "give either 'members' or 'except'");
    if (!check.message)
        check.message =
            arena_printf(pool->arena, "is used where '%s' may not hold", check.require->node->text);
    VEC_PUSH_IN(pool->arena, &kind->checks, check);
    return true;
}

static bool read_rule(void *context, const struct lint_rule *rule, struct error *err)
{
    static const char *const KEYS[] = {"records", "holder",         "on",     "calls", "callbacks",
                                       "readers", "padded_lengths", "checks", NULL};
    struct record_kinds *self = context;
    struct formula_pool *pool = &self->watch.formulas;
    const struct yaml_node *node = rule->settings;
    struct record_kind kind = {.rule = rule};

    if (!yaml_check_keys(node, KEYS, err) || !yaml_require(node, "records", err) ||
        !yaml_require(node, "checks", err) ||
        !yaml_expect(yaml_get(node, "checks"), YAML_LIST, err) ||
        !yaml_strings(yaml_get(node, "records"), pool->arena, &kind.records, err) ||
        !yaml_string(yaml_get(node, "holder"), &kind.holder, err) ||
        !yaml_strings(yaml_get(node, "readers"), pool->arena, &kind.readers, err) ||
        !yaml_strings(yaml_get(node, "padded_lengths"), pool->arena, &kind.padded_lengths, err) ||
        !syntax_read_members(yaml_get(node, "callbacks"), pool->arena, &kind.callbacks, err))
        return false;
    if ((yaml_get(node, "on") || yaml_get(node, "calls")) &&
        !(kind.filler = operations_select(&self->watch.operations, node, err)))
        return false;
    YAML_EACH (check, yaml_get(node, "checks"))
        if (!read_check(pool, check, &kind, err))
            return false;
    VEC_PUSH_IN(pool->arena, &self->all, kind);
    return true;
}

void *record_kinds_configure(struct lint *lint, struct error *err)
{
    return watch_configure(lint, sizeof(struct record_kinds), read_rule, err);
}

bool field_check_covers(const struct field_check *check, const char *member)
{
    return check->members.count ? syntax_is_listed(&check->members, member)
                                : !syntax_is_listed(&check->except, member);
}

const struct ir_expr *record_kind_member(const struct record_kind *kind,
                                         const struct ir_expr *lvalue)
{
    for (; lvalue->kind == IR_MEMBER || lvalue->kind == IR_INDEX; lvalue = lvalue->left)
        if (lvalue->kind == IR_MEMBER && syntax_is_listed(&kind->records, lvalue->field->owner))
            return lvalue;
    return NULL;
}

bool record_kind_is_pointer(const struct record_kind *kind, const struct ir_type *type)
{
    VEC_EACH (record, &kind->records)
        if (syntax_points_to(type, *record))
            return true;
    return kind->holder && syntax_points_to(type, kind->holder);
}

struct member_search {
    const struct record_kinds *self;
    bool is_found;
};

static void look_for_member(void *context, const struct ir_expr *expr)
{
    struct member_search *search = context;

    if (expr->kind == IR_MEMBER)
        VEC_EACH (kind, &search->self->all)
            if (kind->rule->is_on && syntax_is_listed(&kind->records, expr->field->owner))
                VEC_EACH (check, &kind->checks)
                    search->is_found |= field_check_covers(check, expr->field->name) ||
                                        syntax_is_listed(&kind->padded_lengths, expr->field->name);
}

static bool reads_members(void *self, const struct ir_body *body)
{
    struct member_search search = {self, false};

    for (uint32_t i = 0; i < body->reachable_count && !search.is_found; i++)
        ir_walk_block(&body->blocks[i], look_for_member, &search);
    return search.is_found;
}

static bool fills_records(void *context, const struct ir_body *body)
{
    const struct watch *watch = context;

    return operations_any_watched(&watch->operations, body);
}

static uint64_t store_key(const struct lint_function *function, const struct ir_field *field)
{
    return hash_number(function_folder(function->function), (uint64_t)field->symbol);
}

static void find_stores(struct record_kinds *self, const struct lint_function *function)
{
    EACH_INSN (insn, function->body)
        VEC_EACH (kind, &self->all) {
            const struct ir_expr *member =
                insn->target ? record_kind_member(kind, insn->target) : NULL;

            if (member)
                map_add(&self->stored_members, store_key(function, member->field));
        }
}

void record_kinds_prepare(void *context)
{
    struct record_kinds *self = context;

    self->watch.reach.size_limit = SIZE_MAX;
    watch_prepare(&self->watch, reads_members, CALLER_DEPTH + 1);
    for (size_t i = 0; i < self->watch.lint->function_count; i++)
        if (reach_distance(&self->watch.reach, self->watch.lint->functions[i].body->symbol) == 0)
            find_stores(self, &self->watch.lint->functions[i]);
    reach_build(&self->fillers, self->watch.lint, fills_records, self, 1);
    VEC_EACH (kind, &self->all)
        reach_find_callbacks(self->watch.lint, &kind->callbacks, &kind->callback_functions);
}

void record_kinds_release(void *context)
{
    struct record_kinds *self = context;

    VEC_EACH (kind, &self->all)
        map_free(&kind->callback_functions);
    reach_free(&self->fillers);
    map_free(&self->stored_members);
    watch_release(self);
}

static const char *first_name(const struct formula *formula)
{
    const char *name;

    if (!formula || formula->kind == FORMULA_NAME)
        return formula ? formula->name : NULL;
    name = first_name(formula->parts[0]);
    return name ? name : first_name(formula->parts[1]);
}

bool record_kind_is_minded(const struct watch_run *run, const struct record_kind *kind,
                           const struct field_check *check, const struct ir_body *body)
{
    const char *name = first_name(check->require);
    string_vec members = {0};

    VEC_EACH (record, &kind->records)
        VEC_PUSH_IN(run->visit->arena, &members,
                    arena_printf(run->visit->arena, "%s.%s", *record, name ? name : ""));
    return syntax_mentions_member(body, &members);
}

bool record_kinds_set_nearby(const struct watch_run *run, const struct ir_field *field)
{
    return map_find(&record_kinds_of(run)->stored_members, store_key(run->visit->function, field));
}

bool record_kinds_is_condition(const struct watch_run *run, const struct ir_field *field)
{
    VEC_EACH (kind, &record_kinds_of(run)->all) {
        const char *name = kind->checks.count ? first_name(kind->checks.items->require) : NULL;

        if (field && name && !kind->holder && strcmp(field->name, name) == 0 &&
            syntax_is_listed(&kind->records, field->owner))
            return true;
    }
    return false;
}

bool record_kinds_occur_in(const struct record_kinds *self, const struct ir_body *body)
{
    VEC_EACH (kind, &self->all)
        for (uint32_t i = 0; i < body->local_count; i++)
            if (record_kind_is_pointer(kind, body->locals[i].type))
                return true;
    return reach_distance(&self->fillers, body->symbol) >= 0 ||
           reach_distance(&self->watch.reach, body->symbol) == 0;
}
