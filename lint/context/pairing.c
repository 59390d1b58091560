#include "lint/context/pairing.h"

#include <string.h>

#include "base/hash.h"
#include "ir/walk.h"
#include "lint/context/call_set.h"

enum guarded {
    GUARDS_NOTHING,
    GUARDS_ACQUISITION,
    GUARDS_RELEASE,
};

static enum guarded first_lock_action(const struct lock_survey *survey,
                                      const struct ir_block *block)
{
    for (uint32_t i = 0; i < block->insn_count; i++) {
        const struct site *site =
            block->insns[i].kind == IR_CALL ? site_of_call(survey, &block->insns[i]) : NULL;

        if (!site || !site->api || !site->api->locks.count)
            continue;
        enum api_lock_action action = site->api->locks.items[0].action;

        if (action == API_ACQUIRE || action == API_RELEASE)
            return action == API_ACQUIRE ? GUARDS_ACQUISITION : GUARDS_RELEASE;
    }
    return GUARDS_NOTHING;
}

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

/* A mark remembers, by the form of the condition, whether the guarded acquisition was made. */
static void on_edge(void *context, struct path *path, const struct ir_block *block, uint32_t edge,
                    struct value tested, bool is_back)
{
    const struct ir_body *body = path_frame(path)->body;
    uint64_t form = (uintptr_t)body;

    (void)tested;
    (void)is_back;
    if (block->exit != IR_BRANCH || block->origin == IR_FROM_LOOP)
        return;
    /* The guarded block is the one that leads on to the other. */
    uint32_t inside = block->next[0] < block->next[1] ? 0 : 1;
    const struct ir_block *guarded = &body->blocks[block->next[inside]];
    enum guarded action = first_lock_action(context, guarded);

    if (action == GUARDS_NOTHING || (guarded->exit == IR_JUMP && guarded->origin != IR_FROM_FLOW) ||
        guarded->exit == IR_RETURN)
        return;
    ir_walk_expr(block->value, hash_node, &form);
    uint32_t slot = (uint32_t)(hash_number(form, inside) % MARK_SOFT);
    uint64_t earlier = path_mark(path, 0, slot);

    if (action == GUARDS_RELEASE && earlier && earlier != edge + 1)
        path_end(path);
    else
        path_set_mark(path, 0, slot, action == GUARDS_ACQUISITION ? edge + 1 : 0);
}

/* Its exits differ in their locks, and its result does not say which was taken. */
static bool is_vague_wrapper(const struct lock_survey *survey, const struct site *site,
                             bool is_release)
{
    const struct function *callee = site_callee(site);

    if (site->effect != LOCKS_CHANGED)
        return false;
    const struct node *node = node_of(survey, callee);

    VEC_EACH (exit, &node->exits)
        if (exit->locks.count && VEC_LAST(&exit->locks).is_release == is_release)
            VEC_EACH (other, &node->exits)
                if ((other->results & exit->results) &&
                    (other->locks.count != exit->locks.count ||
                     VEC_LAST(&other->locks).site != VEC_LAST(&exit->locks).site))
                    return true;
    return false;
}

static bool have_same_arguments(const struct site *a, const struct site *b)
{
    const struct ir_call *left = a->insn->call, *right = b->insn->call;

    return left->written_arg_count && right->written_arg_count &&
           strcmp(left->written_args[0], right->written_args[0]) == 0;
}

/* After a vague release, nothing is left of the vague acquisition that it belongs to, and nothing
 * was released in excess. */
static bool is_mismatched(const struct lock_survey *survey, const struct path *path,
                          const struct site *release)
{
    const struct site *sites = release->node->sites, *partner = NULL;
    uint32_t count;

    SITE_EACH (site, release->node)
        if (site < release && is_vague_wrapper(survey, site, false) &&
            (!partner || have_same_arguments(site, release) ||
             !have_same_arguments(partner, release)))
            partner = site;
    for (const struct held_lock *held = path_locks(path, &count); partner && count--; held++)
        if (&sites[held->lock->call_index] == (held->is_release ? release : partner))
            return true;
    return false;
}

static bool frees_a_held_lock(const struct lock_survey *survey, const struct path *path,
                              const struct call_event *event)
{
    uint32_t count;

    for (const struct held_lock *held = path_locks(path, &count); count--; held++)
        if (held->address.id && event->call->arg_count &&
            value_root(path, held->address).id == value_root(path, event->args[0]).id &&
            name_matches(callee_name(event->call), &survey->lock_destroyers))
            return true;
    return false;
}

static bool always_acquires(const struct api_function *api)
{
    return api && api->locks.count && VEC_LAST(&api->locks).action == API_ACQUIRE &&
           VEC_LAST(&api->locks).when == API_ALWAYS && !lock_kind_nests(VEC_LAST(&api->locks).kind);
}

static void after_call(void *context, struct path *path, const struct call_event *event)
{
    const struct lock_survey *survey = context;

    if (always_acquires(event->api) && event->result.is_signed) {
        path_assume_range(path, event->result, 0, 0);
        return;
    }
    if (path_frame(path)->depth)
        return;
    const struct site *site = site_of_call(survey, event->insn);

    if (site && ((is_vague_wrapper(survey, site, true) && is_mismatched(survey, path, site)) ||
                 (survey->lock_destroyers.count && frees_a_held_lock(survey, path, event))))
        path_end(path);
}

struct checker pairing_hooks(const struct lock_survey *survey)
{
    return (struct checker){
        .context = (void *)survey, .after_call = after_call, .on_edge = on_edge};
}
