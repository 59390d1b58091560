/* Hooks that end the paths on which an acquisition and its release do not pair up only because the
 * interpreter has lost what ties them:
 *
 *     if (!cq->lockless) lock(...);   ...   if (!cq->lockless) unlock(...);
 *     lock_both_cqs(qp);              ...   unlock_both_cqs(qp);
 *
 * They also end a path on which a lock that cannot fail has failed, or on which a held lock is
 * freed. Ending a real path by mistake costs a finding, and never gives a false one. */
#include "analyzers/solve/visit.h"
#include "base/hash.h"
#include "ir/walk.h"

enum {
    MOST_GUARDS = 8,
    SLOT_DEPTH = MOST_GUARDS, /* during a call of a balanced inline: lock_depth() before it */
};

/* The order of operands does not count. */
static void hash_node(void *context, const struct ir_expr *expr)
{
    uint64_t detail = 0;

    if (expr->kind == IR_CAST)
        return;
    if (expr->kind == IR_LOCAL)
        detail = expr->local;
    else if (expr->kind == IR_MEMBER)
        detail = (uint64_t)expr->field->symbol;
    else if (expr->kind == IR_GLOBAL)
        detail = (uint64_t)expr->global->symbol;
    else if (expr->kind == IR_CONST)
        detail = expr->constant.value;
    *(uint64_t *)context += hash_number(expr->kind, detail);
}

/* The same for the same test, however it is negated; `*edge` becomes 0 if that test holds. */
static uint64_t form_of(const struct ir_expr *test, uint32_t *edge)
{
    uint64_t form = 0;

    for (test = ir_strip_casts(test); test->kind == IR_NOT; test = ir_strip_casts(test->left))
        *edge ^= 1;
    if (test->kind == IR_LOCAL)
        return 0; /* the interpreter keeps track of it */
    if (test->kind != IR_EQ && test->kind != IR_NE) {
        ir_walk_expr(test, hash_node, &form);
        return form;
    }
    *edge ^= test->kind == IR_EQ;
    ir_walk_expr(test->left, hash_node, &form);
    if (test->right->kind != IR_CONST || test->right->constant.value)
        ir_walk_expr(test->right, hash_node, &form);
    return form;
}

static bool is_acquisition(const struct reading *reading, const struct call_record *call)
{
    return lock_wrapper_of(reading, call) ||
           (call->api && call->api->locks.count && call->api->locks.items[0].action == API_ACQUIRE);
}

/* A test that only leaves early is often made again under the lock, and may then differ. */
static bool is_early_exit(const struct ir_block *other, uint32_t ways_in)
{
    return ways_in == 1 &&
           (other->exit == IR_RETURN || (other->exit == IR_JUMP && other->origin != IR_FROM_FLOW));
}

void find_lock_guards(const struct visitor *visitor)
{
    struct function_record *function = visitor->function;
    const struct ir_body *body = visitor->body;
    uint32_t *ways_in = xcalloc(body->block_count + 1, sizeof *ways_in);
    int *balance = xcalloc(body->block_count + 1, sizeof *balance);

    VEC_EACH (call, &function->calls) {
        if (is_acquisition(visitor->reading, call))
            balance[call->block]++;
        else if (call->api && call->api->locks.count &&
                 call->api->locks.items[0].action == API_RELEASE && balance[call->block])
            balance[call->block]--;
    }
    for (uint32_t i = 0; i < body->reachable_count; i++)
        for (uint32_t j = 0; j < body->blocks[i].next_count; j++)
            ways_in[body->blocks[i].next[j]]++;
    for (uint32_t i = 0; i < body->reachable_count; i++) {
        const struct ir_block *block = &body->blocks[i];

        for (uint32_t j = 0; j < 2 && block->exit == IR_BRANCH && block->origin != IR_FROM_LOOP;
             j++) {
            uint32_t inside = block->next[j], other = block->next[!j], edge = 0;
            uint64_t form = form_of(block->value, &edge);

            if (form && balance[inside] && ways_in[inside] == 1 &&
                function->guards.count < MOST_GUARDS &&
                !is_early_exit(&body->blocks[other], ways_in[other]))
                VEC_PUSH_IN(visitor->task->arena, &function->guards, form);
        }
    }
    free(ways_in);
    free(balance);
}

/* A mark remembers how each test that guards an acquisition came out, until a loop goes round. */
static void on_edge(void *context, struct path *path, const struct ir_block *block, uint32_t edge,
                    struct value tested, bool is_back)
{
    const struct frame *frame = path_frame(path);
    const struct function_record *function = ((const struct visitor *)context)->function;
    uint32_t target = block->next[edge];

    (void)tested;
    if (frame->depth || !function->guards.count)
        return;
    uint64_t form = block->exit == IR_BRANCH ? form_of(block->value, &edge) : 0;

    for (uint32_t slot = 0; slot < function->guards.count; slot++) {
        if (is_back) {
            if (path_mark(path, 0, slot) >> 1 > target)
                path_set_mark(path, 0, slot, 0);
        } else if (function->guards.items[slot] == form) {
            uint64_t earlier = path_mark(path, 0, slot);
            uint64_t here = (uint64_t)(block - frame->body->blocks) + 1;

            if (!earlier)
                path_set_mark(path, 0, slot, here << 1 | edge);
            else if ((earlier & 1) != edge)
                path_end(path);
            return;
        }
    }
}

static uint64_t merge_outcomes(void *context, uint32_t slot, uint64_t a, uint64_t b)
{
    (void)context;
    if (slot == SLOT_DEPTH)
        return 0;
    if (!a || !b || (a & 1) != (b & 1))
        return 0;
    return a < b ? a : b;
}

bool is_vague_wrapper(const struct reading *reading, const struct call_record *call,
                      bool is_release)
{
    const struct function_record *function = lock_wrapper_of(reading, call);

    if (!function)
        return false;
    VEC_EACH (exit, &function->exits)
        if (exit->locks.count && VEC_LAST(&exit->locks).is_release == is_release)
            VEC_EACH (other, &function->exits)
                if ((other->results & exit->results) &&
                    (other->locks.count != exit->locks.count ||
                     VEC_LAST(&other->locks).site != VEC_LAST(&exit->locks).site))
                    return true;
    return false;
}

static bool have_same_arguments(const struct call_record *a, const struct call_record *b)
{
    return a->first_arg && a->first_arg == b->first_arg;
}

static bool may_release(const struct function_record *wrapper,
                        const struct call_record *acquisition)
{
    VEC_EACH (exit, &wrapper->exits)
        VEC_EACH (lock, &exit->locks)
            if (lock->is_release && find_class(&acquisition->taken, lock->class))
                return true;
    return false;
}

/* After a vague release, nothing is left of the vague acquisition that it belongs to, and nothing
 * was released in excess. */
static bool is_mismatched(const struct reading *reading, const struct path *path,
                          const struct call_record *release)
{
    const struct call_record *calls = release->caller->calls.items, *partner = NULL;
    uint32_t count;

    VEC_EACH (call, &release->caller->calls)
        if (call < release && is_vague_wrapper(reading, call, false) &&
            (!partner || have_same_arguments(call, release) ||
             !have_same_arguments(partner, release)))
            partner = call;
    for (const struct held_lock *held = path_locks(path, &count); count--; held++) {
        const struct call_record *from = &calls[held->lock->call_index];

        if (partner ? from == (held->is_release ? release : partner)
                    : !held->is_release && may_release(lock_wrapper_of(reading, release), from))
            return true;
    }
    return false;
}

static bool frees_a_held_lock(const struct reading *reading, const struct path *path,
                              const struct call_event *event)
{
    uint32_t count;

    for (const struct held_lock *held = path_locks(path, &count); count--; held++)
        if (held->address.id && event->call->arg_count &&
            value_root(path, held->address).id == value_root(path, event->args[0]).id &&
            event->callee && name_matches(event->callee->name, &reading->tables.lock_destroyers))
            return true;
    return false;
}

static bool always_acquires(const struct api_function *api)
{
    return api && api->locks.count && VEC_LAST(&api->locks).action == API_ACQUIRE &&
           VEC_LAST(&api->locks).when == API_ALWAYS && !lock_kind_nests(VEC_LAST(&api->locks).kind);
}

static void assume_only_failure(const struct assumption *assumption, struct path *path,
                                struct value result)
{
    enum answer has_succeeded = path_is_zero(path, result);

    if (has_succeeded == ANSWER_YES)
        return;
    if (has_succeeded == ANSWER_MAYBE)
        path_assume_range(path_fork(path), result, 0, 0);
    path_assume_range(path, result, assumption->fails_with, assumption->fails_with);
}

/* Never 0, so that it can be a mark. */
static uint64_t lock_depth(const struct path *path)
{
    uint64_t depth = UINT16_MAX;
    uint32_t count;

    for (const struct held_lock *held = path_locks(path, &count); count--; held++)
        depth = held->is_release ? depth - 1 : depth + 1;
    return depth;
}

/* Pairs are matched only in the run's own body, so an inline is held to what its own run found. */
static enum call_action before_call(void *context, struct path *path,
                                    const struct call_event *event)
{
    const struct visitor *visitor = context;
    const struct call_record *call =
        path_frame(path)->depth || event->api ? NULL : visited_call(visitor, path, event->insn);

    if (call && is_balanced_inline(visitor->reading, call))
        path_set_mark(path, 0, SLOT_DEPTH, lock_depth(path));
    return CALL_DEFAULT;
}

static void after_call(void *context, struct path *path, const struct call_event *event)
{
    const struct visitor *visitor = context;
    const struct reading *reading = visitor->reading;

    if (always_acquires(event->api) && event->result.is_signed) {
        path_assume_range(path, event->result, 0, 0);
        return;
    }
    const struct assumption *assumption =
        event->callee ? assumption_for_call(&reading->tables, event->callee->name) : NULL;

    if (assumption && assumption->fails_with) {
        assume_only_failure(assumption, path, event->result);
        return;
    }
    if (path_frame(path)->depth)
        return;
    const struct call_record *call = visited_call(visitor, path, event->insn);
    uint64_t depth = path_mark(path, 0, SLOT_DEPTH);

    path_set_mark(path, 0, SLOT_DEPTH, 0);
    if ((depth && depth != lock_depth(path)) ||
        (is_vague_wrapper(reading, call, true) && is_mismatched(reading, path, call)) ||
        (reading->tables.lock_destroyers.count && frees_a_held_lock(reading, path, event)))
        path_end(path);
}

struct checker pairing_hooks(struct visitor *visitor)
{
    return (struct checker){visitor, .before_call = before_call, .after_call = after_call,
                            .on_edge = on_edge, .merge = merge_outcomes};
}
