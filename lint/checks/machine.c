#include "lint/checks/machine.h"

#include <string.h>

#include "base/hash.h"

static bool find_state(const struct machine *machine, const struct yaml_node *node,
                       const char *name, int *out, struct error *err)
{
    VEC_EACH (state, &machine->states)
        if (strcmp(*state, name) == 0) {
            *out = (int)(state - machine->states.items);
            return true;
        }
    return yaml_error(node, err, "'%s' is neither 'start' nor among the rule's states", name);
}

static bool read_states(const struct machine *machine, const struct yaml_node *node,
                        struct arena *arena, struct transition *transition, struct error *err)
{
    string_vec from = {0};
    const char *to = NULL;
    int state = 0;

    if (!yaml_strings(yaml_get(node, "from"), arena, &from, err) ||
        !yaml_string(yaml_get(node, "to"), &to, err))
        return false;
    transition->from = from.count ? 0 : UINT64_MAX;
    VEC_EACH (name, &from) {
        if (!find_state(machine, yaml_get(node, "from"), *name, &state, err))
            return false;
        transition->from |= UINT64_C(1) << state;
    }
    transition->to = -1;
    return !to || find_state(machine, yaml_get(node, "to"), to, &transition->to, err);
}

static bool read_trigger(struct watch *watch, const struct yaml_node *node, bool is_per_object,
                         struct transition *step, struct error *err)
{
#define CALL_KEYS \
    "on", "calls", "from", "to", "when", "object", "outcome", "report", "advice", "note"
    static const char *const OBJECT_KEYS[] = {CALL_KEYS, "at", "links", NULL};
    static const char *const PATH_KEYS[] = {CALL_KEYS,      "doubtful", "excuses",
                                            "across_calls", "mends",    NULL};
    static const char *const END_KEYS[] = {"at", "from", "report", "advice", "note", NULL};
    int trigger = AT_CALL;

    if (!yaml_check_keys(node, is_per_object ? OBJECT_KEYS : PATH_KEYS, err))
        return false;
    if (!yaml_choice(yaml_get(node, "at"),
                     (const char *const[]){"end", "use", "callback-store", "container-of", NULL},
                     &trigger, err))
        return false;
    step->trigger = (enum trigger)trigger;
    ((struct machines *)watch)->triggers |= 1U << trigger;
    if (trigger == AT_CONTAINER_OF)
        return yaml_check_keys(node, (const char *const[]){"at", "links", "from", "to", NULL},
                               err) &&
               yaml_require(node, "links", err) &&
               yaml_strings(yaml_get(node, "links"), watch->lint->arena, &step->links, err);
    if (trigger != AT_CALL)
        return yaml_check_keys(node, END_KEYS, err) && yaml_require(node, "from", err);
    struct operation *operation =
        (struct operation *)operations_select(&watch->operations, node, err);
    bool is_for_all = is_per_object && yaml_get(node, "object") && yaml_get(node, "object")->text &&
                      strcmp(yaml_get(node, "object")->text, "all") == 0;

    /* It matters only where another step has moved an object. */
    if (operation && is_for_all && yaml_get(node, "calls"))
        operation->is_watched = false;
    step->operation = operation;
    return operation && (!is_per_object || yaml_require(node, "object", err)) &&
           (is_for_all
                ? yaml_require(node, "to", err)
                : formula_read(&watch->formulas, yaml_get(node, "object"), &step->object, err));
}

static bool read_transition(struct watch *watch, const struct yaml_node *node, bool is_per_object,
                            struct machine *machine, struct error *err)
{
    struct formula_pool *pool = &watch->formulas;
    struct transition step = {.key = hash_string(machine->transitions.count, machine->rule->id)};
    size_t first = pool->nodes.count;

    if (!read_trigger(watch, node, is_per_object, &step, err) ||
        !read_states(machine, node, pool->arena, &step, err) ||
        !formula_read(pool, yaml_get(node, "when"), &step.when, err) ||
        !formula_read(pool, yaml_get(node, "outcome"), &step.outcome, err) ||
        !wording_read(pool, yaml_get(node, "report"), &step.report, err) ||
        !yaml_string(yaml_get(node, "advice"), &step.advice, err) ||
        !yaml_bool(yaml_get(node, "note"), &step.is_note, err) ||
        !yaml_bool(yaml_get(node, "doubtful"), &step.is_doubtful, err) ||
        !yaml_bool(yaml_get(node, "excuses"), &step.excuses, err) ||
        !yaml_bool(yaml_get(node, "across_calls"), &step.across_calls, err) ||
        !yaml_bool(yaml_get(node, "mends"), &step.mends, err))
        return false;
    if (step.to < 0 && !step.report.count)
        return yaml_error(node, err, "a step needs 'to' or 'report'");
    VEC_PUSH_IN(pool->arena, &machine->transitions, step);
    return !step.operation ||
           operations_check_names(&watch->operations, step.operation, first, err);
}

bool machine_read(void *context, const struct lint_rule *rule, struct error *err)
{
    static const char *const KEYS[] = {"per",   "whole_objects", "results_start", "states",
                                       "steps", "sticky",        "members_start", NULL};
    struct machines *self = context;
    struct arena *arena = self->watch.lint->arena;
    const struct yaml_node *node = rule->settings;
    struct machine machine = {rule, self->count++};
    const char *sticky = NULL;
    int is_per_object = true;

    VEC_PUSH_IN(arena, &machine.states, "start");
    if (!yaml_check_keys(node, KEYS, err) || !yaml_require(node, "steps", err) ||
        !yaml_expect(yaml_get(node, "steps"), YAML_LIST, err) ||
        !yaml_choice(yaml_get(node, "per"), (const char *const[]){"path", "object", NULL},
                     &is_per_object, err) ||
        !yaml_bool(yaml_get(node, "whole_objects"), &machine.is_whole, err) ||
        !yaml_bool(yaml_get(node, "results_start"), &machine.finds_fresh, err) ||
        !yaml_bool(yaml_get(node, "members_start"), &machine.loads_fresh, err) ||
        !yaml_strings(yaml_get(node, "states"), arena, &machine.states, err))
        return false;
    size_t most = is_per_object ? MAX_OBJECT_STATES : MAX_PATH_STATES;

    if (self->count > MAX_MACHINES)
        return yaml_error(node, err, "at most %d rules can use 'typestate'", MAX_MACHINES);
    if (machine.states.count > most)
        return yaml_error(node, err, "a rule may have %zu states at most", most - 1);
    if (!yaml_string(yaml_get(node, "sticky"), &sticky, err) ||
        (sticky && !find_state(&machine, yaml_get(node, "sticky"), sticky, &machine.sticky, err)))
        return false;
    YAML_EACH (step, yaml_get(node, "steps"))
        if (!read_transition(&self->watch, step, is_per_object, &machine, err))
            return false;
    if (!is_per_object)
        VEC_PUSH_IN(arena, &self->per_path, machine);
    else if (rule->is_on)
        VEC_PUSH_IN(arena, &self->per_object, machine);
    return true;
}

enum answer machine_split(struct scope *scope, const struct transition *step, struct scope *fork)
{
    struct scope quiet = *scope;

    quiet.notes_needs = false;
    enum answer answer = scope_holds(&quiet, step->outcome);
    struct value outcome =
        answer == ANSWER_MAYBE ? scope_evaluate(&quiet, step->outcome).value : (struct value){0};

    *fork = *scope;
    fork->path = outcome.id ? path_fork(scope->path) : NULL;
    if (!fork->path)
        return answer;
    if (!path_assume_nonzero(fork->path, outcome))
        fork->path = NULL;
    path_assume_range(scope->path, outcome, 0, 0);
    return ANSWER_NO;
}
