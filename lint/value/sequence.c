/* call-sequence: a state machine whose steps are calls. Each path has one state for each rule,
 * `start` until a step leads elsewhere, and again wherever the path loses track. */
#include <string.h>

#include "base/hash.h"
#include "lint/value/scope.h"

enum {
    SLOT_STATE,                            /* plus a machine's number, as are the others */
    SLOT_CAUSE = SLOT_OWN_SOFT,            /* struct cause */
    SLOT_OPENING = SLOT_CAUSE + (1 << 20), /* the first call on the path that is a step */
    MAX_STATES = 64,
};

struct transition {
    const struct operation *operation;
    uint64_t key, from;
    int to; /* -1: the state stays */
    const struct formula *when, *outcome, *object;
    wording report;
    const char *advice;
    bool is_note, is_doubtful, excuses, across_calls, mends;
};

struct machine {
    const struct lint_rule *rule;
    string_vec states;
    VEC(struct transition) transitions;
};

struct machines {
    struct watch watch;
    VEC(struct machine) all;
};

/* The call that led into the current state. */
struct cause {
    const struct operation *operation;
    const char *call;
    struct blame blame;
    symbol_id object; /* the member that the object came from, or 0 */
    /* After a step that is doubtful: its excuse and its frame. */
    uint64_t excuse;
    const struct frame *first_frame;
};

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

static bool read_transition(struct watch *watch, const struct yaml_node *node,
                            struct machine *machine, struct error *err)
{
    static const char *const KEYS[] = {"on",       "calls",   "from",         "to",     "when",
                                       "object",   "outcome", "report",       "advice", "note",
                                       "doubtful", "excuses", "across_calls", "mends",  NULL};
    struct formula_pool *pool = &watch->formulas;
    struct transition step = {.key = hash_string(machine->transitions.count, machine->rule->id)};
    size_t first = pool->nodes.count;

    if (!yaml_check_keys(node, KEYS, err) ||
        !(step.operation = operations_select(&watch->operations, node, err)) ||
        !read_states(machine, node, pool->arena, &step, err) ||
        !formula_read(pool, yaml_get(node, "when"), &step.when, err) ||
        !formula_read(pool, yaml_get(node, "outcome"), &step.outcome, err) ||
        !formula_read(pool, yaml_get(node, "object"), &step.object, err) ||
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
    return operations_check_names(&watch->operations, step.operation, first, err);
}

static bool read_rule(void *context, const struct lint_rule *rule, struct error *err)
{
    static const char *const KEYS[] = {"states", "steps", NULL};
    struct machines *self = context;
    struct arena *arena = self->watch.lint->arena;
    const struct yaml_node *node = rule->settings;
    struct machine machine = {.rule = rule};

    VEC_PUSH_IN(arena, &machine.states, "start");
    if (!yaml_check_keys(node, KEYS, err) || !yaml_require(node, "steps", err) ||
        !yaml_expect(yaml_get(node, "steps"), YAML_LIST, err) ||
        !yaml_strings(yaml_get(node, "states"), arena, &machine.states, err))
        return false;
    if (machine.states.count > MAX_STATES)
        return yaml_error(node, err, "a rule may have %d states at most", MAX_STATES - 1);
    YAML_EACH (step, yaml_get(node, "steps"))
        if (!read_transition(&self->watch, step, &machine, err))
            return false;
    VEC_PUSH_IN(arena, &self->all, machine);
    return true;
}

static uint32_t number_of(const struct watch_run *run, const struct machine *machine)
{
    return (uint32_t)(machine - ((const struct machines *)run->watch)->all.items);
}

static const struct cause *marked_cause(const struct path *path, uint32_t slot)
{
    return (const struct cause *)(uintptr_t)path_mark(path, 0, slot);
}

/* A step, as taken by the call that this run has reached. */
static uint64_t site_key(const struct scope *scope, const struct transition *step)
{
    const struct ir_insn *insn = scope->event->insn;
    uint64_t key = step->key;

    for (const struct frame *frame = path_frame(scope->path); frame; frame = frame->caller) {
        key = hash_number(key, code_key(frame->body, insn, insn->pos));
        insn = frame->call;
    }
    return key;
}

static uint64_t mended_key(const struct watch_run *run, const struct machine *machine)
{
    return hash_string((uint64_t)run->task->function->file_id, machine->rule->id);
}

/* A helper that merely waits is not at fault: the function that brings both calls together is. */
static void blame_common_caller(struct blame *blame, const struct frame *other)
{
    while (other != blame->frame && blame->frame->caller) {
        if (other->depth > blame->frame->depth) {
            other = other->caller;
        } else {
            blame->pos = blame->frame->call->pos;
            blame->frame = blame->frame->caller;
        }
    }
}

static void report(struct scope *scope, const struct machine *machine,
                   const struct transition *step, struct blame blame, const char *ending)
{
    const struct cause *cause =
        marked_cause(scope->path, SLOT_CAUSE + number_of(scope->run, machine));
    struct lint_finding finding = {machine->rule, .advice = step->advice, .is_note = step->is_note};
    struct arena *arena = scope->run->task->arena;

    finding.message = arena_printf(arena, "%s%s", scope_word(scope, &step->report), ending);
    blame.trace = NULL;
    if (cause && path_mark(scope->path, 0, SLOT_STATE + number_of(scope->run, machine))) {
        witness_add(&finding.steps, arena, code_place_on_path(cause->blame.frame, cause->blame.pos),
                    "it follows this call of '%s'", cause->call);
        if (cause->first_frame)
            blame_common_caller(&blame, cause->first_frame);
        if (cause->excuse)
            blame.excuse = cause->excuse;
    }
    watch_report(scope->run, &blame, &finding);
}

static struct cause *new_cause(struct scope *scope, const struct transition *step)
{
    struct cause *cause = ARENA_NEW(scope->run->task->arena, struct cause);

    cause->operation = step->operation;
    cause->call = syntax_call_name(scope->event->call);
    cause->blame = blame_here(scope->path, scope->event->insn->pos);
    cause->object = step->object ? scope_evaluate(scope, step->object).source : 0;
    return cause;
}

static void move(struct scope *scope, const struct machine *machine, const struct transition *step)
{
    uint32_t number = number_of(scope->run, machine);
    const struct cause *earlier = marked_cause(scope->path, SLOT_CAUSE + number);
    struct cause *cause = new_cause(scope, step);

    VEC_EACH (other, &machine->transitions)
        if (other->is_doubtful && step->excuses && step->from == UINT64_MAX)
            watch_excuse(scope->run, site_key(scope, other));
    if (step->excuses && earlier && earlier->excuse && step->from != UINT64_MAX)
        watch_excuse(scope->run, earlier->excuse);
    if (step->is_doubtful) {
        cause->excuse = site_key(scope, step);
        cause->first_frame = path_frame(scope->path);
    } else if (earlier && step->outcome && !(step->from & 1)) {
        /* What merely follows from a doubtful state is as doubtful. */
        cause->excuse = earlier->excuse;
        cause->first_frame = earlier->first_frame;
    }
    path_set_mark(scope->path, 0, SLOT_STATE + number, (uint64_t)step->to);
    path_set_mark(scope->path, 0, SLOT_CAUSE + number, (uintptr_t)cause);
}

/* The state says nothing about an object that is plainly another than the last step's. */
static int state_for(struct scope *scope, const struct machine *machine,
                     const struct transition *step)
{
    uint32_t number = number_of(scope->run, machine);
    const struct cause *cause = marked_cause(scope->path, SLOT_CAUSE + number);
    symbol_id object = step->object ? scope_evaluate(scope, step->object).source : 0;

    if (cause && cause->object && object && cause->object != object)
        return 0;
    return (int)path_mark(scope->path, 0, SLOT_STATE + number);
}

/* Where the outcome may go either way, a fork takes the step and this path goes on without. */
static bool take_step(struct scope *scope, const struct machine *machine,
                      const struct transition *step)
{
    enum answer answer = scope_holds(scope, step->outcome);
    struct scope fork = *scope;
    struct value outcome;

    if (answer == ANSWER_YES)
        move(scope, machine, step);
    if (answer != ANSWER_MAYBE)
        return answer == ANSWER_YES;
    outcome = scope_evaluate(scope, step->outcome).value;
    if (!outcome.id)
        return false;
    fork.path = path_fork(scope->path);
    if (path_assume_nonzero(fork.path, outcome))
        move(&fork, machine, step);
    return !path_assume_range(scope->path, outcome, 0, 0);
}

static void note_opening(struct scope *scope, const struct machine *machine,
                         const struct transition *step)
{
    uint32_t slot = SLOT_OPENING + number_of(scope->run, machine);

    if (path_mark(scope->path, 0, slot))
        return;
    path_set_mark(scope->path, 0, slot, (uintptr_t)new_cause(scope, step));
    VEC_EACH (other, &machine->transitions)
        if (other->mends && other->operation == step->operation &&
            !watch_root_is_called(scope->run))
            watch_excuse(scope->run, mended_key(scope->run, machine));
}

/* All reports that apply are made; of the other steps, the first that applies is taken. */
static void apply(struct scope *scope, const struct machine *machine)
{
    VEC_EACH (step, &machine->transitions) {
        if (step->operation != scope->row->operation)
            continue;
        note_opening(scope, machine, step);
        section_add_possible(
            &scope->run->domain.section,
            (struct clause){CALLS, .subject = syntax_call_name(scope->event->call)},
            scope->run->task->arena);
        if (!(step->from >> state_for(scope, machine, step) & 1) ||
            scope_holds(scope, step->when) != ANSWER_YES)
            continue;
        if (step->report.count)
            report(scope, machine, step, blame_here(scope->path, scope->event->insn->pos), "");
        if (step->to >= 0 && take_step(scope, machine, step))
            return;
    }
}

static void after_call(void *context, struct path *path, const struct call_event *event)
{
    struct watch_run *run = context;
    const struct machines *self = (const struct machines *)run->watch;
    operation_row_vec rows =
        operations_of_call(&run->watch->operations, event->call, event->callee);
    const struct section *callee = domain_section(&run->domain, event);
    bool is_lost = !event->was_entered && !rows.count && !watch_knows_call(run->watch, event) &&
                   section_has(callee, CALLS);

    if (is_lost)
        domain_inherit(&run->domain, callee, CALLS);
    watch_after_call(run, path, event);
    VEC_EACH (machine, &self->all) {
        const struct cause *cause = marked_cause(path, SLOT_CAUSE + number_of(run, machine));

        if (is_lost && cause && cause->excuse)
            watch_excuse(run, cause->excuse);
        if (is_lost && path_mark(path, 0, SLOT_STATE + number_of(run, machine)))
            task_give_up(run->task);
        if (is_lost)
            path_set_mark(path, 0, SLOT_STATE + number_of(run, machine), 0);
        VEC_EACH (row, &rows) {
            struct scope scope = scope_of_call(run, path, *row, event);

            if (machine->rule->is_on)
                do
                    apply(&scope, machine);
                while (scope_next_item(&scope));
        }
    }
}

/* A function that nothing here calls is an entry point, which its users call again and again. */
static void on_return(void *context, struct path *path, const struct ir_block *block,
                      struct value result)
{
    struct watch_run *run = context;
    struct scope scope = {.run = run, .path = path};

    properties_on_return(run, path, block, result);
    /* After an error that a function gives up on, its callers cannot count on any state. */
    if (block->value && ir_strip_casts(block->value)->kind == IR_CONST &&
        path_in_range(path, result, INT64_MIN, -1) == ANSWER_YES)
        VEC_EACH (machine, &((const struct machines *)run->watch)->all)
            path_set_mark(path, 0, SLOT_STATE + number_of(run, machine), 0);
    if (path_frame(path)->caller || watch_root_is_called(run) ||
        strcmp(path_frame(path)->body->name, "main") == 0 ||
        path_in_range(path, result, INT64_MIN, -1) == ANSWER_YES)
        return;
    VEC_EACH (machine, &((const struct machines *)run->watch)->all) {
        const struct cause *opening = marked_cause(path, SLOT_OPENING + number_of(run, machine));
        uint64_t state = path_mark(path, 0, SLOT_STATE + number_of(run, machine));

        VEC_EACH (step, &machine->transitions)
            if (opening && step->across_calls && step->operation == opening->operation &&
                step->from >> state & 1) {
                struct blame blame = opening->blame;

                blame.excuse = mended_key(run, machine);
                report(&scope, machine, step, blame, ", when this function is called again");
            }
    }
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {
        sizeof(struct machines), sizeof(struct watch_run), read_rule, .follows_helpers = true,
        .hooks = {.after_call = after_call, .on_return = on_return}};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker call_sequence_checker = {WATCH_CHECKER("call-sequence"),
                                                   .survey = watch_survey, .check = watch_check};
