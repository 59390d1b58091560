/* Machines that are `per: path`. Each path has one state for each rule,
 * `start` until a step leads elsewhere, and again wherever the path loses track. */
#include <string.h>

#include "base/hash.h"
#include "lint/checks/machine.h"

/* The call that led into the current state. */
struct cause {
    const struct operation *operation;
    const char *call;
    struct blame blame;
    symbol_id object; /* the member that the object came from, or 0 */
    /* After a step that is doubtful: the key that refutes what follows, and its frame. */
    uint64_t refutation;
    const struct frame *first_frame;
};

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

static void report(struct scope *scope, const struct machine *machine,
                   const struct transition *step, struct blame blame, const char *ending)
{
    const struct cause *cause = marked_cause(scope->path, SLOT_CAUSE + machine->number);
    struct lint_finding finding = {machine->rule, .advice = step->advice, .is_note = step->is_note};
    struct arena *arena = scope->run->task->arena;

    finding.message = arena_printf(arena, "%s%s", scope_word(scope, &step->report), ending);
    blame.trace = NULL;
    if (cause && path_mark(scope->path, 0, SLOT_STATE + machine->number)) {
        witness_add(&finding.steps, arena, code_place_on_path(cause->blame.frame, cause->blame.pos),
                    "it follows this call of '%s'", cause->call);
        if (cause->first_frame)
            blame_common_caller(&blame, cause->first_frame);
        if (cause->refutation)
            blame.refutation = cause->refutation;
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
    uint32_t number = machine->number;
    const struct cause *earlier = marked_cause(scope->path, SLOT_CAUSE + number);
    struct cause *cause = new_cause(scope, step);

    VEC_EACH (other, &machine->transitions)
        if (other->is_doubtful && step->excuses && step->from == UINT64_MAX)
            watch_refute(scope->run, site_key(scope, other));
    if (step->excuses && earlier && earlier->refutation && step->from != UINT64_MAX)
        watch_refute(scope->run, earlier->refutation);
    if (step->is_doubtful) {
        cause->refutation = site_key(scope, step);
        cause->first_frame = path_frame(scope->path);
    } else if (earlier && step->outcome && !(step->from & 1)) {
        /* What merely follows from a doubtful state is as doubtful. */
        cause->refutation = earlier->refutation;
        cause->first_frame = earlier->first_frame;
    }
    path_set_mark(scope->path, 0, SLOT_STATE + number, (uint64_t)step->to);
    path_set_mark(scope->path, 0, SLOT_CAUSE + number, (uintptr_t)cause);
}

/* The state says nothing about an object that is plainly another than the last step's. */
static int state_for(struct scope *scope, const struct machine *machine,
                     const struct transition *step)
{
    uint32_t number = machine->number;
    const struct cause *cause = marked_cause(scope->path, SLOT_CAUSE + number);
    symbol_id object = step->object ? scope_evaluate(scope, step->object).source : 0;

    if (cause && cause->object && object && cause->object != object)
        return 0;
    return (int)path_mark(scope->path, 0, SLOT_STATE + number);
}

static bool take_step(struct scope *scope, const struct machine *machine,
                      const struct transition *step)
{
    struct scope fork;
    bool is_taken = machine_split(scope, step, &fork) == ANSWER_YES;

    if (is_taken || fork.path)
        move(is_taken ? scope : &fork, machine, step);
    return is_taken;
}

static void note_opening(struct scope *scope, const struct machine *machine,
                         const struct transition *step)
{
    uint32_t slot = SLOT_OPENING + machine->number;

    if (path_mark(scope->path, 0, slot))
        return;
    path_set_mark(scope->path, 0, slot, (uintptr_t)new_cause(scope, step));
    VEC_EACH (other, &machine->transitions)
        if (other->mends && other->operation == step->operation &&
            !watch_root_is_called(scope->run))
            watch_refute(scope->run, mended_key(scope->run, machine));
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

void sequence_after_call(struct watch_run *run, struct path *path, const struct call_event *event)
{
    const struct machines *self = (const struct machines *)run->watch;
    operation_row_vec rows =
        operations_of_call(&run->watch->operations, event->call, event->callee);
    const struct section *callee = domain_section(&run->domain, event);
    bool is_lost = !event->was_entered && !rows.count && !watch_knows_call(run->watch, event) &&
                   section_has(callee, CALLS);

    if (is_lost)
        domain_inherit(&run->domain, callee, CALLS);
    VEC_EACH (machine, &self->per_path) {
        const struct cause *cause = marked_cause(path, SLOT_CAUSE + machine->number);

        if (is_lost && cause && cause->refutation)
            watch_refute(run, cause->refutation);
        if (is_lost && path_mark(path, 0, SLOT_STATE + machine->number))
            task_give_up(run->task);
        if (is_lost)
            path_set_mark(path, 0, SLOT_STATE + machine->number, 0);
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
void sequence_on_return(struct watch_run *run, struct path *path, const struct ir_block *block,
                        struct value result)
{
    struct scope scope = {.run = run, .path = path};

    /* After an error that a function gives up on, its callers cannot count on any state. */
    if (block->value && ir_strip_casts(block->value)->kind == IR_CONST &&
        path_in_range(path, result, INT64_MIN, -1) == ANSWER_YES)
        VEC_EACH (machine, &((const struct machines *)run->watch)->per_path)
            path_set_mark(path, 0, SLOT_STATE + machine->number, 0);
    if (path_frame(path)->caller || watch_root_is_called(run) ||
        strcmp(path_frame(path)->body->name, "main") == 0 ||
        path_in_range(path, result, INT64_MIN, -1) == ANSWER_YES)
        return;
    VEC_EACH (machine, &((const struct machines *)run->watch)->per_path) {
        const struct cause *opening = marked_cause(path, SLOT_OPENING + machine->number);
        uint64_t state = path_mark(path, 0, SLOT_STATE + machine->number);

        VEC_EACH (step, &machine->transitions)
            if (opening && step->across_calls && step->operation == opening->operation &&
                step->from >> state & 1) {
                struct blame blame = opening->blame;

                blame.refutation = mended_key(run, machine);
                report(&scope, machine, step, blame, ", when this function is called again");
            }
    }
}
