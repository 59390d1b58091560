#include "lint/value/watch.h"

#include "base/hash.h"
#include "lint/value/presets.h"
#include "lint/value/scope.h"

const char *const WATCH_TABLES[] = {"operations", "results", "constants", "loggers", "parts", NULL};

enum {
    VALUE_WALK_DEPTH = 8,

    PATHS_KEPT_APART = 8,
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
    if (watch->properties.names.count)
        presets_find(&watch->presets, lint, &watch->properties.parts);
    reach_build(&watch->reach, lint, is_seed ? is_seed : calls_watched_operation, watch, depth);
}

/* Soft marks say that something has happened, and that holds if it has on either path. */
static uint64_t merge_marks(void *context, uint32_t slot, uint64_t a, uint64_t b)
{
    (void)context;
    return slot < MARK_SOFT ? 0 : a ? a : b;
}

void watch_start_run(struct watch *watch, struct lint_visit *visit, struct checker *hooks,
                     size_t size)
{
    struct watch_run *run = arena_alloc(visit->arena, size);

    run->watch = watch;
    run->visit = visit;
    visit->request.max_paths = PATHS_KEPT_APART;
    hooks->context = run;
    hooks->before_call = hooks->before_call ? hooks->before_call : watch_before_call;
    hooks->after_call = hooks->after_call ? hooks->after_call : watch_after_call;
    hooks->merge = merge_marks;
    if (watch->follows_helpers && !hooks->on_store)
        hooks->on_store = watch_store;
    if (watch->tested_names.count && !hooks->on_edge)
        hooks->on_edge = watch_edge;
}

bool watch_is_part_of_api(const struct watch *watch, const struct ir_body *body)
{
    return strmap_get(&watch->conventions, body->written_name ? body->written_name : body->name);
}

bool watch_join(struct watch *watch, struct lint_visit *visit, struct checker *hooks, size_t size)
{
    const struct ir_body *body = visit->function->body;

    if (reach_distance(&watch->reach, body->symbol) < 0 || watch_is_part_of_api(watch, body))
        return false;
    watch_start_run(watch, visit, hooks, size);
    return true;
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
    map_free(&watch->presets);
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

bool watch_root_is_called(const struct watch_run *run)
{
    return reach_is_called(run->visit->function->body);
}
