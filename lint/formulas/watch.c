#include "lint/formulas/watch.h"

#include "base/hash.h"
#include "lint/formulas/habits.h"
#include "lint/formulas/presets.h"
#include "lint/formulas/scope.h"

const char *const WATCH_TABLES[] = {"constants", "loggers", "parts", NULL};

enum {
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

        watch->asks_for_calls |= formula->kind == FORMULA_CALLED;
        watch->asks_for_skips |= formula->kind == FORMULA_SKIPS;
        watch->asks_for_sizes |=
            formula->kind == FORMULA_SIZE || formula->kind == FORMULA_FIRST_SIZE;
        if ((formula->kind == FORMULA_MEMBER || formula->kind == FORMULA_NAME ||
             formula->kind == FORMULA_SUM) &&
            !strmap_find(&watch->member_numbers, formula->name))
            strmap_entry(&watch->member_numbers, formula->name)->number =
                (int64_t)(node - watch->formulas.nodes.items) + 1;
        if (formula->kind == FORMULA_CALLED &&
            !strmap_get(&watch->operations.by_name, formula->name))
            return yaml_error(formula->node, err, "no function does the operation '%s'",
                              formula->name);
        if (formula->kind == FORMULA_TESTED && !formula->parts[0]->name)
            return yaml_error(formula->node, err, "tested() takes a member");
        if (formula->kind == FORMULA_SETS)
            VEC_PUSH_IN(watch->lint->arena, &watch->set_names, formula->name);
        if (formula->kind == FORMULA_TESTED)
            VEC_PUSH_IN(watch->lint->arena, &watch->tested_names, formula->parts[0]->name);
    }
    return true;
}

bool watch_read_only_rule(void *self, const struct lint_rule *rule, struct error *err)
{
    ((struct watch *)self)->rule = rule;
    return !rule->settings ||
           yaml_error(rule->settings, err, "the checker '%s' has no settings", rule->checker);
}

bool watch_read_operation(struct watch *watch, const struct yaml_node *settings, const char *key,
                          const struct operation **out, struct error *err)
{
    const struct yaml_node *node = yaml_get(settings, key);

    return !node || (yaml_check_keys(node, (const char *const[]){"on", "calls", NULL}, err) &&
                     (*out = operations_select(&watch->operations, node, err)));
}

void *watch_configure(struct lint *lint, const struct watcher *watcher, struct error *err)
{
    struct watch *watch = arena_alloc(lint->arena, watcher->size);
    size_t first_of_rules;
    bool is_ok;

    watch->lint = lint;
    watch->formulas.arena = lint->arena;
    watch->watcher = watcher;
    is_ok = formula_check_constants(lint, err) && read_loggers(watch, err) &&
            results_read(lint->all_rules, lint->world, lint->arena, &watch->results, err) &&
            operations_load(&watch->operations, lint, &watch->formulas, err);
    first_of_rules = watch->formulas.nodes.count;
    VEC_EACH (rule, &lint->rules)
        is_ok = is_ok &&
                (watcher->read == watch_read_only_rule || watcher->may_lack_settings ||
                 yaml_require((*rule)->node, "settings", err)) &&
                watcher->read(watch, *rule, err);
    if (is_ok && check_functions(watch, err) && properties_configure(watch, first_of_rules, err))
        return watch;
    watch_release(watch);
    return NULL;
}

static uint64_t fact_called(const struct task *task, const char *operation)
{
    return fact_key("called in folder", function_folder(task->function), hash_string(0, operation));
}

bool watch_is_called_nearby(const struct watch_run *run, const char *operation)
{
    return task_facts(run->task, fact_called(run->task, operation)).count;
}

void watch_survey(void *self, struct task *task)
{
    struct watch *watch = self;
    const struct ir_body *body = task->body;
    bool gives_properties = properties_are_given(watch, body);

    if (watch->asks_for_calls)
        EACH_INSN (insn, body) {
            operation_row_vec rows = {0};

            if (insn->kind == IR_CALL)
                rows = operations_of_call(&watch->operations, insn->call, NULL);
            VEC_EACH (row, &rows)
                task_state(task, fact_called(task, (*row)->operation->name));
        }
    if (watch->asks_for_skips)
        skips_survey(task);
    if (watch->set_names.count)
        sets_survey(task, &watch->set_names);
    if (watch->properties.count)
        presets_survey(watch, task);
    if (gives_properties)
        lint_sow(watch->lint, task, "properties");
    if (watch->watcher->is_seed
            ? watch->watcher->is_seed(watch, body)
            : gives_properties || operations_any_watched(&watch->operations, body))
        lint_sow(watch->lint, task, "paths");
}

void watch_prepare(struct watch *watch)
{
    formula_resolve_constants(&watch->formulas, watch->lint);
    properties_learn(watch);
}

/* Soft marks say that something has happened, and that holds if it has on either path. */
uint64_t watch_merge(void *context, uint32_t slot, uint64_t a, uint64_t b)
{
    (void)context;
    return slot < MARK_SOFT ? 0 : a ? a : b;
}

bool watch_begin(struct watch_run *run, struct checker *hooks)
{
    struct watch *watch = run->domain.domain->self;

    run->watch = watch;
    run->task = run->domain.task;
    run->domain.request.max_paths = PATHS_KEPT_APART;
    hooks->before_call = hooks->before_call ? hooks->before_call : watch_before_call;
    hooks->after_call = hooks->after_call ? hooks->after_call : watch_after_call;
    hooks->merge = hooks->merge ? hooks->merge : watch_merge;
    if (watch->watcher->follows_helpers && !hooks->on_store)
        hooks->on_store = watch_store;
    if (watch->tested_names.count && !hooks->on_edge)
        hooks->on_edge = watch_edge;
    if (watch->properties.count && !hooks->on_return)
        hooks->on_return = properties_on_return;
    return true;
}

/* A pointer that tells of failure is the life cycles' concern. */
static const struct convention *as_status(const struct convention *convention)
{
    return convention && !fails_with_pointer(convention->failure) ? convention : NULL;
}

/* The kernel's own verbs are ordinary code, which uses other verbs. */
bool watch_is_part_of_api(const struct watch *watch, const struct ir_body *body)
{
    return (body->is_inline || watch->lint->world == WORLD_USER) &&
           as_status(name_table_find(&watch->results.by_name,
                                     body->written_name ? body->written_name : body->name));
}

static bool begin(void *context, struct checker *hooks)
{
    struct watch_run *run = context;
    const struct watch *watch = run->domain.domain->self;

    *hooks = watch->watcher->hooks;
    return watch_begin(run, hooks) && !watch_is_part_of_api(watch, run->task->body) &&
           (!watch->watcher->begin || watch->watcher->begin(run));
}

static bool is_seed(void *self, const struct function *function)
{
    const struct watch *watch = self;

    return lint_is_seed(watch->lint, function, watch->round);
}

void watch_solve_round(struct watch *watch, const char *name)
{
    watch->round = name;
    lint_solve(watch->lint, name,
               &(struct domain){.self = watch,
                                watch->watcher->run_size,
                                is_seed,
                                begin,
                                watch->watcher->end,
                                STEPPING_BUDGET,
                                watch->watcher->reserve});
}

void watch_solve(struct watch *watch)
{
    watch_solve_round(watch, "paths");
}

void watch_check(void *self)
{
    watch_prepare(self);
    watch_solve(self);
}

void watch_release(void *self)
{
    struct watch *watch = self;

    operations_free(&watch->operations);
    name_table_free(&watch->results.by_name);
    strmap_free(&watch->member_numbers);
}

const struct convention *watch_convention(const struct watch *watch, const struct ir_call *call,
                                          const struct ir_global *callee)
{
    return as_status(name_table_for_call(&watch->results.by_name, call, callee));
}

const struct ir_layout *watch_layout(const struct watch_run *run, const struct path *path,
                                     const struct ir_type *record)
{
    const struct interp_env *env = run->task->env;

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

static bool mark_tested(void *context, struct path *path, struct value value,
                        const struct origin *origin)
{
    const struct watch *watch = context;

    if (origin->field && strings_include(&watch->tested_names, origin->field->name))
        path_set_mark(path, value.id, SLOT_TESTED, 1);
    return true;
}

void watch_edge(void *context, struct path *path, const struct ir_block *block, uint32_t edge,
                struct value tested, bool is_back)
{
    const struct watch_run *run = context;

    (void)block, (void)edge, (void)is_back;
    if (run->watch->tested_names.count)
        walk_value(path, tested, mark_tested, run->watch);
}

bool watch_root_is_called(const struct watch_run *run)
{
    VEC_EACH (edge, &run->task->function->callers)
        if ((*edge)->kind == EDGE_DIRECT || (*edge)->is_followed)
            return true;
    return false;
}

bool watch_root_is_held_in(const struct watch_run *run, const string_vec *members)
{
    VEC_EACH (holding, &run->task->function->holders)
        if (syntax_is_any_member(&(struct ir_field){.owner = (*holding)->owner_name,
                                                    .name = (*holding)->member_name},
                                 members))
            return true;
    return false;
}
