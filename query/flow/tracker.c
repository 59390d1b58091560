#include "query/flow/tracker.h"

#include "base/hash.h"
#include "base/languages.h"
#include "ir/walk.h"

enum {
    MAX_TASKS = 200000,
    MAX_STACK_DEPTH = 8, /* callers between a record on the stack and its use */
};

bool is_header_inline(const struct placed_body *body)
{
    return body->ir->is_inline && !is_source_file(body->file->path);
}

struct trail *note_step(struct tracker *tracker, const struct task *task, enum value_step_kind kind,
                        struct ir_pos pos, const char *detail)
{
    const struct placed_body *body = task->frame->body;
    struct arena *arena = &tracker->query->arena;

    if (kind <= VALUE_RETURN && !task->frame->is_root && is_header_inline(body))
        return task->trail;
    uint64_t key = hash_number(hash_number((uint64_t)body->file->id, pos.line), kind);
    struct map_entry *entry =
        map_entry(&tracker->trails, detail && kind != VALUE_TEST ? hash_string(key, detail) : key);

    if (!entry->value) {
        struct trail *trail = entry->value = ARENA_NEW(arena, struct trail);

        trail->step =
            (struct value_step){kind, {body->file, pos.line, pos.column}, body->symbol, detail};
        trail->parent = task->trail;
        VEC_PUSH_IN(arena, &task->trail->children, trail);
    }
    return entry->value;
}

struct trail *note_passage(struct tracker *tracker, const struct task *task,
                           enum value_step_kind kind, struct ir_pos pos, const char *detail)
{
    size_t before = task->trail->children.count;
    struct trail *trail = note_step(tracker, task, kind, pos, detail);

    trail->is_passage |= task->trail->children.count > before;
    return trail;
}

static const char *use_as_right_operand(enum ir_expr_kind kind)
{
    if (kind == IR_INDEX || kind == IR_POINTER_ADD)
        return "index";
    if (kind == IR_SHL || kind == IR_SHR)
        return "shift";
    return kind == IR_DIV || kind == IR_MOD ? "divisor" : NULL;
}

void note_operators(struct tracker *tracker, const struct task *task, const struct ir_expr *expr,
                    struct ir_pos pos)
{
    const struct ir_body *body = task_body(task);

    if (!expr)
        return;
    const char *use = tracker->question->is_backwards ? NULL : use_as_right_operand(expr->kind);

    pos = expr->pos.line ? expr->pos : pos;
    if (use && spot_feeds(body, task->spot, expr->right))
        note_step(tracker, task, VALUE_USE, pos, use);
    if ((expr->kind == IR_NOT || (expr->kind >= IR_EQ && expr->kind <= IR_GE)) &&
        (spot_feeds(body, task->spot, expr->left) || spot_feeds(body, task->spot, expr->right)))
        note_step(tracker, task, VALUE_TEST, pos, expr->kind >= IR_LT ? "bound" : NULL);
    note_operators(tracker, task, expr->left, pos);
    note_operators(tracker, task, expr->right, pos);
}

const char *spot_name(struct tracker *tracker, const struct task *task, struct spot spot)
{
    const struct symbol *symbol = query_symbol(tracker->query, spot.symbol);

    if (symbol || spot.local < 0)
        return symbol ? symbol->label : "memory";
    const struct ir_local *local = &task_body(task)->locals[spot.local];

    if (!local->name || local->from_macro)
        return NULL;
    return spot.is_indirect ? arena_printf(&tracker->query->arena, "*%s", local->name)
                            : local->name;
}

static bool is_new(struct tracker *tracker, const struct task *task)
{
    uint64_t hash = hash_bytes((uintptr_t)task->frame, &task->at, sizeof task->at);

    return map_add(&tracker->seen, spot_hash(hash, task->spot));
}

static void push(struct tracker *tracker, struct task task)
{
    if (is_new(tracker, &task))
        VEC_PUSH_IN(&tracker->query->arena, &tracker->tasks, task);
}

/* Forwards a frame starts at the entry. Backwards it starts at each return; for a shared spot,
 * whose writes need not lead to one, at the end of each block. */
static void start_frame(struct tracker *tracker, struct frame *frame, struct trail *trail)
{
    const struct ir_body *body = frame->body->ir;

    if (!tracker->question->is_backwards) {
        push(tracker, (struct task){frame, frame->entry, {0, 0}, trail});
        return;
    }
    for (uint32_t i = 0; i < body->reachable_count; i++)
        if (body->blocks[i].exit == IR_RETURN || frame->entry.local == SPOT_SHARED)
            push(tracker,
                 (struct task){frame, frame->entry, {i, body->blocks[i].insn_count + 1}, trail});
}

/* NULL if the chain cannot go there. */
static struct frame *frame_for(struct tracker *tracker, struct frame wanted, bool *is_first)
{
    if (!chain_enter_file(&tracker->chains, &wanted.chain, wanted.body->file->id))
        return NULL;
    uint64_t hash =
        hash_number((uintptr_t)wanted.body + wanted.is_root, (uintptr_t)wanted.chain.receiver);
    struct map_entry *entry = map_entry(&tracker->frames, spot_hash(hash, wanted.entry));

    *is_first = !entry->value;
    if (*is_first)
        entry->value = arena_copy(&tracker->query->arena, &wanted, sizeof wanted);
    return entry->value;
}

void start_root(struct tracker *tracker, const struct placed_body *body, struct task from,
                unsigned members)
{
    bool is_first;
    struct frame *frame = frame_for(
        tracker, (struct frame){body, from.spot, from.frame->chain, members, true}, &is_first);

    if (frame && is_first && tracker->question->is_backwards && from.spot.local >= 0)
        push(tracker, (struct task){frame, from.spot, {0, 0}, from.trail});
    else if (frame && is_first)
        start_frame(tracker, frame, from.trail);
}

void start_shared(struct tracker *tracker, struct task from, unsigned members)
{
    const struct symbol *symbol = query_symbol(tracker->query, from.spot.symbol);
    uint64_t key = spot_hash((uintptr_t)from.frame->chain.receiver, from.spot);

    if (!symbol || !map_add(&tracker->seen, key))
        return;
    const placed_body_vec bodies = bodies_touching(&tracker->bodies, symbol);

    VEC_EACH (body, &bodies)
        start_root(tracker, *body, from, members);
}

struct caller {
    const struct placed_body *body;
    struct point at;
};

typedef VEC(struct caller) caller_vec;

static bool is_call_at(const struct ir_insn *insn, const struct call_edge *edge)
{
    return insn->kind == IR_CALL && insn->pos.line == edge->site.line &&
           insn->pos.column == edge->site.column &&
           edge->kind == (ir_callee(insn->call) ? EDGE_DIRECT : EDGE_POINTER);
}

static const struct symbol *named_callee(struct tracker *tracker, const struct ir_call *call)
{
    const struct ir_global *named = ir_callee(call);
    const struct symbol *symbol = named ? query_symbol(tracker->query, named->symbol) : NULL;

    return symbol ? implementation_of(tracker->query, symbol) : NULL;
}

static const caller_vec *callers_of(struct tracker *tracker, const struct symbol *function)
{
    struct arena *arena = &tracker->query->arena;
    caller_vec *callers = map_get(&tracker->callers, (uint64_t)function->id);

    if (callers)
        return callers;
    const call_edge_vec edges = call_edges(tracker->query, function, UPWARDS);

    callers = ARENA_NEW(arena, caller_vec);
    map_put(&tracker->callers, (uint64_t)function->id, callers);
    VEC_EACH (edge, &edges) {
        const placed_body_vec bodies = bodies_of(&tracker->bodies, edge->function);

        VEC_EACH (body, &bodies)
            EACH_INSN (insn, (*body)->ir)
                if (is_call_at(insn, edge) &&
                    (edge->kind != EDGE_DIRECT || named_callee(tracker, insn->call) == function))
                    VEC_PUSH_IN(arena, callers,
                                (struct caller){*body,
                                                {(uint32_t)(insn_block - (*body)->ir->blocks),
                                                 (uint32_t)(insn - insn_block->insns)}});
    }
    return callers;
}

/* Whether some caller passes the address of a variable of its own. */
static bool points_to_stack(struct tracker *tracker, const struct placed_body *body,
                            uint32_t parameter, int depth)
{
    uint64_t key = hash_number((uintptr_t)body, parameter);

    if (depth == MAX_STACK_DEPTH || !map_add(&tracker->on_stack, key))
        return map_get(&tracker->on_stack, key);
    const caller_vec *callers = callers_of(tracker, body->symbol);

    VEC_EACH (caller, callers) {
        const struct ir_body *ir = caller->body->ir;
        const struct ir_call *call = ir->blocks[caller->at.block].insns[caller->at.index].call;

        if (parameter >= call->arg_count)
            continue;
        const struct spot spot = spot_behind(ir, call->args[parameter]);

        if (spot.local >= 0 &&
            (!spot.is_indirect ||
             ((uint32_t)spot.local < ir->param_count &&
              points_to_stack(tracker, caller->body, (uint32_t)spot.local, depth + 1)))) {
            map_put(&tracker->on_stack, key, tracker);
            return true;
        }
    }
    return false;
}

/* An object is followed through the callers where they can tell more than its member does. */
static bool is_own(struct tracker *tracker, const struct task *task)
{
    const struct placed_body *body = task->frame->body;
    const struct spot *spot = &task->spot;

    if (spot->local < 0 || !spot->is_indirect)
        return spot->local >= 0;
    return (uint32_t)spot->local < body->ir->param_count &&
           (!spot->symbol || (!task->frame->is_root && is_header_inline(body)) ||
            points_to_stack(tracker, body, (uint32_t)spot->local, 0));
}

void track_further(struct tracker *tracker, struct task task, struct ir_pos pos)
{
    const struct symbol *symbol = query_symbol(tracker->query, task.spot.symbol);
    const struct spot shared = {SPOT_SHARED, .is_changed = task.spot.is_changed,
                                .is_on_stack_too = tracker->question->is_backwards,
                                .size = task.spot.size, .symbol = task.spot.symbol};

    if (is_own(tracker, &task)) {
        push(tracker, task);
    } else if (!symbol) {
        note_step(tracker, &task, VALUE_LOST, pos, "in memory that has no name");
    } else if (task.frame->members < tracker->question->member_limit) {
        task.spot = shared;
        map_add(&tracker->seen, (uint64_t)symbol->id);
        VEC_PUSH_IN(&tracker->query->arena, &tracker->shared, task);
    } else if (symbol != tracker->question->symbol &&
               !map_find(&tracker->seen, (uint64_t)symbol->id)) {
        note_step(tracker, &task, VALUE_LOST, pos,
                  arena_printf(&tracker->query->arena, "%s is beyond --depth", symbol->label));
    }
}

const struct api_function *task_api(struct tracker *tracker, const struct task *task)
{
    const struct flow_question *question = tracker->question;
    const struct ir_call *call = task_insn(task)->call;
    bool is_kernel = is_kernel_tree(question->drivers, task->frame->body->file->tree);
    const struct api_function *api =
        model_call(question->model, is_kernel ? WORLD_KERNEL : WORLD_USER, call);

    /* Kernel code also comes as a plain folder. */
    return api || is_kernel ? api : model_call(question->model, WORLD_KERNEL, call);
}

bool task_callees(struct tracker *tracker, const struct task *task, placed_body_vec *callees)
{
    const struct ir_insn *insn = task_insn(task);
    const struct api_function *api = task_api(tracker, task);
    const struct symbol *caller = task->frame->body->symbol;
    struct arena *arena = &tracker->query->arena;

    *callees = (placed_body_vec){0};
    if (ir_callee(insn->call)) {
        if (!api || !api->replaces_body)
            *callees = bodies_of(&tracker->bodies, named_callee(tracker, insn->call));
        return callees->count;
    }
    struct map_entry *entry = map_entry(&tracker->callees, (uint64_t)caller->id);

    if (!entry->value) {
        const call_edge_vec edges = call_edges(tracker->query, caller, DOWNWARDS);

        entry->value = arena_copy(arena, &edges, sizeof edges);
    }
    VEC_EACH (edge, (const call_edge_vec *)entry->value) {
        struct chain chain = task->frame->chain;

        if (!is_call_at(insn, edge) || !edge->function)
            continue;
        if (!chain_enter(&tracker->chains, &chain, edge->function)) {
            caller = NULL; /* it has targets, if none for this chain */
            continue;
        }
        const placed_body_vec bodies = bodies_of(&tracker->bodies, edge->function);

        VEC_EACH (body, &bodies)
            VEC_PUSH_IN(arena, callees, *body);
    }
    return callees->count || !caller;
}

const char *callee_name(const struct ir_call *call)
{
    if (call->written_as)
        return call->written_as;
    return ir_callee(call) ? ir_callee(call)->name : "?";
}

void enter_callee(struct tracker *tracker, const struct task *call,
                  const struct placed_body *callee, struct spot entry)
{
    bool is_first;
    struct frame *frame =
        frame_for(tracker, (struct frame){callee, entry, call->frame->chain, call->frame->members},
                  &is_first);

    if (!frame)
        return;
    VEC_PUSH_IN(&tracker->query->arena, &frame->calls, *call);
    if (is_first)
        start_frame(tracker, frame, call->trail);
    VEC_EACH (exit, &frame->exits)
        tracker->resume(tracker, call, exit);
}

static void exit_to_all_callers(struct tracker *tracker, const struct task *exit)
{
    const struct frame *frame = exit->frame;
    const caller_vec *callers = callers_of(tracker, frame->body->symbol);

    if (!callers->count)
        note_step(tracker, exit, VALUE_LOST, frame->body->ir->pos, "no indexed code calls it");
    VEC_EACH (caller, callers) {
        bool is_first;
        struct frame *above = frame_for(
            tracker,
            (struct frame){caller->body, {SPOT_RESULT}, frame->chain, frame->members, true},
            &is_first);

        if (above)
            tracker->resume(tracker, &(struct task){above, exit->spot, caller->at, exit->trail},
                            exit);
    }
}

void exit_frame(struct tracker *tracker, const struct task *exit)
{
    struct frame *frame = exit->frame;

    if (!map_add(&tracker->seen, spot_hash((uintptr_t)frame, exit->spot)))
        return;
    VEC_PUSH_IN(&tracker->query->arena, &frame->exits, *exit);
    if (frame->is_root)
        exit_to_all_callers(tracker, exit);
    VEC_EACH (call, &frame->calls)
        tracker->resume(tracker, call, exit);
}

static void note_exit(struct tracker *tracker, const struct task *task)
{
    const struct ir_block *block = &task_body(task)->blocks[task->at.block];

    note_operators(tracker, task, block->value, block->exit_pos);
    if (block->exit != IR_RETURN && spot_feeds(task_body(task), task->spot, block->value))
        note_step(tracker, task, VALUE_TEST, block->exit_pos, NULL);
}

static void run_forwards(struct tracker *tracker, struct task task)
{
    const struct ir_block *block = &task_body(&task)->blocks[task.at.block];

    for (; task.at.index < block->insn_count; task.at.index++)
        if (!tracker->step_over(tracker, &task, task_insn(&task)))
            return;
    note_exit(tracker, &task);
    if (block->exit == IR_RETURN)
        tracker->leave(tracker, &task);
    for (uint32_t i = 0; i < block->next_count; i++)
        push(tracker, (struct task){task.frame, task.spot, {block->next[i], 0}, task.trail});
}

/* An index past the count lies beyond the exit. */
static void run_backwards(struct tracker *tracker, struct task task)
{
    const struct ir_body *body = task_body(&task);
    const struct ir_block *block = &body->blocks[task.at.block];

    if (task.at.index > block->insn_count) {
        task.at.index = block->insn_count;
        if (task.spot.local == SPOT_RESULT) {
            tracker->leave(tracker, &task);
            return;
        }
        if (task.spot.local != SPOT_SHARED)
            note_exit(tracker, &task);
    }
    while (task.at.index) {
        task.at.index--;
        if (!tracker->step_over(tracker, &task, task_insn(&task)))
            return;
    }
    if (task.spot.local == SPOT_SHARED)
        return;
    if (!task.at.block)
        tracker->leave(tracker, &task);
    for (uint32_t i = 0; i < body->reachable_count; i++)
        for (uint32_t n = 0; n < body->blocks[i].next_count; n++)
            if (body->blocks[i].next[n] == task.at.block)
                push(tracker,
                     (struct task){
                         task.frame, task.spot, {i, body->blocks[i].insn_count + 1}, task.trail});
}

/* A shared member waits until the ways through fewer of them are done, so that a step stands below
 * the most direct way to it. */
static bool has_task(struct tracker *tracker, size_t next, size_t *next_shared)
{
    while (next == tracker->tasks.count && *next_shared < tracker->shared.count) {
        const struct task from = tracker->shared.items[(*next_shared)++];

        start_shared(tracker, from, from.frame->members + 1);
    }
    return next < tracker->tasks.count;
}

void run_tasks(struct tracker *tracker)
{
    for (size_t next = 0, next_shared = 0; has_task(tracker, next, &next_shared); next++) {
        const struct task task = tracker->tasks.items[next];

        if (next >= MAX_TASKS)
            note_step(tracker, &task, VALUE_LOST, task_body(&task)->pos, "too many steps");
        else if (tracker->question->is_backwards)
            run_backwards(tracker, task);
        else
            run_forwards(tracker, task);
    }
}
