/* The first visit of a function notes the locks that each call holds, takes and asserts, and those
 * that each exit leaves changed. */
#include <string.h>

#include "analyzers/solve/visit.h"
#include "base/hash.h"
#include "ir/walk.h"

enum {
    MOST_MEMBERS_OF_LOCK = 4,
    TRACKED_LOCKS = 64, /* one bit of a mark for each */
    HAS_RELEASED = 1,   /* slots of marks */
    HELD_BEFORE_CALL = MARK_SOFT,
};

struct lock_use handler_lock(const struct handler_kind *kind, const struct function *user)
{
    const char *dot = strrchr(kind->lock, '.');

    return (struct lock_use){hash_string(user->component ? user->component->id : 0, kind->lock),
                             kind->lock, dot ? dot + 1 : kind->lock, .kind = LOCK_MUTEX};
}

static lock_class class_of_member(const struct visitor *visitor, const char *name)
{
    VEC_EACH (kind, &visitor->reading->tables.handlers)
        if (kind->lock && strcmp(kind->lock, name) == 0)
            return handler_lock(kind, visitor->function->function).class;
    return hash_string((uint64_t)visitor->function->function->linked_tree_id, name);
}

/* Its numbers are the members of the task's tree that have this struct as their type. */
static uint64_t fact_embedded(const struct task *task, const char *record)
{
    return fact_key("embedded", hash_string(0, record), (uint64_t)task->function->linked_tree_id);
}

void survey_lock_types(struct task *task)
{
    EACH_INSN (insn, task->body)
        for (uint32_t i = 0; insn->kind == IR_CALL && i < insn->call->arg_count; i++) {
            const struct ir_expr *arg = ir_strip_casts(insn->call->args[i]);

            for (arg = arg->kind == IR_ADDRESS ? arg->left : NULL; arg && arg->kind == IR_MEMBER;
                 arg = arg->left) {
                const struct ir_layout *layout =
                    arg->type->kind == IR_TYPE_STRUCT && arg->type->name
                        ? task->env->layout(task->env->context, task->body, arg->type)
                        : NULL;

                if (layout && layout->field_count <= MOST_MEMBERS_OF_LOCK)
                    task_state_number(task, fact_embedded(task, arg->type->name),
                                      arg->field->symbol);
            }
        }
}

struct lock_use lock_use_of(const struct visitor *visitor, const struct held_lock *held)
{
    const struct lock *lock = held->lock;
    struct lock_use use = {.text = *lock->text ? lock->text : "a lock",
                           .place = lock->place,
                           .kind = lock->kind,
                           .is_shared = lock->is_shared,
                           .is_try = lock->is_try,
                           .is_release = held->is_release,
                           .site = lock->call_index};

    use.name = use.text + (use.text[0] == '&');
    if (lock->place.root == PLACE_NAMED) {
        use.class = hash_string(0, use.name);
    } else if (lock->place.root == PLACE_GLOBAL && !lock->place.load_count &&
               (!lock->owner || lock->is_global)) {
        /* Two globals of one type, such as two xarrays, are two classes. */
        use.class =
            hash_number(hash_string(0, lock->member ? lock->member : ""), (uint64_t)lock->place.id);
    } else if (lock->owner) {
        use.name = arena_printf(visitor->task->arena, "%s.%s", lock->owner, lock->member);
        use.class = class_of_member(visitor, use.name);
        use.is_wrapped =
            name_matches(lock->owner, &visitor->reading->tables.lock_types) ||
            task_facts(visitor->task, fact_embedded(visitor->task, lock->owner)).count > 1;
    }
    return use;
}

static bool is_same_use(const struct lock_use *a, const struct lock_use *b)
{
    return a->site == b->site && a->kind == b->kind && a->is_release == b->is_release &&
           a->class == b->class && (a->class || strcmp(a->text, b->text) == 0);
}

static struct lock_use *add_use(const struct visitor *visitor, lock_use_vec *uses,
                                struct lock_use use)
{
    VEC_EACH (known, uses)
        if (is_same_use(known, &use))
            return known;
    VEC_PUSH_IN(visitor->task->arena, uses, use);
    return &VEC_LAST(uses);
}

static uint64_t bit_of(struct visitor *visitor, const struct lock_use *use)
{
    VEC_EACH (known, &visitor->tracked)
        if (is_same_use(known, use))
            return UINT64_C(1) << (known - visitor->tracked.items);
    if (visitor->tracked.count == TRACKED_LOCKS)
        return 0;
    VEC_PUSH_IN(visitor->task->arena, &visitor->tracked, *use);
    return UINT64_C(1) << (visitor->tracked.count - 1);
}

static void note_demand(const struct visitor *visitor, struct call_record *call,
                        const struct held_lock *held)
{
    const struct lock_use use = lock_use_of(visitor, held);
    size_t known = call->asserted.count;

    add_use(visitor, &call->asserted, use);
    if (!use.class && use.place.root == PLACE_PARAM && !call->is_conditional && !call->held.count &&
        call->asserted.count > known)
        VEC_PUSH_IN(visitor->task->arena, &visitor->function->demands,
                    (struct lock){use.place, use.kind, VEC_LAST(&call->asserted).text});
}

/* The call takes the lock, and some path of the function releases it again. */
static void note_released(const struct visitor *visitor, struct call_record *call,
                          struct lock_use use)
{
    struct function_record *function = visitor->function;
    bool is_news =
        !use.class && use.place.root == PLACE_PARAM && !use.place.load_count && !use.is_try;

    add_use(visitor, &call->taken, use)->is_released = true;
    VEC_EACH (known, &function->awaits)
        is_news &= known->kind != use.kind || known->place.id != use.place.id;
    if (is_news)
        VEC_PUSH_IN(visitor->task->arena, &function->awaits,
                    (struct lock){use.place, use.kind, use.text, .is_shared = use.is_shared});
}

static void note_demands_of(const struct visitor *visitor, struct path *path,
                            const struct call_event *event, struct call_record *call,
                            const struct function_record *callee)
{
    struct held_lock lock;

    for (size_t i = 0; event->api && i < event->api->locks.count; i++)
        if (event->api->locks.items[i].action == API_ASSERT &&
            path_lock_of(path, event, &event->api->locks.items[i], &lock))
            note_demand(visitor, call, &lock);
    for (size_t i = 0; callee && i < callee->demands.count; i++) {
        lock = path_lock_of_callee(path, event, &callee->demands.items[i]);
        note_demand(visitor, call, &lock);
    }
    for (size_t i = 0; callee && i < callee->awaits.count; i++) {
        lock = path_lock_of_callee(path, event, &callee->awaits.items[i]);
        note_released(visitor, call, lock_use_of(visitor, &lock));
    }
}

static void note_demands(const struct visitor *visitor, struct path *path,
                         const struct call_event *event, struct call_record *call)
{
    const struct reading *reading = visitor->reading;
    bool is_outermost = !path_frame(path)->depth;

    note_demands_of(visitor, path, event, call,
                    is_outermost ? demanding_callee(reading, call->caller, call->callee) : NULL);
    if (!is_outermost)
        return;
    for (uint32_t i = 0; !ir_callee(event->call) && i < call->edge_count; i++)
        if (call->edges[i].is_followed &&
            (!event->callee || event->callee->symbol == call->edges[i].callee->symbol))
            note_demands_of(visitor, path,
                            &(struct call_event){event->insn, event->call, .args = event->args},
                            call, demanding_callee(reading, call->caller, call->edges[i].callee));
    if (!call->handler || !call->handler->lock)
        return;
    struct lock_use use = handler_lock(call->handler, visitor->function->function);

    use.site = site_of(call);
    add_use(visitor, call->relation == HANDLER_NEEDS ? &call->asserted : &call->taken, use);
}

static enum call_action before_call(void *context, struct path *path,
                                    const struct call_event *event)
{
    struct visitor *visitor = context;
    struct call_record *call = visited_call(visitor, path, event->insn);
    uint64_t held_bits = 0;
    uint32_t count;

    if (!path_frame(path)->depth) {
        call->paths++;
        for (const struct held_lock *held = path_locks(path, &count); count--; held++) {
            const struct lock_use use = lock_use_of(visitor, held);

            add_use(visitor, &call->held, use)->paths += held->is_certain;
            held_bits |= held->is_release ? 0 : bit_of(visitor, &use);
        }
        path_set_mark(path, 0, HELD_BEFORE_CALL, held_bits);
    }
    note_demands(visitor, path, event, call);
    return action_at(visitor, path, event);
}

static void after_call(void *context, struct path *path, const struct call_event *event)
{
    struct visitor *visitor = context;
    bool is_outermost = path_frame(path)->depth == 0;
    uint64_t released = path_mark(path, 0, HELD_BEFORE_CALL);
    uint32_t count;

    if (!is_outermost && !(event->api && event->api->locks.count))
        return;
    struct call_record *call = visited_call(visitor, path, event->insn);

    for (const struct held_lock *held = path_locks(path, &count); count--; held++) {
        if (held->is_release)
            continue;
        const struct lock_use use = lock_use_of(visitor, held);

        released &= ~bit_of(visitor, &use);
        if (use.site == site_of(call)) {
            add_use(visitor, &call->taken, use);
            path_note(path, call->pos, call);
        }
    }
    if (!is_outermost)
        return;
    path_set_mark(path, 0, HELD_BEFORE_CALL, 0);
    if (released)
        path_set_mark(path, 0, HAS_RELEASED, 1);
    VEC_EACH (use, &visitor->tracked)
        if (released >> (use - visitor->tracked.items) & 1)
            note_released(visitor, &visitor->function->calls.items[use->site], *use);
}

/* A lock that is taken by one name and released by another leaves an entry for each. */
static bool is_cancelled(const lock_use_vec *locks, const struct lock_use *lock)
{
    VEC_EACH (other, locks)
        if (other->is_release != lock->is_release && other->kind == lock->kind &&
            (other->class == lock->class || !other->class || !lock->class))
            return true;
    return false;
}

static void trace_exit(const struct visitor *visitor, const struct path *path, struct exit *exit)
{
    const struct call_record *taken_at =
        &visitor->function->calls.items[VEC_LAST(&exit->locks).site];
    const struct step *from = path_trace(path);

    for (; from && !(from->kind == STEP_NOTE && from->note == taken_at); from = from->previous) {
        if (exit->jump.line || from->kind != STEP_BRANCH || from->frame->depth)
            continue;
        enum ir_exit_origin origin = from->block->origin;

        if (origin == IR_FROM_GOTO || origin == IR_FROM_BREAK || origin == IR_FROM_CONTINUE ||
            from->block->exit == IR_MAY_THROW)
            exit->jump = from->pos;
    }
    witness_add_trace(&exit->witness, visitor->task->arena, from, path_trace(path));
}

static bool is_same_exit(const struct exit *a, const struct exit *b)
{
    if (a->block != b->block || a->has_released != b->has_released || a->results != b->results ||
        a->locks.count != b->locks.count)
        return false;
    for (size_t i = 0; i < a->locks.count; i++)
        if (!is_same_use(&a->locks.items[i], &b->locks.items[i]))
            return false;
    return true;
}

static void on_return(void *context, struct path *path, const struct ir_block *block,
                      struct value result)
{
    struct visitor *visitor = context;
    struct exit exit = {(uint32_t)(block - visitor->body->blocks),
                        block->exit_pos.line ? block->exit_pos : visitor->body->end,
                        .has_released = path_mark(path, 0, HAS_RELEASED)};
    lock_use_vec changes = {0};
    uint32_t count;

    if (path_frame(path)->depth)
        return;
    exit.results = classify_result(path, result);
    for (const struct held_lock *held = path_locks(path, &count); count--; held++) {
        VEC_PUSH_IN(visitor->task->arena, &changes, lock_use_of(visitor, held));
        VEC_LAST(&changes).paths = held->is_certain;
    }
    VEC_EACH (lock, &changes)
        if (lock->paths && !is_cancelled(&changes, lock))
            add_use(visitor, &exit.locks, *lock);
    VEC_EACH (known, &visitor->function->exits)
        if (is_same_exit(known, &exit))
            return;
    if (exit.locks.count)
        trace_exit(visitor, path, &exit);
    VEC_PUSH_IN(visitor->task->arena, &visitor->function->exits, exit);
}

struct checker lock_use_hooks(struct visitor *visitor)
{
    return (struct checker){visitor, .before_call = before_call, .after_call = after_call,
                            .on_return = on_return, .on_throw = on_return};
}

const struct summary *with_evident_locks(const struct visitor *visitor,
                                         const struct summary *summary)
{
    for (struct outcome *outcome = summary->outcomes;
         outcome < summary->outcomes + summary->outcome_count; outcome++) {
        lock_use_vec changes = {0};
        uint32_t kept = 0;

        for (uint32_t i = 0; i < outcome->lock_count; i++)
            VEC_PUSH_IN(visitor->task->arena, &changes,
                        lock_use_of(visitor, &(struct held_lock){
                                                 &outcome->locks[i].lock,
                                                 .is_release = outcome->locks[i].is_release}));
        for (uint32_t i = 0; i < outcome->lock_count; i++)
            if (outcome->locks[i].is_certain && !is_cancelled(&changes, &changes.items[i]))
                outcome->locks[kept++] = outcome->locks[i];
        outcome->lock_count = kept;
    }
    return summary;
}
