#include "lint/checks/record_kinds.h"

#include <string.h>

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

bool record_kinds_read(void *context, const struct lint_rule *rule, struct error *err)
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
        !members_read(yaml_get(node, "callbacks"), pool->arena, &kind.callbacks, err))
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

bool field_check_covers(const struct field_check *check, const char *member)
{
    return check->members.count ? strings_include(&check->members, member)
                                : !strings_include(&check->except, member);
}

const struct ir_expr *record_kind_member(const struct record_kind *kind,
                                         const struct ir_expr *lvalue)
{
    for (; lvalue->kind == IR_MEMBER || lvalue->kind == IR_INDEX; lvalue = lvalue->left)
        if (lvalue->kind == IR_MEMBER && strings_include(&kind->records, lvalue->field->owner))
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
            if (kind->rule->is_on && strings_include(&kind->records, expr->field->owner))
                VEC_EACH (check, &kind->checks)
                    search->is_found |= field_check_covers(check, expr->field->name) ||
                                        strings_include(&kind->padded_lengths, expr->field->name);
}

static bool reads_members(void *self, const struct ir_body *body)
{
    struct member_search search = {self, false};

    for (uint32_t i = 0; i < body->reachable_count && !search.is_found; i++)
        ir_walk_block(&body->blocks[i], look_for_member, &search);
    return search.is_found;
}

bool record_kinds_is_seed(void *self, const struct ir_body *body)
{
    return reads_members(self, body) ||
           operations_any_watched(&((struct watch *)self)->operations, body);
}

static uint64_t fact_stored(const struct task *task, const struct ir_field *field)
{
    return fact_key("stored in folder", function_folder(task->function), (uint64_t)field->symbol);
}

void record_kinds_survey(void *context, struct task *task)
{
    const struct record_kinds *self = context;

    watch_survey(context, task);
    EACH_INSN (insn, task->body)
        VEC_EACH (kind, &self->all) {
            const struct ir_expr *member =
                insn->target ? record_kind_member(kind, insn->target) : NULL;

            if (member)
                task_state(task, fact_stored(task, member->field));
        }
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
        VEC_PUSH_IN(run->task->arena, &members,
                    arena_printf(run->task->arena, "%s.%s", *record, name ? name : ""));
    return syntax_mentions_member(body, &members);
}

bool record_kinds_set_nearby(const struct watch_run *run, const struct ir_field *field)
{
    return task_facts(run->task, fact_stored(run->task, field)).count;
}

bool record_kinds_is_condition(const struct watch_run *run, const struct ir_field *field)
{
    VEC_EACH (kind, &record_kinds_of(run)->all) {
        const char *name = kind->checks.count ? first_name(kind->checks.items->require) : NULL;

        if (field && name && !kind->holder && strcmp(field->name, name) == 0 &&
            strings_include(&kind->records, field->owner))
            return true;
    }
    return false;
}
