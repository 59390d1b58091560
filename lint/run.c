#include <string.h>

#include "analyzers/solve/reading.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "lint/run_state.h"

enum {
    NAMES_SHOWN = 5,
};

#define CHECKER(name) extern const struct lint_checker name##_checker;
#include "lint/checkers.def"
#undef CHECKER
#define CHECKER(name) &name##_checker,
static const struct lint_checker *const CHECKERS[] = {
#include "lint/checkers.def"
};

struct instance {
    const struct lint_checker *checker;
    struct lint lint;
    struct arena arena;
    void *self;
    bool is_active;
};

typedef VEC(struct instance *) instance_vec;

bool lint_rule_uses(const struct lint_rule *rule, const struct lint_checker *checker)
{
    return strcmp(rule->checker, checker->name) == 0;
}

static bool check_name(const struct yaml_node *node, const char *what, const char *name,
                       string_vec *known, struct error *err)
{
    struct strbuf list = {0};

    if (strings_include(known, name))
        return true;
    VEC_SORT(known, compare_strings);
    for (size_t i = 0; i < known->count; i++)
        if (!i || strcmp(known->items[i], known->items[i - 1]) != 0)
            strbuf_printf(&list, "%s%s", i ? ", " : "", known->items[i]);
    yaml_error(node, err, "unknown %s '%s'; there are: %s", what, name, strbuf_text(&list));
    strbuf_free(&list);
    return false;
}

static bool check_names(struct lint_run *run, struct error *err)
{
    string_vec names = {0}, tables = {0};

    for (const struct lint_checker *const *checker = CHECKERS;
         checker < CHECKERS + COUNT_OF(CHECKERS); checker++) {
        VEC_PUSH_IN(&run->arena, &names, (*checker)->name);
        for (const char *const *table = (*checker)->tables; table && *table; table++)
            VEC_PUSH_IN(&run->arena, &tables, *table);
    }
    VEC_EACH (rule, &run->request->rules->all)
        if (!check_name(yaml_get((*rule)->node, "checker"), "checker", (*rule)->checker, &names,
                        err))
            return false;
    VEC_EACH (part, &run->request->rules->tables) {
        struct yaml_node at_key = *part->rows;

        at_key.line = at_key.key_line;
        if (!check_name(&at_key, "table", part->rows->key, &tables, err))
            return false;
    }
    return true;
}

static bool add_instance(struct lint_run *run, const struct lint_checker *checker, enum world world,
                         instance_vec *instances, struct error *err)
{
    struct instance *instance = ARENA_NEW(&run->arena, struct instance);

    instance->checker = checker;
    instance->lint = (struct lint){.world = world,
                                   .all_rules = run->request->rules,
                                   .model = run->request->model,
                                   .arena = &instance->arena,
                                   .name = hash_string(0, checker->name),
                                   .run = run};
    VEC_EACH (rule, &run->request->rules->all) {
        if (!(*rule)->applies_to[world] || !lint_rule_uses(*rule, checker))
            continue;
        VEC_PUSH_IN(&run->arena, &instance->lint.rules, *rule);
        instance->is_active |= (*rule)->is_on;
    }
    if (!instance->lint.rules.count)
        return true;
    instance->is_active &= checker->survey || checker->check;
    VEC_PUSH_IN(&run->arena, instances, instance);
    instance->self = checker->configure(&instance->lint, err);
    return instance->self != NULL;
}

static bool configure(struct lint_run *run, instance_vec *instances, struct error *err)
{
    if (!check_names(run, err))
        return false;
    for (enum world world = 0; world < WORLD_COUNT; world++)
        for (size_t i = 0; i < COUNT_OF(CHECKERS); i++)
            if (!add_instance(run, CHECKERS[i], world, instances, err))
                return false;
    return true;
}

static void release(struct lint_run *run, const instance_vec *instances)
{
    VEC_EACH (instance, instances)
        if ((*instance)->self && (*instance)->checker->release)
            (*instance)->checker->release((*instance)->self);
    VEC_EACH (thing, &run->shared)
        if (thing->kind->release)
            thing->kind->release(thing->value);
    VEC_EACH (instance, instances)
        arena_free(&(*instance)->arena);
    VEC_FREE(&run->shared);
    arena_free(&run->arena);
}

bool checkers_validate(const struct lint_request *request, struct error *err)
{
    struct lint_run run = {.request = request};
    instance_vec instances = {0};
    bool ok = configure(&run, &instances, err);

    release(&run, &instances);
    return ok;
}

static void survey(void *context, struct task *task)
{
    survey_lock_types(task);
    VEC_EACH (instance, (const instance_vec *)context)
        if ((*instance)->checker->survey)
            (*instance)->checker->survey((*instance)->self, task);
}

static uint64_t hash_rules(const struct lint_request *request, enum world world)
{
    uint64_t hash = hash_number(model_user_hash(request->model), world);

    VEC_EACH (rule, &request->rules->all)
        if ((*rule)->applies_to[world])
            hash = hash_number(hash, (*rule)->is_on + 2 * (*rule)->shows_notes);
    return hash;
}

static void check_world(struct lint_run *run, const instance_vec *instances, enum world world)
{
    struct solver *solver = &run->solvers[world];
    instance_vec active = {0};
    bool has_code = false;

    *solver = (struct solver){run->program, world, hash_rules(run->request, world), run->memos,
                              .doers_lock = PTHREAD_MUTEX_INITIALIZER};
    VEC_EACH (function, program_functions(run->program))
        has_code |= solver_checks(solver, function);
    VEC_EACH (instance, instances) {
        struct lint *lint = &(*instance)->lint;

        if (!has_code || !(*instance)->is_active || lint->world != world)
            continue;
        lint->db = run->report->db;
        lint->program = run->program;
        lint->solver = solver;
        if (run->request->summaries)
            lint->summaries = *run->request->summaries;
        VEC_PUSH_IN(&run->arena, &active, *instance);
    }
    if (active.count)
        pass_run(&(struct pass){solver, hash_string(0, "survey"), &active, .work = survey});
    VEC_EACH (instance, &active)
        if ((*instance)->checker->check)
            (*instance)->checker->check((*instance)->self);
    verdicts_judge(solver, run->request->rules, &run->findings, &run->finding_arena);

    const blob_vec spent = solver_facts(solver, BUDGET_SPENT);

    VEC_EACH (body_id, &spent)
        map_add(&run->gave_up, (uint64_t)fact_number(*body_id));
}

/* With notes, it names them all. */
static void remark_on_effort(struct lint_run *run)
{
    const struct lint_request *request = run->request;
    size_t shown = request->shows_notes ? SIZE_MAX : NAMES_SHOWN;
    string_vec names = {0};
    struct strbuf list = {0};
    int64_t last_file = 0;
    bool is_selected = false;

    VEC_EACH (function, program_functions(run->program)) {
        if (function->world == WORLD_KERNEL)
            map_add(&run->report->kernel_trees, (uint64_t)function->tree_id);
        if (function->has_errors)
            map_add(&run->report->unparsed, (uint64_t)function->symbol);
        if (!solver_checks(&run->solvers[function->world], function))
            continue;
        map_add(&run->report->checked,
                hash_number((uint64_t)function->file_id, (uint64_t)function->symbol));
        if (function->file_id != last_file)
            is_selected = request->is_selected(request->context, function->file_id);
        last_file = function->file_id;
        run->report->functions_checked += is_selected;
        if (is_selected && map_find(&run->gave_up, (uint64_t)function->body_id))
            VEC_PUSH_IN(&run->arena, &names, function->name);
    }
    if (!names.count)
        return;
    VEC_SORT(&names, compare_strings);
    VEC_UNIQUE(&names, compare_strings);
    for (size_t i = 0; i < names.count && i < shown; i++)
        strbuf_printf(&list, "%s%s", i ? ", " : "", names.items[i]);
    if (names.count > shown)
        strbuf_printf(&list, " and %zu more (lint --notes names all)", names.count - shown);
    report_remark(run->report, "too many paths to follow them all in %s", strbuf_text(&list));
    strbuf_free(&list);
}

static bool check_program(struct lint_run *run, const instance_vec *instances, struct error *err)
{
    const struct lint_request *request = run->request;
    struct db *db = run->report->db;

    run->program =
        program_load(db, request->model, request->threads ? request->threads : core_count(), err);
    if (!run->program)
        return false;
    run->memos = memo_store_load(db, program_version(run->program));
    for (enum world world = 0; world < WORLD_COUNT; world++)
        check_world(run, instances, world);
    VEC_EACH (finding, &run->findings)
        report_add(run->report, finding);
    remark_on_effort(run);
    if (request->summaries)
        VEC_EACH (summary, request->summaries) {
            const struct function *function = program_find(run->program, summary->function);

            summary_put_in_words(summary, run->program, &run->report->arena);
            summary->is_partial =
                function && (!solver_checks(&run->solvers[function->world], function) ||
                             map_find(&run->gave_up, (uint64_t)function->body_id));
        }
    if (!program_ok(run->program, err))
        return false;
    if (request->keeps_memos)
        memo_store_save(run->memos);
    return true;
}

bool checkers_run(const struct lint_request *request, struct lint_report *report, struct error *err)
{
    struct lint_run run = {
        .request = request, .report = report, .mutex = PTHREAD_MUTEX_INITIALIZER};
    instance_vec instances = {0};
    bool ok = configure(&run, &instances, err) && check_program(&run, &instances, err);

    release(&run, &instances);
    for (enum world world = 0; world < WORLD_COUNT; world++)
        solver_free(&run.solvers[world]);
    VEC_FREE(&run.findings);
    arena_free(&run.finding_arena);
    map_free(&run.gave_up);
    memo_store_free(run.memos);
    program_free(run.program);
    return ok;
}
