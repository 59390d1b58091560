/* The checker `typestate`, and its machines that are `per: object`.
 *
 * A function does not know in which state its inputs come. So an object's mark is a *transfer*: for
 * each state that it may have had on entry, the one that it has now. A step that is wrong for all
 * of them is reported; one that is wrong for some is a need of the summary, for the callers to
 * decide. Transfers compose, so a summary is as exact as stepping into its function would be. */
#include "lint/checks/machine.h"

/* Four bits for each state on entry. */
typedef uint64_t transfer;

enum {
    UNKNOWN_STATE = 15, /* paths that differed have been joined */
    TRANSFER_BITS = 4 * MAX_OBJECT_STATES,
    STEP_SHIFT = 16, /* in the `origin` of a need, above the states that are wrong */
};

static const transfer IDENTITY = UINT64_C(0xcba9876543210), EACH_STATE = UINT64_C(0x1111111111111);

/* The call that last moved an object. */
struct cause {
    const char *call;
    struct blame blame;
};

/* An object of one machine, on a path. */
struct subject {
    struct watch_run *run;
    struct path *path;
    const struct machine *machine;
    struct value value;
};

static const struct machines *machines_of(const struct watch_run *run)
{
    return (const struct machines *)run->watch;
}

static bool has_trigger(const struct watch_run *run, enum trigger trigger)
{
    return machines_of(run)->triggers >> trigger & 1;
}

static struct subject subject_at(struct watch_run *run, struct path *path,
                                 const struct machine *machine, struct value value)
{
    value = value_uncast(path, value);
    value = machine->is_whole ? value_root(path, value) : value;
    return (struct subject){run, path, machine,
                            value_origin(path, value).kind == ORIGIN_CONSTANT ? (struct value){0}
                                                                              : value};
}

static unsigned state_in(transfer states, unsigned on_entry)
{
    return on_entry == UNKNOWN_STATE ? UNKNOWN_STATE : states >> 4 * on_entry & 15;
}

static transfer compose(transfer first, transfer then)
{
    transfer both = 0;

    for (unsigned i = 0; i < MAX_OBJECT_STATES; i++)
        both |=
            (transfer)(then == state_in(then, 0) * EACH_STATE ? state_in(then, 0)
                                                              : state_in(then, state_in(first, i)))
            << 4 * i;
    return both;
}

static transfer either(const struct machine *machine, transfer a, transfer b)
{
    const unsigned sticky = machine->sticky ? (unsigned)machine->sticky : UNKNOWN_STATE;

    for (unsigned i = 0; i < MAX_OBJECT_STATES; i++) {
        const unsigned first = state_in(a, i), second = state_in(b, i);

        if (first != second)
            a ^= (transfer)(first ^ (first == sticky || second == sticky ? sticky : UNKNOWN_STATE))
                 << 4 * i;
    }
    return a;
}

/* A local has no past. */
static bool is_own(const struct path *path, struct value value)
{
    return value_origin(path, value_root(path, value)).kind == ORIGIN_LOCAL;
}

static bool begins_in_start(const struct subject *subject)
{
    const enum origin_kind kind = value_origin(subject->path, subject->value).kind;

    return is_own(subject->path, subject->value) ||
           (subject->machine->finds_fresh && kind == ORIGIN_CALL) ||
           (subject->machine->loads_fresh && kind == ORIGIN_LOAD);
}

static transfer states_of(const struct subject *subject)
{
    transfer states =
        path_mark(subject->path, subject->value.id, SLOT_STATE + subject->machine->number) ^
        IDENTITY;

    return begins_in_start(subject) ? state_in(states, 0) * EACH_STATE : states;
}

static void change(const struct subject *subject, transfer states, const struct call_event *event)
{
    const struct cause cause = {syntax_call_name(event->call),
                                blame_here(subject->path, event->insn->pos)};
    uint32_t number = subject->machine->number;

    if (states != states_of(subject))
        path_set_mark(subject->path, subject->value.id, SLOT_CAUSE + number,
                      (uintptr_t)arena_copy(subject->run->task->arena, &cause, sizeof cause));
    path_set_mark(subject->path, subject->value.id, SLOT_STATE + number, states ^ IDENTITY);
}

/* The states on entry that lead to one of `wanted`, as bits. */
static uint64_t leading_to(const struct subject *subject, uint64_t wanted)
{
    uint64_t found = 0;

    for (unsigned i = 0; i < subject->machine->states.count; i++)
        found |= (wanted >> state_in(states_of(subject), i) & 1) << i;
    return found;
}

static uint64_t all_states(const struct machine *machine)
{
    return (UINT64_C(1) << machine->states.count) - 1;
}

static const char *name_states(const struct machine *machine, uint64_t states, struct arena *arena)
{
    struct strbuf text = {0};

    for (unsigned i = 0; i < machine->states.count; i++)
        if (states >> i & 1)
            strbuf_printf(&text, "%s%s", text.length ? " or " : "", machine->states.items[i]);
    return strbuf_finish(&text, arena);
}

static struct access_path with_offset(const struct path *path, struct value value,
                                      struct value result, bool is_input)
{
    int64_t offset = 0;
    struct value base = value_base(path, value, &offset);
    struct access_path at =
        is_input ? access_of_input(path, base) : access_of_output(path, base, result);
    int64_t beyond = 0;

    /* The result may be the object around it. */
    if ((!at.root || at.step_count) && result.id && value_base(path, result, &beyond).id == base.id)
        return (struct access_path){ACCESS_RESULT, .offset = offset - beyond};
    at.offset = offset;
    return at;
}

static void report(const struct subject *subject, const struct transition *step, struct blame blame,
                   const char *message)
{
    const struct cause *cause = (const struct cause *)(uintptr_t)path_mark(
        subject->path, subject->value.id, SLOT_CAUSE + subject->machine->number);
    struct lint_finding finding = {subject->machine->rule, .message = message,
                                   .advice = step->advice, .is_note = step->is_note};

    blame.trace = NULL;
    if (cause) {
        /* All that one move makes wrong is one fault. */
        finding.fault = code_key(cause->blame.frame->body, NULL, cause->blame.pos);
        witness_add(&finding.steps, subject->run->task->arena,
                    code_place_on_path(cause->blame.frame, cause->blame.pos),
                    "it follows this call of '%s'", cause->call);
        blame_common_caller(&blame, cause->blame.frame);
        finding.fault += (uint64_t)blame.frame->body->symbol;
    }
    watch_report(subject->run, &blame, &finding);
}

/* The call is wrong for an object in one of those states. `message` is the step's, as it was worded
 * where the step is taken. */
static void demand(const struct subject *subject, const struct transition *step, uint64_t wrong,
                   struct ir_pos pos, const char *message)
{
    const struct machine *machine = subject->machine;
    struct arena *arena = subject->run->task->arena;
    uint64_t on_entry = leading_to(subject, wrong & all_states(machine));
    const struct clause need = {
        NEEDS_STATE, with_offset(subject->path, subject->value, (struct value){0}, true),
        name_states(machine, on_entry, arena), message,
        (uint64_t)machine->number << TRANSFER_BITS |
            (uint64_t)(step - machine->transitions.items) << STEP_SHIFT | on_entry};

    if (on_entry == all_states(machine))
        report(subject, step, blame_here(subject->path, pos), message);
    else if (on_entry && need.at.root && step->trigger != AT_USE)
        section_add_possible(&subject->run->domain.section, need, arena);
    if (step->trigger == AT_CALL && leading_to(subject, UINT64_C(1) << UNKNOWN_STATE))
        task_give_up(subject->run->task);
}

static struct subject subject_of(struct scope *scope, const struct machine *machine,
                                 const struct transition *step)
{
    struct scope quiet = *scope;

    quiet.notes_needs = false;
    const struct term term = scope_evaluate(&quiet, step->object);
    struct value value = term.value.id || !term.location.type
                             ? term.value
                             : path_location_address(scope->path, &term.location);

    return subject_at(scope->run, scope->path, machine, value);
}

/* What a step names by the call's result is new, and so in the state `start`. */
static transfer states_before(const struct subject *subject, const struct call_event *event)
{
    return subject->value.id == event->result.id ? 0 : states_of(subject);
}

/* The steps of one call that are about one object. In each state the first that applies is taken.
 */
struct moves {
    struct subject subject;
    transfer steps;
    uint64_t settled; /* the states for which one has been found */
};

static void add_move(struct moves *moves, const struct transition *step, enum answer applies)
{
    for (unsigned i = 0; i < MAX_OBJECT_STATES; i++) {
        unsigned to =
            applies == ANSWER_YES || (unsigned)step->to == i ? (unsigned)step->to : UNKNOWN_STATE;

        if ((step->from & ~moves->settled) >> i & 1)
            moves->steps ^= (transfer)(state_in(moves->steps, i) ^ to) << 4 * i;
    }
    moves->settled |= step->from;
}

static void make_moves(const struct moves *moves, const struct call_event *event)
{
    if (moves->settled)
        change(&moves->subject, compose(states_before(&moves->subject, event), moves->steps),
               event);
}

static void move_all(struct scope *scope, const struct machine *machine,
                     const struct transition *step)
{
    for (struct mark mark = {0}; path_next_mark(scope->path, &mark);)
        if (mark.slot == SLOT_STATE + machine->number) {
            struct moves moves = {{scope->run, scope->path, machine, {mark.value}}, IDENTITY};
            uint64_t cause = path_mark(scope->path, mark.value, SLOT_CAUSE + machine->number);

            add_move(&moves, step, ANSWER_YES);
            make_moves(&moves, scope->event);
            path_set_mark(scope->path, mark.value, SLOT_CAUSE + machine->number, cause);
        }
}

static void take_steps(struct watch_run *run, struct path *path, const struct call_event *event,
                       size_t turn);

/* From the step at `first` on. An outcome that may go either way splits the path, and each part has
 * the further turns. */
static void move_from(struct scope *scope, const struct machine *machine, size_t first,
                      struct moves moves, size_t turn)
{
    for (size_t i = first; i < machine->transitions.count; i++) {
        const struct transition *step = &machine->transitions.items[i];

        if (step->operation != scope->row->operation || step->to < 0)
            continue;
        if (!step->object) {
            move_all(scope, machine, step);
            continue;
        }
        const struct subject subject = subject_of(scope, machine, step);
        enum answer applies = subject.value.id ? scope_holds(scope, step->when) : ANSWER_NO;
        struct scope fork;

        if (applies == ANSWER_NO)
            continue;
        if (subject.value.id != moves.subject.value.id) {
            make_moves(&moves, scope->event);
            moves = (struct moves){subject, IDENTITY};
        }
        enum answer is_outcome = machine_split(scope, step, &fork);

        if (fork.path) {
            struct moves taken = moves;

            taken.subject.path = fork.path;
            add_move(&taken, step, applies);
            move_from(&fork, machine, i + 1, taken, turn);
        } else if (is_outcome != ANSWER_NO) {
            add_move(&moves, step, is_outcome == ANSWER_YES ? applies : ANSWER_MAYBE);
        }
    }
    make_moves(&moves, scope->event);
    take_steps(scope->run, scope->path, scope->event, turn + 1);
}

/* Each machine has a turn for each operation that the call does. */
static void take_steps(struct watch_run *run, struct path *path, const struct call_event *event,
                       size_t turn)
{
    const operation_row_vec rows =
        operations_of_call(&run->watch->operations, event->call, event->callee);

    if (turn >= rows.count * machines_of(run)->per_object.count) {
        sequence_after_call(run, path, event);
        return;
    }
    const struct machine *machine = &machines_of(run)->per_object.items[turn / rows.count];
    struct scope scope = scope_of_call(run, path, rows.items[turn % rows.count], event);

    scope.notes_needs = true;
    VEC_EACH (step, &machine->transitions) {
        if (step->operation != scope.row->operation || !step->report.count || !step->object)
            continue;
        const struct subject subject = subject_of(&scope, machine, step);

        if (subject.value.id && scope_holds(&scope, step->when) == ANSWER_YES)
            demand(&subject, step, step->from, event->insn->pos, scope_word(&scope, &step->report));
    }
    move_from(&scope, machine, 0, (struct moves){0}, turn);
}

/* Summaries. */

static struct subject subject_of_clause(struct watch_run *run, struct path *path,
                                        const struct clause *clause, const struct call_event *event)
{
    struct subject subject = {run, path};

    VEC_EACH (machine, &machines_of(run)->per_object)
        if ((clause->verb == NEEDS_STATE || clause->verb == MOVES) &&
            machine->number == clause->origin >> TRANSFER_BITS) {
            subject = subject_at(run, path, machine, access_value(path, &clause->at, event));
        }
    return subject;
}

/* Before the call, which may replace the objects. */
static void meet_needs(struct watch_run *run, struct path *path, const struct call_event *event,
                       const struct section *callee)
{
    VEC_EACH (clause, &callee->clauses) {
        const struct subject subject = clause->verb == NEEDS_STATE
                                           ? subject_of_clause(run, path, clause, event)
                                           : (struct subject){0};

        if (subject.value.id)
            demand(&subject,
                   &subject.machine->transitions.items[(uint32_t)(clause->origin >> STEP_SHIFT)],
                   clause->origin, event->insn->pos, clause->call);
    }
}

static void apply_moves(void *context, struct path *path, const struct call_event *event,
                        unsigned results)
{
    struct watch_run *run = context;

    VEC_EACH (clause, &domain_section(&run->domain, event)->clauses) {
        const struct subject subject = clause->verb == MOVES && clause->on & results
                                           ? subject_of_clause(run, path, clause, event)
                                           : (struct subject){0};

        if (!subject.value.id)
            continue;
        transfer after = compose(states_of(&subject), clause->origin & (EACH_STATE * 15));

        change(&subject,
               clause_is_certain(clause, results)
                   ? after
                   : either(subject.machine, after, states_of(&subject)),
               event);
    }
}

static void keep(struct path *path, struct value pointer)
{
    if (pointer.id && value_origin(path, pointer).kind != ORIGIN_CONSTANT)
        path_set_mark(path, value_root(path, value_uncast(path, pointer)).id, SLOT_KEPT, 1);
}

/* A callee with a section has been looked at; any other may keep what is not const. */
static void note_kept(struct watch_run *run, struct path *path, const struct call_event *event,
                      const struct section *callee)
{
    for (size_t i = 0; callee && i < callee->clauses.count; i++)
        if (callee->clauses.items[i].verb == KEEPS)
            keep(path, access_value(path, &callee->clauses.items[i].at, event));
    if (callee || (event->api && !event->api->handovers.count) ||
        watch_is_logger(run->watch, event->call))
        return;
    const struct interp_env *env = run->task->env;
    const struct summary *summary =
        event->callee ? env->summary(env->context, path_frame(path)->body, event->callee->symbol)
                      : NULL;

    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        const struct ir_type *type = event->call->args[i]->type;

        if (type->kind == IR_TYPE_POINTER && !type->target->is_const &&
            (!summary || i >= summary->param_count || summary->params[i].escapes))
            keep(path, event->args[i]);
    }
}

static void check_end(const struct subject *subject, const struct ir_block *block)
{
    struct scope scope = {subject->run, subject->path};

    VEC_EACH (step, &subject->machine->transitions)
        if (step->trigger == AT_END &&
            leading_to(subject, step->from) == all_states(subject->machine))
            report(subject, step,
                   blame_here(subject->path, block->exit_pos.line ? block->exit_pos
                                                                  : subject->run->task->body->end),
                   scope_word(&scope, &step->report));
}

/* NULL if no state is known. */
static const char *name_transfer(const struct subject *subject)
{
    uint64_t reached = 0;

    for (unsigned i = 0; i < subject->machine->states.count; i++)
        if (state_in(states_of(subject), i) != i)
            reached |= UINT64_C(1) << state_in(states_of(subject), i);
    return reached & all_states(subject->machine)
               ? name_states(subject->machine, reached, subject->run->task->arena)
               : NULL;
}

/* Nobody else can get at it. */
static bool is_last_use(const struct path *path, struct value value)
{
    struct value root = value_root(path, value);

    return !path_mark(path, root.id, SLOT_KEPT) &&
           (is_own(path, value) || value_origin(path, root).kind == ORIGIN_CALL);
}

static void summarise_exit(struct watch_run *run, struct path *path, const struct ir_block *block,
                           struct value result)
{
    struct section exit = {.results = classify_result(path, result)};
    struct arena *arena = run->task->arena;

    for (struct mark mark = {0}; path_next_mark(path, &mark);) {
        const struct value value = {mark.value};
        const struct access_path at = with_offset(path, value, value_uncast(path, result), false);

        if (mark.slot == SLOT_KEPT && access_of_input(path, value).root)
            section_add(&exit, (struct clause){KEEPS, at}, arena);
        VEC_EACH (machine, &machines_of(run)->per_object) {
            const struct subject subject = {run, path, machine, value};

            if (mark.slot != SLOT_STATE + machine->number)
                continue;
            if (at.root)
                section_add(&exit,
                            (struct clause){MOVES, at, name_transfer(&subject),
                                            .origin = (uint64_t)machine->number << TRANSFER_BITS |
                                                      states_of(&subject)},
                            arena);
            else if (is_last_use(path, value))
                check_end(&subject, block);
        }
    }
    section_join(&run->domain.section, &exit, arena);
}

/* Hooks. */

static bool is_exact(const struct section *callee)
{
    VEC_EACH (clause, &callee->clauses)
        if (clause->verb != NEEDS_STATE && clause->verb != MOVES && clause->verb != KEEPS)
            return false;
    return true;
}

static enum call_action before_call(void *context, struct path *path,
                                    const struct call_event *event)
{
    struct watch_run *run = context;
    const struct section *callee = domain_section(&run->domain, event);

    /* The source of a call that is a step itself says nothing more. */
    if (!callee || operations_of_call(&run->watch->operations, event->call, event->callee).count)
        return watch_before_call(run, path, event);
    enum call_action action = is_exact(callee) ? CALL_DEFAULT : watch_before_call(run, path, event);

    if (action == CALL_DEFAULT)
        meet_needs(run, path, event, callee);
    return action;
}

static void after_call(void *context, struct path *path, const struct call_event *event)
{
    struct watch_run *run = context;
    const operation_row_vec rows =
        operations_of_call(&run->watch->operations, event->call, event->callee);
    const struct section *callee = domain_section(&run->domain, event);

    watch_after_call(run, path, event);
    take_steps(run, path, event, 0);
    if (event->was_entered || rows.count || !machines_of(run)->per_object.count)
        return;
    if (has_trigger(run, AT_END))
        note_kept(run, path, event, callee);
    if (section_has(callee, MOVES))
        domain_apply(path, event, callee, apply_moves, run);
}

static void on_trigger(struct watch_run *run, struct path *path, enum trigger trigger,
                       struct value pointer, struct ir_pos pos)
{
    VEC_EACH (machine, &machines_of(run)->per_object)
        VEC_EACH (step, &machine->transitions) {
            const struct subject subject = step->trigger == trigger
                                               ? subject_at(run, path, machine, pointer)
                                               : (struct subject){0};

            if (subject.value.id && leading_to(&subject, step->from) &&
                (trigger != AT_USE || states_of(&subject) != IDENTITY))
                demand(&subject, step, step->from, pos,
                       scope_word(&(struct scope){run, path}, &step->report));
        }
}

static void on_dereference(void *context, struct path *path, struct value pointer,
                           const struct ir_expr *lvalue)
{
    /* A callee may be one that expects no more than the memory, such as a further put. */
    if (has_trigger(context, AT_USE) && !path_frame(path)->caller)
        on_trigger(context, path, AT_USE, pointer, lvalue->pos);
}

static bool is_container_of(const struct ir_expr *expr, const struct transition *step)
{
    if (step->trigger != AT_CONTAINER_OF || expr->kind != IR_POINTER_ADD)
        return false;
    const struct ir_expr *offset = ir_strip_casts(expr->right);
    const struct ir_type *link = ir_strip_casts(expr->left)->type;

    return offset->kind == IR_CONST && offset->constant.origin == IR_CONST_OFFSETOF &&
           syntax_is_record_pointer(link) && link->target->name &&
           strings_include(&step->links, link->target->name);
}

/* What a link leads to has no past but on this path. */
static void move_link(struct subject subject, const struct transition *step)
{
    const unsigned state = subject.value.id ? state_in(states_of(&subject), 0) : 0;

    /* In a loop, one value stands for the links of all rounds. */
    if (subject.value.id && (step->from >> state & 1 || state == UNKNOWN_STATE))
        path_set_mark(subject.path, subject.value.id, SLOT_STATE + subject.machine->number,
                      (transfer)step->to * EACH_STATE ^ IDENTITY);
}

static void on_operator(void *context, struct path *path, const struct ir_expr *expr,
                        struct value left, struct value right)
{
    (void)right;
    if (!has_trigger(context, AT_CONTAINER_OF) || expr->kind != IR_POINTER_ADD)
        return;
    VEC_EACH (machine, &machines_of(context)->per_object)
        VEC_EACH (step, &machine->transitions)
            if (is_container_of(expr, step))
                move_link(subject_at(context, path, machine, left), step);
}

struct link_search {
    const struct machines *machines;
    bool is_found;
};

static void look_for_link(void *context, const struct ir_expr *expr)
{
    struct link_search *search = context;

    if (expr->kind == IR_POINTER_ADD)
        VEC_EACH (machine, &search->machines->per_object)
            VEC_EACH (step, &machine->transitions)
                search->is_found |= is_container_of(expr, step);
}

/* A function that may return what it has found by a link has something to tell its callers. */
static void survey(void *self, struct task *task)
{
    struct link_search search = {self};
    const struct ir_body *body = task->body;

    watch_survey(self, task);
    if (search.machines->triggers >> AT_CONTAINER_OF & 1 && syntax_is_record_pointer(body->type))
        for (uint32_t i = 0; i < body->reachable_count; i++)
            ir_walk_block(&body->blocks[i], look_for_link, &search);
    if (search.is_found)
        lint_sow(search.machines->watch.lint, task, "paths");
}

static void on_store(void *context, struct path *path, const struct access_event *event)
{
    const struct ir_type *type = event->lvalue->type;

    watch_store(context, path, event);
    if (type->kind == IR_TYPE_POINTER && type->target->kind == IR_TYPE_FUNCTION &&
        value_origin(path, event->value).kind == ORIGIN_FUNCTION)
        on_trigger(context, path, AT_CALLBACK_STORE, event->address, event->pos);
    if (has_trigger(context, AT_END) && event->lvalue->type->kind == IR_TYPE_POINTER &&
        ir_root(event->lvalue)->kind != IR_LOCAL)
        keep(path, event->value);
}

static void on_return(void *context, struct path *path, const struct ir_block *block,
                      struct value result)
{
    properties_on_return(context, path, block, result);
    sequence_on_return(context, path, block, result);
    if (!path_frame(path)->caller && machines_of(context)->per_object.count)
        summarise_exit(context, path, block, result);
}

static uint64_t merge(void *context, uint32_t slot, uint64_t a, uint64_t b)
{
    VEC_EACH (machine, &machines_of(context)->per_object)
        if (slot == SLOT_STATE + machine->number)
            return either(machine, a ^ IDENTITY, b ^ IDENTITY) ^ IDENTITY;
    return watch_merge(context, slot, a, b);
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct machines), sizeof(struct watch_run),
                                           machine_read, .follows_helpers = true,
                                           .hooks = {.before_call = before_call,
                                                     .after_call = after_call,
                                                     .on_dereference = on_dereference,
                                                     .on_store = on_store,
                                                     .on_operator = on_operator,
                                                     .on_return = on_return,
                                                     .merge = merge}};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker typestate_checker = {WATCH_CHECKER("typestate"), .survey = survey,
                                               .check = watch_check};
