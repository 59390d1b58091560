#include <string.h>

#include "base/parallel.h"
#include "lint/parse_errors.h"
#include "lint/run_state.h"
#include "lint/sparse.h"

enum {
    CHECKERS_IN_A_RUN = 32, /* the interpreter's limit */
    NAMES_SHOWN = 5,
};

static const struct lint_checker *const frame_checkers[] = {&parse_error_checker, &sparse_checker,
                                                            NULL};
static const struct lint_checker *const *const CHECKER_LISTS[] = {frame_checkers, context_checkers,
                                                                  life_checkers, value_checkers};

struct instance {
    const struct lint_checker *checker;
    struct lint lint;
    struct arena arena;
    void *self;
    bool is_active, has_run;
};

typedef VEC(const struct lint_checker *) checker_vec;
typedef VEC(struct instance *) instance_vec;

bool lint_rule_uses(const struct lint_rule *rule, const struct lint_checker *checker)
{
    return strcmp(rule->checker, checker->name) == 0;
}

static checker_vec all_checkers(struct arena *arena)
{
    checker_vec checkers = {0};

    for (size_t i = 0; i < COUNT_OF(CHECKER_LISTS); i++)
        for (const struct lint_checker *const *checker = CHECKER_LISTS[i]; *checker; checker++)
            VEC_PUSH_IN(arena, &checkers, *checker);
    return checkers;
}

static bool check_name(const struct yaml_node *node, const char *what, const char *name,
                       string_vec *known, struct error *err)
{
    struct strbuf list = {0};

    VEC_EACH (candidate, known)
        if (strcmp(*candidate, name) == 0)
            return true;
    VEC_SORT(known, compare_strings);
    for (size_t i = 0; i < known->count; i++)
        if (!i || strcmp(known->items[i], known->items[i - 1]) != 0)
            strbuf_printf(&list, "%s%s", i ? ", " : "", known->items[i]);
    yaml_error(node, err, "unknown %s '%s'; there are: %s", what, name, strbuf_text(&list));
    strbuf_free(&list);
    return false;
}

static bool check_names(struct lint_run *run, const checker_vec *checkers, struct error *err)
{
    string_vec names = {0}, tables = {0};

    VEC_EACH (checker, checkers) {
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
                                   .run = run};
    VEC_EACH (rule, &run->request->rules->all) {
        if (!(*rule)->applies_to[world] || !lint_rule_uses(*rule, checker))
            continue;
        VEC_PUSH_IN(&run->arena, &instance->lint.rules, *rule);
        instance->is_active |= (*rule)->is_on;
    }
    if (!instance->lint.rules.count)
        return true;
    instance->is_active &= checker->prepare || checker->join || checker->finish;
    VEC_PUSH_IN(&run->arena, instances, instance);
    instance->self = checker->configure(&instance->lint, err);
    return instance->self != NULL;
}

static bool configure(struct lint_run *run, instance_vec *instances, struct error *err)
{
    checker_vec checkers = all_checkers(&run->arena);

    if (!check_names(run, &checkers, err))
        return false;
    for (enum world world = 0; world < WORLD_COUNT; world++)
        VEC_EACH (checker, &checkers)
            if (!add_instance(run, *checker, world, instances, err))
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

/* Checkers of one world that watch the same run of each function. */
struct pass {
    struct instance *members[CHECKERS_IN_A_RUN];
    size_t count;
};

static void run_shared(void *context, struct lint_visit *visit)
{
    const struct pass *pass = context;
    struct checker hooks[CHECKERS_IN_A_RUN];
    struct instance *joined[CHECKERS_IN_A_RUN];
    struct interp_result result;
    uint32_t count = 0;

    if (!visit->function->is_near_selection)
        return;
    for (size_t i = 0; i < pass->count; i++) {
        struct instance *instance = pass->members[i];

        hooks[count] = (struct checker){0};
        if (instance->checker->join(instance->self, visit, &hooks[count]))
            joined[count++] = instance;
    }
    if (!count)
        return;
    visit->request.checkers = hooks;
    visit->request.checker_count = count;
    lint_interpret(&joined[0]->lint, visit, &result);
    if (result.over_budget)
        lint_gave_up(&joined[0]->lint, program_function_of(visit->function->body));
    for (uint32_t i = 0; i < count; i++)
        if (joined[i]->checker->leave)
            joined[i]->checker->leave(hooks[i].context, visit, &result);
}

static bool shares_pass(const struct instance *a, const struct instance *b)
{
    const char *left = a->checker->pass, *right = b->checker->pass;

    return a->lint.world == b->lint.world && strcmp(left ? left : "", right ? right : "") == 0;
}

static void run_passes(const instance_vec *instances)
{
    VEC_EACH (first, instances) {
        struct pass pass = {0};

        VEC_EACH (other, instances) {
            if (!(*other)->checker->join || (*other)->has_run || !shares_pass(*first, *other) ||
                pass.count == CHECKERS_IN_A_RUN)
                continue;
            (*other)->has_run = true;
            pass.members[pass.count++] = *other;
        }
        if (pass.count)
            lint_each_function(&(*first)->lint, run_shared, &pass);
    }
}

static void run_instances(struct lint_run *run, const instance_vec *instances, unsigned threads)
{
    instance_vec active = {0};

    VEC_EACH (instance, instances) {
        struct lint *lint = &(*instance)->lint;

        lint->db = run->report->db;
        lint->program = run->functions.program;
        lint->functions = run->functions.of_world[lint->world].items;
        lint->function_count = run->functions.of_world[lint->world].count;
        lint->threads = threads;
        if ((*instance)->is_active && lint->function_count)
            VEC_PUSH_IN(&run->arena, &active, *instance);
    }
    VEC_EACH (instance, &active)
        if ((*instance)->checker->prepare)
            (*instance)->checker->prepare((*instance)->self);
    run_passes(&active);
    VEC_EACH (instance, &active)
        if ((*instance)->checker->finish)
            (*instance)->checker->finish((*instance)->self);
}

static void remark_on_effort(struct lint_run *run)
{
    string_vec names = {0};
    struct strbuf list = {0};

    MAP_EACH (entry, &run->gave_up) {
        const struct lint_function *function = run->functions.by_index[entry->key];

        if (function && function->is_selected)
            VEC_PUSH_IN(&run->arena, &names, function->body->name);
    }
    VEC_SORT(&names, compare_strings);
    for (size_t i = 0; i < names.count && i < NAMES_SHOWN; i++)
        strbuf_printf(&list, "%s%s", i ? ", " : "", names.items[i]);
    if (names.count > NAMES_SHOWN)
        strbuf_printf(&list, " and %zu more", names.count - NAMES_SHOWN);
    if (names.count)
        report_remark(run->report, "too many paths to follow them all in %s", strbuf_text(&list));
    strbuf_free(&list);
}

static void check_program(struct lint_run *run, const instance_vec *instances)
{
    unsigned threads = run->request->threads ? run->request->threads : core_count();

    run->threads = ARENA_ARRAY(&run->arena, struct lint_thread, threads);
    run_instances(run, instances, threads);
    VEC_EACH (finding, &run->findings)
        report_add(run->report, finding);
    remark_on_effort(run);
    for (unsigned i = 0; i < threads; i++) {
        if (run->threads[i].interp)
            interp_free(run->threads[i].interp);
        arena_free(&run->threads[i].arena);
    }
    VEC_FREE(&run->findings);
    arena_free(&run->finding_arena);
    map_free(&run->gave_up);
}

bool checkers_run(const struct lint_request *request, struct lint_report *report, struct error *err)
{
    struct lint_run run = {
        .request = request, .report = report, .mutex = PTHREAD_MUTEX_INITIALIZER};
    instance_vec instances = {0};
    bool ok = configure(&run, &instances, err) &&
              lint_functions_load(request, report, &run.functions, err);

    if (ok)
        check_program(&run, &instances);
    ok = ok && program_ok(run.functions.program, err);
    release(&run, &instances);
    lint_functions_free(&run.functions);
    return ok;
}
