#include "lint/value/watch.h"

#include <fnmatch.h>
#include <string.h>

#include "base/hash.h"
#include "lint/value/scope.h"

const char *const WATCH_TABLES[] = {"operations", "results", "constants", "loggers", "parts", NULL};

enum {
    VALUE_WALK_DEPTH = 8,
    HELPER_SIZE_LIMIT = 80,
    ENTERED_SIZE_LIMIT = 3000,
    PATHS_KEPT_APART = 8,
};

struct held_finding {
    struct lint_finding finding;
    uint64_t fault; /* the rule and the innermost place */
    uint64_t excuse;
    bool blames_caller;
};

static bool read_loggers(struct watch *watch, struct error *err)
{
    lint_row_vec rows = lint_table(watch->lint, "loggers");

    VEC_EACH (row, &rows)
        if (!yaml_strings(*row, watch->lint->arena, &watch->loggers, err))
            return false;
    return true;
}

static bool check_functions(struct watch *watch, struct error *err)
{
    VEC_EACH (node, &watch->formulas.nodes) {
        const struct formula *formula = *node;

        watch->asks_for_sizes |=
            formula->kind == FORMULA_SIZE || formula->kind == FORMULA_FIRST_SIZE;
        if ((formula->kind == FORMULA_MEMBER || formula->kind == FORMULA_NAME ||
             formula->kind == FORMULA_SUM) &&
            !strmap_find(&watch->member_numbers, formula->name))
            strmap_entry(&watch->member_numbers, formula->name)->number =
                (int64_t)(node - watch->formulas.nodes.items) + 1;
        if (formula->kind == FORMULA_CALLED &&
            !strmap_get(&watch->operations.by_name, formula->name))
            return yaml_error(formula->node, err, "the table 'operations' has no row named '%s'",
                              formula->name);
        if (formula->kind == FORMULA_TESTED && !formula->parts[0]->name)
            return yaml_error(formula->node, err, "tested() takes a member");
        if (formula->kind == FORMULA_TESTED)
            VEC_PUSH_IN(watch->lint->arena, &watch->tested_names, formula->parts[0]->name);
    }
    return true;
}

void *watch_configure(struct lint *lint, size_t size, rule_reader *read, struct error *err)
{
    struct watch *watch = arena_alloc(lint->arena, size);
    size_t first_of_rules;
    bool is_ok;

    watch->lint = lint;
    watch->formulas.arena = lint->arena;
    pthread_mutex_init(&watch->mutex, NULL);
    is_ok = formula_check_constants(lint, err) && read_loggers(watch, err) &&
            convention_table_load(&watch->conventions, lint, err) &&
            operations_load(&watch->operations, lint, &watch->formulas, err);
    first_of_rules = watch->formulas.nodes.count;
    VEC_EACH (rule, &lint->rules)
        is_ok = is_ok && yaml_require((*rule)->node, "settings", err) && read(watch, *rule, err);
    if (is_ok && check_functions(watch, err) && properties_configure(watch, first_of_rules, err))
        return watch;
    watch_release(watch);
    return NULL;
}

static void note_operations(struct watch *watch, const struct lint_function *function)
{
    EACH_INSN (insn, function->body) {
        operation_row_vec rows = {0};

        if (insn->kind == IR_CALL)
            rows = operations_of_call(&watch->operations, insn->call, NULL);
        VEC_EACH (row, &rows)
            map_add(&watch->calls_in_folders,
                    hash_string(function_folder(function->function), (*row)->operation->name));
    }
}

bool watch_is_called_nearby(const struct watch_run *run, const char *operation)
{
    uint64_t folder = function_folder(run->visit->function->function);

    return map_find(&run->watch->calls_in_folders, hash_string(folder, operation)) != NULL;
}

static bool calls_watched_operation(void *context, const struct ir_body *body)
{
    const struct watch *watch = context;

    return operations_any_watched(&watch->operations, body) || properties_are_given(watch, body);
}

void watch_prepare(struct watch *watch, seed_test *is_seed, int depth)
{
    struct lint *lint = watch->lint;
    bool asks_for_calls = false;

    formula_resolve_constants(&watch->formulas, lint);
    VEC_EACH (node, &watch->formulas.nodes)
        asks_for_calls |= (*node)->kind == FORMULA_CALLED;
    for (size_t i = 0; asks_for_calls && i < lint->function_count; i++)
        note_operations(watch, &lint->functions[i]);
    properties_learn(watch);
    reach_build(&watch->reach, lint, is_seed ? is_seed : calls_watched_operation, watch, depth);
}

/* Soft marks say that something has happened, and that holds if it has on either path. */
static uint64_t merge_marks(void *context, uint32_t slot, uint64_t a, uint64_t b)
{
    (void)context;
    return slot < MARK_SOFT ? 0 : a ? a : b;
}

/* Paths that differ only in a member which was zero or unwritten before would be joined, and then
 * neither of its values could be proved. */
static void keep_apart(const struct watch *watch, struct path *path,
                       const struct access_event *event)
{
    const struct strmap_entry *member =
        event->lvalue->kind == IR_MEMBER
            ? strmap_find(&watch->member_numbers, event->lvalue->field->name)
            : NULL;
    int64_t constant = 0;

    if (member && event->value.id &&
        value_origin(path, value_root(path, event->address)).kind == ORIGIN_LOCAL)
        path_set_mark(
            path, value_root(path, event->address).id, SLOT_CHOICE + (uint32_t)member->number,
            path_is_constant(path, event->value, &constant) ? 2 * (uint64_t)constant + 1 : 2);
}

void watch_store(void *context, struct path *path, const struct access_event *event)
{
    const struct watch_run *run = context;
    const struct ir_expr *value = event->insn ? event->insn->value : NULL;
    const struct ir_type *type = value ? ir_strip_casts(value)->type : NULL;

    keep_apart(run->watch, path, event);
    if (run->watch->asks_for_sizes && type && type != value->type &&
        syntax_is_record_pointer(type) && event->value.id)
        path_set_mark(path, value_uncast(path, event->value).id, SLOT_RECORD,
                      (uintptr_t)type->target);
}

/* A mark on a local that is gone would keep paths apart for nothing. */
static void forget_choices(struct path *path)
{
    for (struct mark mark = {0}; path_next_mark(path, &mark);) {
        struct origin origin;

        if (mark.slot < SLOT_CHOICE || mark.slot >= MARK_SOFT)
            continue;
        origin = value_origin(path, (struct value){mark.value});
        if (origin.frame && origin.frame->depth > path_frame(path)->depth)
            path_set_mark(path, mark.value, mark.slot, 0);
    }
}

void watch_start_run(struct watch *watch, struct lint_visit *visit, struct checker *hooks,
                     size_t size)
{
    struct watch_run *run = arena_alloc(visit->arena, size);

    run->watch = watch;
    run->visit = visit;
    visit->request.max_paths = PATHS_KEPT_APART;
    hooks->context = run;
    hooks->before_call = watch_before_call;
    hooks->after_call = watch_after_call;
    hooks->merge = merge_marks;
    if (watch->follows_helpers && !hooks->on_store)
        hooks->on_store = watch_store;
    if (watch->tested_names.count)
        hooks->on_edge = watch_edge;
}

bool watch_join(struct watch *watch, struct lint_visit *visit, struct checker *hooks, size_t size)
{
    const struct ir_body *body = visit->function->body;

    /* The rules are for the users of an API, and not for the functions that make it up. */
    if (reach_distance(&watch->reach, body->symbol) < 0 ||
        strmap_get(&watch->conventions, body->written_name ? body->written_name : body->name))
        return false;
    watch_start_run(watch, visit, hooks, size);
    return true;
}

void watch_finish(void *self)
{
    struct watch *watch = self;
    struct map has_own_finding = {0};

    VEC_EACH (held, &watch->findings)
        if (!held->blames_caller && !map_find(&watch->excuses, held->excuse))
            map_add(&has_own_finding, held->fault);
    VEC_EACH (held, &watch->findings)
        if (!map_find(&watch->excuses, held->excuse) &&
            (!held->blames_caller || !map_find(&has_own_finding, held->fault)))
            lint_report(watch->lint, &held->finding);
    map_free(&has_own_finding);
}

void watch_release(void *self)
{
    struct watch *watch = self;

    operations_free(&watch->operations);
    strmap_free(&watch->conventions);
    strmap_free(&watch->member_numbers);
    reach_free(&watch->reach);
    properties_free(&watch->properties);
    map_free(&watch->calls_in_folders);
    map_free(&watch->excuses);
    map_free(&watch->reported);
    VEC_FREE(&watch->findings);
    arena_free(&watch->findings_arena);
    pthread_mutex_destroy(&watch->mutex);
}

const struct convention *watch_convention(const struct watch *watch, const struct ir_call *call,
                                          const struct ir_global *callee)
{
    return syntax_lookup(&watch->conventions, call, callee);
}

const struct ir_layout *watch_layout(const struct watch_run *run, const struct path *path,
                                     const struct ir_type *record)
{
    const struct interp_env *env = run->visit->request.env;

    return record && ir_is_record(record)
               ? env->layout(env->context, path_frame(path)->body, record)
               : NULL;
}

int64_t watch_size_of(const struct watch_run *run, const struct path *path,
                      const struct ir_type *type)
{
    const struct ir_layout *layout = type && type->size < 0 ? watch_layout(run, path, type) : NULL;

    return layout ? (int64_t)layout->size : type ? type->size : -1;
}

static bool has_known_effect(const struct watch *watch, const struct call_event *event)
{
    operation_row_vec rows = operations_of_call(&watch->operations, event->call, event->callee);

    VEC_EACH (row, &rows)
        if ((*row)->has_known_effect)
            return true;
    return false;
}

bool watch_knows_call(const struct watch *watch, const struct call_event *event)
{
    return has_known_effect(watch, event) || watch_convention(watch, event->call, event->callee);
}

/* A summary keeps neither the choices among flags nor what is computed from a parameter. */
static bool is_helper(const struct watch *watch, struct path *path, const struct call_event *event)
{
    const struct ir_body *body = reach_callee_body(watch->lint, event->callee);
    bool is_leaf = true;

    if (!body || event->api || body->is_variadic || syntax_size(body) > HELPER_SIZE_LIMIT ||
        path_frame(path)->depth > CALLER_DEPTH)
        return false;
    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        const struct ir_type *type = event->call->args[i]->type;

        if (syntax_is_record_pointer(type) && !type->target->is_const &&
            value_origin(path, value_root(path, event->args[i])).kind == ORIGIN_LOCAL &&
            syntax_stores_member(body, &watch->member_numbers))
            return true;
    }
    EACH_INSN (insn, body)
        is_leaf &= insn->kind != IR_CALL || watch_is_logger(watch, insn->call);
    return is_leaf && event->insn->target && event->insn->target->type->kind != IR_TYPE_POINTER;
}

static void note_arguments(const struct watch_run *run, struct path *path,
                           const struct call_event *event)
{
    struct call_event *copy = arena_copy(run->visit->arena, event, sizeof *event);

    copy->args =
        arena_copy(run->visit->arena, event->args, event->call->arg_count * sizeof *event->args);
    path_set_mark(path, 0, SLOT_ARGUMENTS + path_frame(path)->depth + 1, (uintptr_t)copy);
}

enum call_action watch_enter(struct watch_run *run, const struct call_event *event)
{
    const struct ir_body *body = reach_callee_body(run->watch->lint, event->callee);

    run->entered_size += body ? syntax_size(body) : HELPER_SIZE_LIMIT;
    return run->entered_size <= ENTERED_SIZE_LIMIT ? CALL_ENTER : CALL_DEFAULT;
}

enum call_action watch_action(const struct watch_run *run, struct path *path,
                              const struct call_event *event)
{
    const struct watch *watch = run->watch;

    if (has_known_effect(watch, event))
        return CALL_SKIP;
    if (watch_convention(watch, event->call, event->callee))
        return CALL_OPAQUE;
    return reach_can_enter(run->is_learning ? &watch->properties.reach : &watch->reach, watch->lint,
                           path, event) ||
                   (watch->follows_helpers && is_helper(watch, path, event))
               ? CALL_ENTER
               : CALL_DEFAULT;
}

enum call_action watch_before_call(void *context, struct path *path, const struct call_event *event)
{
    struct watch_run *run = context;
    enum call_action action = watch_action(run, path, event);

    if (action != CALL_ENTER)
        return action;
    if (run->watch->follows_helpers && event->call->arg_count)
        note_arguments(run, path, event);
    return watch_enter(run, event);
}

void watch_after_call(void *context, struct path *path, const struct call_event *event)
{
    struct watch_run *run = context;
    operation_row_vec rows =
        operations_of_call(&run->watch->operations, event->call, event->callee);

    if (event->was_entered && run->watch->follows_helpers)
        forget_choices(path);
    VEC_EACH (row, &rows) {
        struct scope scope = scope_of_call(run, path, *row, event);
        property_vec given = properties_evaluate(&scope);

        VEC_EACH (written, &(*row)->writes)
            scope_overwrite(&scope, *written);
        properties_give(&scope, &given);
    }
}

static void walk_value(struct path *path, struct value value, value_visitor *visit, void *context,
                       int depth)
{
    struct origin origin;

    if (!value.id || depth > VALUE_WALK_DEPTH)
        return;
    origin = value_origin(path, value);
    if (!visit(context, path, value, &origin) || origin.kind < ORIGIN_OFFSET)
        return;
    walk_value(path, origin.left, visit, context, depth + 1);
    if (origin.kind != ORIGIN_OFFSET)
        walk_value(path, origin.right, visit, context, depth + 1);
}

void watch_walk_value(struct path *path, struct value value, value_visitor *visit, void *context)
{
    walk_value(path, value, visit, context, 0);
}

static bool mark_tested(void *context, struct path *path, struct value value,
                        const struct origin *origin)
{
    const struct watch *watch = context;

    if (origin->field && syntax_is_listed(&watch->tested_names, origin->field->name))
        path_set_mark(path, value.id, SLOT_TESTED, 1);
    return true;
}

void watch_edge(void *context, struct path *path, const struct ir_block *block, uint32_t edge,
                struct value tested, bool is_back)
{
    const struct watch_run *run = context;

    (void)block, (void)edge, (void)is_back;
    if (run->watch->tested_names.count)
        watch_walk_value(path, tested, mark_tested, run->watch);
}

static bool has_format_string(const struct ir_call *call)
{
    const struct ir_expr *last;

    if (!call->param_count || call->arg_count <= call->param_count)
        return false;
    last = ir_strip_casts(call->args[call->param_count - 1]);
    return last->kind == IR_ADDRESS && ir_root(last->left)->kind == IR_STRING;
}

static bool is_logger_name(const struct watch *watch, const char *name)
{
    VEC_EACH (pattern, &watch->loggers)
        if (fnmatch(*pattern, name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

bool watch_is_logger(const struct watch *watch, const struct ir_call *call)
{
    const struct ir_global *callee = syntax_callee(call);

    return has_format_string(call) || is_logger_name(watch, call->written_as) ||
           (callee && call->from_macro && is_logger_name(watch, callee->name));
}

bool watch_root_is_logger(const struct watch *watch, const struct lint_visit *visit)
{
    return is_logger_name(watch, visit->function->body->name);
}

static bool block_only_logs(const struct watch *watch, const struct ir_body *body,
                            const struct ir_block *block)
{
    for (uint32_t i = 0; i < block->insn_count; i++) {
        const struct ir_insn *insn = &block->insns[i];
        const struct ir_expr *target = insn->target;

        if (insn->kind == IR_CALL
                ? !watch_is_logger(watch, insn->call) && !target
                : target && (target->kind != IR_LOCAL || (body->locals[target->local].name &&
                                                          !body->locals[target->local].from_macro)))
            return false;
    }
    return block->next_count > 0;
}

/* Blocks are in reverse post-order, so the arms have met once the earliest open one is alone. */
bool watch_only_logs(const struct watch *watch, const struct ir_body *body,
                     const struct ir_block *block)
{
    uint32_t start = (uint32_t)(block - body->blocks), at = start;
    uint64_t open = 0;
    bool logs = false;

    for (;;) {
        for (uint32_t i = 0; i < block->next_count; i++) {
            if (block->next[i] <= at || block->next[i] - start >= 64)
                return false;
            open |= UINT64_C(1) << (block->next[i] - start);
        }
        at = start + (uint32_t)__builtin_ctzll(open);
        block = &body->blocks[at];
        open &= open - 1;
        for (uint32_t i = 0; i < block->insn_count; i++)
            logs |= block->insns[i].kind == IR_CALL && watch_is_logger(watch, block->insns[i].call);
        if (!open || !block_only_logs(watch, body, block))
            return !open && logs;
    }
}

bool watch_root_is_called(const struct watch_run *run)
{
    return reach_is_called(run->visit->function->body);
}

struct blame blame_here(const struct path *path, struct ir_pos pos)
{
    return (struct blame){path_frame(path), pos, path_frame(path), pos, path_trace(path)};
}

struct blame blame_chooser(const struct path *path, struct ir_pos pos, const struct ir_expr *expr)
{
    struct blame blame = blame_here(path, pos);

    while (expr && blame.frame->caller) {
        const struct ir_insn *call = blame.frame->call;
        int parameter = syntax_parameter(blame.frame->body, expr);

        if (parameter < 0 || (uint32_t)parameter >= call->call->arg_count)
            break;
        expr = call->call->args[parameter];
        blame.pos = call->pos;
        blame.frame = blame.frame->caller;
    }
    return blame;
}

static bool is_argument(struct path *path, const struct frame *frame, struct value value)
{
    const struct call_event *event =
        (const struct call_event *)(uintptr_t)path_mark(path, 0, SLOT_ARGUMENTS + frame->depth);
    int64_t given, wanted;

    for (uint32_t i = 0; event && event->insn == frame->call && i < event->call->arg_count; i++)
        if (value_uncast(path, event->args[i]).id == value_uncast(path, value).id ||
            (path_is_constant(path, event->args[i], &given) &&
             path_is_constant(path, value, &wanted) && given == wanted && given > 1))
            return true;
    return false;
}

struct blame blame_giver(struct path *path, struct ir_pos pos, struct value value)
{
    struct blame blame = blame_here(path, pos);

    for (; value.id && blame.frame->caller && is_argument(path, blame.frame, value);
         blame.frame = blame.frame->caller)
        blame.pos = blame.frame->call->pos;
    return blame;
}

struct lint_place watch_place(const struct watch_run *run, const struct path *path,
                              struct ir_pos pos)
{
    return lint_place_on_path(run->watch->lint, path_frame(path), pos);
}

static uint64_t hash_place(uint64_t seed, struct lint_place place)
{
    return hash_number(hash_number(seed, (uint64_t)place.file_id), place.line);
}

void watch_report(struct watch_run *run, const struct blame *blame, struct lint_finding *finding)
{
    struct watch *watch = run->watch;
    struct lint_place inner = lint_place(watch->lint, blame->inner_frame->body, blame->inner_pos);
    uint64_t seed = hash_string(finding->is_note, finding->rule->id), key;
    struct held_finding held = {.fault = hash_place(seed, inner), .excuse = blame->excuse};

    if (!finding->rule->is_on || (finding->is_note && !finding->rule->shows_notes))
        return;
    finding->place = lint_place_on_path(watch->lint, blame->frame, blame->pos);
    key = hash_place(seed, finding->place);
    held.blames_caller = held.fault != key;
    key = hash_number(hash_number(key, blame->excuse), run->visit->function->index);
    pthread_mutex_lock(&watch->mutex);
    if (map_add(&watch->reported, key)) {
        lint_add_trace(watch->lint, finding, run->visit->arena, NULL, blame->trace);
        if (blame->frame != blame->inner_frame)
            lint_add_step(finding, run->visit->arena,
                          lint_place_on_path(watch->lint, blame->inner_frame, blame->inner_pos),
                          "it takes effect here");
        held.finding = finding_copy(finding, &watch->findings_arena);
        VEC_PUSH(&watch->findings, held);
    }
    pthread_mutex_unlock(&watch->mutex);
}

void watch_excuse(struct watch_run *run, uint64_t excuse)
{
    pthread_mutex_lock(&run->watch->mutex);
    map_add(&run->watch->excuses, excuse);
    pthread_mutex_unlock(&run->watch->mutex);
}
