/* Runs a body's blocks in order, all waiting paths at a time.
 *
 * A loop's first round runs on the paths that enter it. What comes round is then widened into a few
 * states of its head, one for each combination of locks and marks, and the loop is run again from
 * those that grew. Paths that leave in any round go on. Past the budget, or after many rounds, a
 * head forgets all but its locks, which ends the loop within a round or two. */
#include "analyzers/interp/call.h"
#include "analyzers/interp/held.h"
#include "analyzers/interp/sites.h"
#include "ir/walk.h"

enum {
    LAST_ROUND_FOR_NEW_HEADS = 2,
    LAST_PRECISE_ROUND = 8,
};

struct loop {
    struct loop *outer;
    uint32_t rank, end; /* of its head and its last block */
    struct path_list heads, returning;
    unsigned round;
    value_id first_value; /* made after it was entered */
    size_t seen_escapes;
};

struct solver {
    struct interp *run;
    const struct ir_body *body;
    const struct shape *shape;
    struct path_list *waiting; /* by rank */
    struct loop *loop;         /* the innermost that is being run */
    struct path_list exits;
    uint32_t rank;
    /* At a branch that paths with different locks come to: those locks, joined. */
    const struct held_lock *locks;
    uint32_t lock_count;
};

void push_frame(struct interp *run, const struct ir_body *body, const struct ir_insn *call,
                bool is_stepped)
{
    struct map_entry *cached = map_entry(&run->shapes, (uintptr_t)body);
    if (!cached->value)
        cached->value = shape_of(body, &run->lasting);
    struct activation *activation = ARENA_NEW(&run->arena, struct activation);
    const struct frame *caller = call ? &run->active->frame : NULL;
    activation->frame = (struct frame){body,
                                       caller,
                                       call,
                                       caller ? caller->depth + 1 : 0,
                                       caller ? caller->level + !ir_is_wrapper(body) : 0,
                                       is_stepped};
    activation->shape = cached->value;
    activation->stamp = unique_stamp(run);
    run->active = activation;
}

static void begin_step(struct interp *run, const struct ir_insn *insn, struct ir_pos pos,
                       const struct path_list *paths)
{
    run->insn = insn;
    run->pos = pos;
    run->moment++;
    run->steps += paths->count;
    run->over_budget |= run->steps > run->request.max_steps;
}

static bool is_traced(const struct interp *run, const struct ir_block *block)
{
    const struct frame *frame = &run->active->frame;
    return (!frame->caller || frame->is_stepped) &&
           (block->exit != IR_JUMP || block->origin != IR_FROM_FLOW);
}

static void follow_edge(struct solver *solver, struct path *path, const struct ir_block *block,
                        uint32_t edge, value_id tested)
{
    const struct block_shape *next = &solver->shape->blocks[block->next[edge]];
    bool is_back = next->rank <= solver->rank;
    bool has_returned = block->exit == IR_MAY_THROW && !edge && !is_back;
    if (solver->run->has_hooks && !path->is_ended && !has_returned) {
        if (is_traced(solver->run, block)) {
            struct step *step = add_step(path, STEP_BRANCH, block->exit_pos);
            step->block = block;
            step->edge = edge;
        }
        struct value value = tested ? typed(tested, block->value->type) : (struct value){0};
        RUN_HOOKS(path, on_edge, path, block, edge, value, is_back);
    }
    struct path_list *waiting = &solver->waiting[next->rank];
    if (is_back) {
        for (struct loop *loop = solver->loop; loop && loop->rank >= next->rank; loop = loop->outer)
            waiting = &loop->returning;
    }
    if (next->is_join || is_back) {
        drop_dead_regs(path, next->first_step, next->live);
        arrive(waiting, path);
    } else {
        list_add(waiting, path);
    }
}

static void learn_context(struct path *path)
{
    struct number scratch;
    if (path->context_word &&
        !(path->interrupt_bits & ~range_of(path, path->context_word, &scratch)->zeros))
        path->is_outside_interrupts = true;
}

static void branch(struct solver *solver, struct path *path, const struct ir_block *block)
{
    value_id tested = eval(path, block->value);
    struct number scratch;
    const struct number *range = range_of(path, tested, &scratch);
    bool is_scalar = scalar_width(block->value->type);
    if (is_scalar && (!number_contains(range, 0) || number_is_constant(range, NULL))) {
        follow_edge(solver, path, block, number_contains(range, 0), tested);
        return;
    }
    struct path *other = path_copy(path);
    if (is_scalar) {
        assume_truth(path, tested, true);
        assume_truth(other, tested, false);
        learn_context(path);
        learn_context(other);
    }
    if (solver->lock_count) {
        forget_guarded_locks(path, tested, solver->locks, solver->lock_count);
        forget_guarded_locks(other, tested, solver->locks, solver->lock_count);
    }
    follow_edge(solver, path, block, 0, tested);
    follow_edge(solver, other, block, 1, tested);
}

static void dispatch(struct solver *solver, struct path *path, const struct ir_block *block)
{
    value_id tested = eval(path, block->value);
    unsigned width = scalar_width(block->value->type);
    bool is_signed = block->value->type->is_signed;
    struct number scratch;
    const struct number possible = *range_of(path, tested, &scratch);
    struct number rest = possible;
    for (uint32_t edge = 0; edge + 1 < block->next_count; edge++) {
        struct number matching = possible;
        if (width) {
            number_between(&matching, width,
                           bits_as_integer(block->cases[edge].low, width, is_signed),
                           bits_as_integer(block->cases[edge].high, width, is_signed));
            if (!number_overlaps(&matching, &possible))
                continue;
        }
        struct path *taken = path_copy(path);
        if (width) {
            assume_within(taken, tested, &matching);
            number_invert(&matching);
            number_meet(&rest, &matching);
        }
        solver->run->steps++;
        follow_edge(solver, taken, block, edge, tested);
    }
    assume_within(path, tested, &rest);
    follow_edge(solver, path, block, block->next_count - 1, tested);
}

static void leave(struct solver *solver, struct path *path, const struct ir_block *block)
{
    struct interp *run = solver->run;
    struct activation *callee = run->active;
    struct activation *caller =
        callee->frame.caller ? (struct activation *)callee->frame.caller : callee;
    value_id result = block->value ? eval(path, block->value) : 0;
    bool is_scalar = result && scalar_width(block->value->type);
    path->has_thrown = block->exit == IR_THROW;
    if (path->has_thrown && caller == callee)
        RUN_HOOKS(path, on_throw, path, block, (struct value){0});
    else
        RUN_HOOKS(path, on_return, path, block,
                  is_scalar ? typed(result, block->value->type) : (struct value){0});
    if (result && !is_scalar) {
        struct target copy = {.at = extent_at(run, local_address(run, caller, RESULT_LOCAL),
                                              block->value->type->size)};
        write_target(path, &copy, block->value->type, result);
        result = caller == callee ? 0 : copy.at.base;
    }
    drop_regs_from(path, slot_of(callee, 0));
    if (callee->has_objects)
        forget_locals(path, callee);
    settle_range(path, result);
    set_reg(path, slot_of(caller, RESULT_LOCAL), result);
    /* A body without branches gives no reason to join what was apart before it. */
    if (solver->body->reachable_count == 1 && caller != callee)
        list_add(&solver->exits, path);
    else
        arrive(&solver->exits, path);
}

static void unwind_if_thrown(struct solver *solver, struct path *path, const struct ir_block *block)
{
    bool is_dispatch = block->origin == IR_FROM_CATCH;
    bool throws = is_dispatch ? !solver->run->request.is_trusting : path->has_thrown;
    bool goes_on = !path->has_thrown || path->may_not_have_thrown;

    path->has_thrown = path->may_not_have_thrown = false;
    if (throws) {
        struct path *unwinding = goes_on ? path_copy(path) : path;

        unwinding->unwinds_by_guess |= is_dispatch;
        follow_edge(solver, unwinding, block, 1, 0);
    }
    if (goes_on) {
        path->unwinds_by_guess &= !is_dispatch;
        follow_edge(solver, path, block, 0, 0);
    }
}

static void take_exit(struct solver *solver, struct path *path, const struct ir_block *block)
{
    switch (block->exit) {
    case IR_BRANCH:
        branch(solver, path, block);
        break;
    case IR_SWITCH:
        dispatch(solver, path, block);
        break;
    case IR_RETURN:
        leave(solver, path, block);
        break;
    case IR_THROW:
        if (path->unwinds_by_guess)
            path_release(path);
        else
            leave(solver, path, block);
        break;
    case IR_MAY_THROW:
        unwind_if_thrown(solver, path, block);
        break;
    default:
        for (uint32_t edge = 1; edge < block->next_count; edge++)
            follow_edge(solver, path_copy(path), block, edge, 0);
        if (block->next_count)
            follow_edge(solver, path, block, 0, 0);
        else
            path_release(path);
    }
}

static void compare_locks(struct solver *solver, const struct path_list *paths)
{
    bool differ = false;
    solver->locks = paths->first->locks;
    solver->lock_count = paths->first->lock_count;
    for (const struct path *path = paths->first->next; path; path = path->next)
        differ |= join_lock_lists(solver->run, &solver->locks, &solver->lock_count, path->locks,
                                  path->lock_count);
    if (!differ)
        solver->lock_count = 0;
}

static void run_block(struct solver *solver, struct path_list paths)
{
    struct interp *run = solver->run;
    uint32_t index = solver->shape->order[solver->rank];
    const struct ir_block *block = &solver->body->blocks[index];
    const struct block_shape *shape = &solver->shape->blocks[index];
    uint32_t call_index = shape->first_call;
    if (run->sites && !run->active->frame.caller)
        for (const struct path *path = paths.first; path; path = path->next)
            note_stretch(path, solver->shape->call_count + index);
    bound_paths(run, &paths);
    for (uint32_t i = 0; i < block->insn_count && paths.first; i++) {
        const struct ir_insn *insn = &block->insns[i];
        begin_step(run, insn, insn->pos, &paths);
        if (insn->kind == IR_CALL)
            run_call(run, insn, call_index++, &paths);
        struct path_list before = paths;
        paths = (struct path_list){0};
        for (struct path *path; (path = list_take(&before));) {
            if (insn->kind == IR_CALL) {
                drop_dead_regs(path, shape->first_step + i + 1, UINT64_MAX);
            } else {
                RUN_HOOKS(path, before_insn, path, insn);
                execute(path, insn);
            }
            trim_path(path, shape->first_step + i + 1);
            list_add(&paths, path);
        }
        bound_paths(run, &paths);
    }
    begin_step(run, NULL, block->exit_pos, &paths);
    if (block->exit == IR_BRANCH && paths.first)
        compare_locks(solver, &paths);
    while (paths.first)
        take_exit(solver, list_take(&paths), block);
}

static struct path *head_for(const struct loop *loop, uint64_t key)
{
    struct path *head = loop->heads.first;
    while (head && head->looks.key != key)
        head = head->next;
    return head;
}

static void add_head(struct loop *loop, struct path *path, bool needs_run)
{
    path->head = ++path->run->serial;
    path->needs_run = needs_run;
    path->was_reached = false;
    list_add(&loop->heads, path);
}

static void enter_loop(struct solver *solver, uint32_t end)
{
    struct interp *run = solver->run;
    struct loop *loop = ARENA_NEW(&run->arena, struct loop);
    *loop = (struct loop){.outer = solver->loop, .rank = solver->rank, .end = end};
    solver->loop = loop;
    for (struct path *path = solver->waiting[solver->rank].first; path; path = path->next) {
        if (run->over_budget)
            forget_everything(path);
        path->looks.key = path_key(path);
        struct path *head = head_for(loop, path->looks.key);
        if (head) {
            path_merge(head, path_copy(path));
            head->needs_run = true;
        } else {
            add_head(loop, path_copy(path), false);
        }
    }
    loop->first_value = (value_id)run->nodes.count;
    loop->seen_escapes = run->escapes.count;
}

/* An object that escaped late in a round may be changed early in the next. */
static bool older_object_escaped(const struct interp *run, struct loop *loop)
{
    bool found = false;
    for (; loop->seen_escapes < run->escapes.count; loop->seen_escapes++)
        found |= run->escapes.items[loop->seen_escapes] < loop->first_value;
    return found;
}

static void absorb(struct interp *run, struct loop *loop, struct path *path)
{
    path->looks.key = path_key(path);
    struct path *head = head_for(loop, path->looks.key);
    bool has_room = loop->round <= LAST_ROUND_FOR_NEW_HEADS && !run->over_budget &&
                    loop->heads.count < run->request.max_paths;
    if (!head && (has_room || !loop->heads.first)) {
        add_head(loop, path, true);
        head = path;
    } else {
        for (struct path *other = loop->heads.first; !head && other; other = other->next)
            head = locks_look_alike(other, path) ? other : NULL;
        head = head ? head : loop->heads.first;
        head->needs_run |= path_widen(head, path, loop->round);
    }
    head->was_reached = true;
}

/* True if the loop has to be run again, with the paths that now wait at its head. */
static bool repeat_loop(struct solver *solver)
{
    struct interp *run = solver->run;
    struct loop *loop = solver->loop;
    loop->round++;
    while (loop->returning.first)
        absorb(run, loop, list_take(&loop->returning));
    bool all_need_run = older_object_escaped(run, loop);
    for (struct path *head = loop->heads.first; head; head = head->next) {
        if (!head->was_reached || !(head->needs_run || all_need_run))
            continue;
        if (run->over_budget || loop->round > LAST_PRECISE_ROUND)
            forget_everything(head);
        head->needs_run = false;
        head->memory_stamp = unique_stamp(run);
        list_add(&solver->waiting[loop->rank], path_copy(head));
    }
    return solver->waiting[loop->rank].first;
}

void run_body(struct interp *run, struct path_list *paths)
{
    const struct ir_body *body = run->active->frame.body;
    struct solver solver = {.run = run, .body = body, .shape = run->active->shape};
    solver.waiting = ARENA_ARRAY(&run->arena, struct path_list, body->reachable_count);
    solver.waiting[0] = *paths;
    while (solver.rank < body->reachable_count) {
        const struct block_shape *block = &solver.shape->blocks[solver.shape->order[solver.rank]];
        if (block->is_loop_head && (!solver.loop || solver.loop->rank != solver.rank))
            enter_loop(&solver, block->loop_end);
        struct path_list arrived = solver.waiting[solver.rank];
        solver.waiting[solver.rank] = (struct path_list){0};
        if (arrived.first)
            run_block(&solver, arrived);

        while (solver.loop && solver.loop->end == solver.rank && !repeat_loop(&solver)) {
            list_release(&solver.loop->heads);
            solver.loop = solver.loop->outer;
        }
        bool repeats = solver.loop && solver.loop->end == solver.rank;
        solver.rank = repeats ? solver.loop->rank : solver.rank + 1;
    }
    *paths = solver.exits;
}
