#include "lint/checks/pairs.h"

#include "ir/print.h"
#include "lint/checks/sources.h"

struct pair_call {
    const struct ir_body *body;
    const struct ir_insn *insn;
    const struct operation_row *row;
    source_vec object, result;
};

typedef VEC(struct pair_call) pair_call_vec;

struct pair_check {
    struct watch *watch;
    const struct pairing *pairing;
    struct source_finder finder;
    pair_call_vec firsts; /* in the folder of the task's function */
};

static const struct operation *read_operation(struct watch *watch, const struct yaml_node *node,
                                              const char *key, struct error *err)
{
    const struct operation *operation;
    const char *name = "";

    if (!yaml_require(node, key, err) || !yaml_string(yaml_get(node, key), &name, err))
        return NULL;
    operation = strmap_get(&watch->operations.by_name, name);
    if (!operation)
        yaml_error(yaml_get(node, key), err, "no function does the operation '%s'", name);
    return operation;
}

static bool check_operand(const struct pairing *pairing, const struct yaml_node *node,
                          const char *name, struct error *err)
{
    const struct operation *both[] = {pairing->first, pairing->then};

    for (int i = 0; i < 2 && name; i++)
        VEC_EACH (row, &both[i]->rows)
            if (!operation_operand(*row, name))
                return yaml_error(node, err, "a row of '%s' has no operand '%s'", both[i]->name,
                                  name);
    return true;
}

bool pairing_read(struct watch *watch, const struct lint_rule *rule, const struct yaml_node *node,
                  struct pairing *out, struct error *err)
{
    static const char *const KEYS[] = {"first",      "then",   "object", "same",
                                       "not_result", "result", NULL};

    out->rule = rule;
    out->name = arena_printf(watch->lint->arena, "pairing %u", watch->pairing_count++);
    if (!yaml_check_keys(node, KEYS, err) || !yaml_require(node, "object", err) ||
        !(out->first = read_operation(watch, node, "first", err)) ||
        !(out->then = read_operation(watch, node, "then", err)) ||
        !yaml_string(yaml_get(node, "object"), &out->object, err) ||
        !yaml_strings(yaml_get(node, "same"), watch->lint->arena, &out->same, err) ||
        !yaml_string(yaml_get(node, "not_result"), &out->not_result, err) ||
        !yaml_string(yaml_get(node, "result"), &out->result, err))
        return false;
    VEC_EACH (name, &out->same)
        if (!check_operand(out, node, *name, err))
            return false;
    return check_operand(out, node, out->object, err) &&
           check_operand(out, node, out->not_result, err) &&
           check_operand(out, node, out->result, err);
}

static const struct ir_expr *operand_expr(const struct pair_call *call, const char *name)
{
    int index = operation_argument(call->row, operation_operand(call->row, name));

    return index >= 0 && (uint32_t)index < call->insn->call->arg_count
               ? call->insn->call->args[index]
               : NULL;
}

static source_vec operand_sources(const struct pair_check *check, const struct pair_call *call,
                                  const char *name, bool with_copies)
{
    const struct ir_expr *expr = operand_expr(call, name);
    source_vec sources = {0};

    if (!expr)
        return call->result;
    sources_of(&check->finder, call->body, expr, &sources);
    if (with_copies)
        sources_add_copies(&check->finder, &sources);
    return sources;
}

static struct code_place place_of(const struct pair_call *call)
{
    return lint_place(call->body, call->insn->pos);
}

static void report(const struct pair_check *check, const struct pair_call *first,
                   const struct pair_call *then, const char *operand, const char *problem)
{
    struct lint_finding finding = {check->pairing->rule, place_of(then)};
    struct arena *arena = check->finder.task->arena;

    finding.message = arena_printf(arena, "'%s' is given the %s '%s', %s '%s'",
                                   syntax_call_name(then->insn->call), operand,
                                   ir_expr_text(arena, then->body, operand_expr(then, operand)),
                                   problem, syntax_call_name(first->insn->call));
    witness_add(&finding.steps, arena, place_of(first), "'%s' is given '%s' here",
                syntax_call_name(first->insn->call),
                ir_expr_text(arena, first->body, operand_expr(first, operand)));
    verdict_add(check->finder.task, &(struct verdict){finding});
}

struct field_search {
    symbol_id field;
    bool is_found;
};

static void look_for_field(void *context, const struct ir_expr *expr)
{
    struct field_search *search = context;

    search->is_found |= expr->kind == IR_MEMBER && expr->field->symbol == search->field;
}

static bool mentions_field(const struct ir_body *body, const struct ir_field *field)
{
    struct field_search search = {field->symbol, false};

    for (uint32_t i = 0; i < body->reachable_count; i++)
        ir_walk_block(&body->blocks[i], look_for_field, &search);
    return search.is_found;
}

/* A member of which the first call's side knows nothing cannot be relied on to hold its value. */
static bool may_agree(const struct pair_call *first, const source_vec *given,
                      const struct value_source *repeated)
{
    if (repeated->kind == SOURCE_CONSTANT)
        return !sources_are_constant(given) || sources_have(given, repeated);
    if (repeated->kind != SOURCE_MEMBER || sources_have(given, repeated) ||
        mentions_field(first->body, repeated->field))
        return true;
    VEC_EACH (source, given)
        if (source->kind == SOURCE_CALL || source->kind == SOURCE_OTHER ||
            (source->body && mentions_field(source->body, repeated->field)))
            return true;
    return false;
}

static void check_same(const struct pair_check *check, const pair_call_vec *firsts,
                       const struct pair_call *then, const char *operand)
{
    source_vec repeated = operand_sources(check, then, operand, false);
    bool any_agrees = false, is_direct = repeated.count == 1;

    VEC_EACH (source, &repeated) {
        bool agrees = false;

        if (source->kind == SOURCE_LOCAL)
            continue;
        VEC_EACH (first, firsts) {
            source_vec given =
                operand_sources(check, first, operand, source->kind != SOURCE_CONSTANT);

            agrees |= may_agree(first, &given, source);
        }
        /* A wrapper serves many objects, so one of its constants that fits none is a fault. */
        if (!agrees && source->kind == SOURCE_CONSTANT && (is_direct || source->key))
            report(check, firsts->items, then, operand, "which differs from that of");
        any_agrees |= agrees || source->kind == SOURCE_CONSTANT;
    }
    if (!any_agrees && repeated.count)
        report(check, firsts->items, then, operand, "which differs from that of");
}

/* With a NULL `operation`, any call. */
static bool has_call(const struct pair_check *check, const source_vec *sources,
                     const struct operation *operation)
{
    VEC_EACH (source, sources)
        if (source->kind == SOURCE_CALL &&
            (!operation ||
             operations_row_of(&check->watch->operations, operation, source->call->call)))
            return true;
    return false;
}

/* True if it compares the result with a number that is not some other call's. */
static bool tests_equality(const struct pair_check *check, const struct ir_body *body,
                           const struct ir_expr *expr, const source_vec *result)
{
    const struct ir_insn *call = syntax_defining_call(body, expr);
    source_vec left = {0}, right = {0};

    expr = ir_resolve(body, expr);
    if (call && call->call->arg_count && starts_with(syntax_call_name(call->call), "__builtin_"))
        return tests_equality(check, body, call->call->args[0], result);
    if (expr->kind != IR_NOT && expr->kind != IR_EQ && expr->kind != IR_NE)
        return false;
    if (expr->kind == IR_NOT || ir_strip_casts(expr->right)->kind == IR_CONST)
        return tests_equality(check, body, expr->left, result);
    sources_of(&check->finder, body, expr->left, &left);
    sources_of(&check->finder, body, expr->right, &right);
    /* One variable may hold first the one result and then the other. */
    if (has_call(check, &left, check->pairing->then) ||
        has_call(check, &right, check->pairing->then))
        return false;
    return (sources_overlap(&left, result) && !has_call(check, &right, NULL)) ||
           (sources_overlap(&right, result) && !has_call(check, &left, NULL));
}

/* Code that insists on the result being what it gave may use either. */
static bool proves_equal(const struct pair_check *check, const struct pair_call *first)
{
    source_vec calls = {0};

    VEC_EACH (source, &first->result)
        if (source->kind == SOURCE_CALL)
            VEC_PUSH_IN(check->finder.task->arena, &calls, *source);
    VEC_EACH (source, &calls)
        for (uint32_t i = 0; i < source->body->reachable_count; i++) {
            const struct ir_block *block = &source->body->blocks[i];

            if (block->exit == IR_BRANCH &&
                tests_equality(check, source->body, block->value, &calls))
                return true;
        }
    return false;
}

static void check_result(const struct pair_check *check, const pair_call_vec *firsts,
                         const struct pair_call *then, const char *operand, bool wants_result)
{
    source_vec repeated = operand_sources(check, then, operand, false);
    const struct pair_call *wrong = NULL;

    VEC_EACH (first, firsts) {
        source_vec given = operand_sources(check, first, operand, true);
        bool is_result = sources_overlap(&repeated, &first->result);
        bool is_given = sources_overlap(&repeated, &given);

        if ((wants_result ? is_result : is_given) || proves_equal(check, first))
            return;
        if (is_result || is_given)
            wrong = first;
    }
    if (wrong)
        report(check, wrong, then, operand,
               wants_result ? "which is the argument, and not the result, of"
                            : "which is the result, and not the argument, of");
}

/* `sge->addr` may be any element of an array, but a member that is named in full is just itself. */
static bool names_same_member(const source_vec *then, const source_vec *first)
{
    VEC_EACH (a, then)
        VEC_EACH (b, first)
            if (a->kind == SOURCE_MEMBER && b->kind == SOURCE_MEMBER && !a->is_bare &&
                a->key == b->key && a->expr->kind == IR_MEMBER && a->expr->left->kind == IR_MEMBER)
                return true;
    return false;
}

static void check_second(const struct pair_check *check, struct pair_call *then)
{
    const struct pairing *pairing = check->pairing;
    const pair_call_vec *nearby = &check->firsts;
    pair_call_vec firsts = {0};
    bool is_named_in_full = false;

    then->object = operand_sources(check, then, pairing->object, false);
    VEC_EACH (first, nearby)
        is_named_in_full |= names_same_member(&then->object, &first->object);
    VEC_EACH (first, nearby)
        if (is_named_in_full ? names_same_member(&then->object, &first->object)
                             : sources_overlap(&then->object, &first->object))
            VEC_PUSH_IN(check->finder.task->arena, &firsts, *first);
    if (firsts.count)
        VEC_EACH (operand, &pairing->same)
            check_same(check, &firsts, then, *operand);
    /* A count tells by itself which call it belongs to. */
    if (pairing->not_result)
        check_result(check, firsts.count ? &firsts : nearby, then, pairing->not_result, false);
    if (pairing->result)
        check_result(check, firsts.count ? &firsts : nearby, then, pairing->result, true);
}

static uint64_t fact_firsts(const struct watch *watch, const struct pairing *pairing,
                            const struct task *task)
{
    return lint_key(watch->lint, pairing->name, function_folder(task->function));
}

void pairing_survey(const struct watch *watch, const struct pairing *pairing, struct task *task)
{
    if (!pairing->rule->is_on || watch_is_part_of_api(watch, task->body))
        return;
    if (operations_has_call(&watch->operations, pairing->first, task->body))
        task_state_number(task, fact_firsts(watch, pairing, task), task->body->symbol);
    if (operations_has_call(&watch->operations, pairing->then, task->body))
        lint_sow(watch->lint, task, pairing->name);
}

static pair_call_vec calls_in(const struct pair_check *check, const struct ir_body *body,
                              const struct operation *operation)
{
    pair_call_vec calls = {0};

    EACH_INSN (insn, body) {
        struct pair_call call = {body, insn};

        if (insn->kind == IR_CALL &&
            (call.row = operations_row_of(&check->watch->operations, operation, insn->call)))
            VEC_PUSH_IN(check->finder.task->arena, &calls, call);
    }
    return calls;
}

static void check_function(void *context, struct task *task)
{
    struct pair_check check = *(struct pair_check *)context;
    const blob_vec makers = task_facts(task, fact_firsts(check.watch, check.pairing, task));

    check.finder.task = task;
    VEC_EACH (maker, &makers) {
        const struct ir_body *body = task_body(task, &(struct ir_global){fact_number(*maker)});
        pair_call_vec firsts =
            body ? calls_in(&check, body, check.pairing->first) : (pair_call_vec){0};

        VEC_EACH (call, &firsts) {
            sources_of_result(&check.finder, body, call->insn, &call->result);
            sources_add_copies(&check.finder, &call->result);
            call->object = operand_sources(&check, call, check.pairing->object, true);
            VEC_PUSH_IN(task->arena, &check.firsts, *call);
        }
    }
    pair_call_vec seconds = calls_in(&check, task->body, check.pairing->then);

    VEC_EACH (call, &seconds)
        if (check.firsts.count)
            check_second(&check, call);
}

void pairing_check(struct watch *watch, const struct pairing *pairing)
{
    lint_pass(watch->lint, pairing->name, false, check_function,
              &(struct pair_check){watch, pairing});
}

struct pairings {
    struct watch watch;
    VEC(struct pairing) all;
};

static bool read_rule(void *context, const struct lint_rule *rule, struct error *err)
{
    struct pairings *self = context;

    if (!yaml_expect(rule->settings, YAML_LIST, err))
        return false;
    YAML_EACH (node, rule->settings) {
        struct pairing pairing = {0};

        if (!pairing_read(&self->watch, rule, node, &pairing, err))
            return false;
        VEC_PUSH_IN(self->watch.lint->arena, &self->all, pairing);
    }
    return true;
}

static void survey(void *context, struct task *task)
{
    struct pairings *self = context;

    VEC_EACH (pairing, &self->all)
        pairing_survey(&self->watch, pairing, task);
}

static void check_all(void *context)
{
    struct pairings *self = context;

    VEC_EACH (pairing, &self->all)
        pairing_check(&self->watch, pairing);
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {
        sizeof(struct pairings),
        sizeof(struct watch_run),
        read_rule,
    };

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker paired_arguments_checker = {WATCH_CHECKER("paired-arguments"),
                                                      .survey = survey, .check = check_all};
