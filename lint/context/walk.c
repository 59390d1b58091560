#include "lint/context/walk.h"

#include <string.h>

#include "base/hash.h"
#include "lint/context/local_locks.h"
#include "lint/context/pairing.h"

enum {
    MAX_FRAMES = 20,
    MAX_PATHS = 4,
    MAX_STEPS = 60000,
    ENTRIES_OF_A_CALLEE = 3,   /* below one call of the root, with the same constant arguments */
    ENTRIES_BELOW_A_CALL = 16, /* of the root */
    MAX_LEGS = 64,
    MAX_POINTERS_IN_A_CHAIN = 3,
    MAX_KNOWN_MEMBERS = 16,
    MAX_ORIGIN_DEPTH = 16,
    MAX_CALLERS_SEARCHED = 256,
};

/* One run of the interpreter: from the root, or from a callee that was not stepped into. */
struct leg {
    const struct node *node;
    chain_vec chain; /* that leads to it */
    hold_vec holds;
    const struct known *params;
    uint64_t related_params; /* a bit for each that stems from the root's first */
    unsigned pointers;
};

struct walk_state {
    VEC(struct leg *) legs;
    const struct leg *leg;
    struct map seen;
    struct map members; /* their assumptions, by symbol */
    hold_vec holds;
};

static void add_frames(const struct walk *walk, const struct frame *frame, chain_vec *chain)
{
    if (!frame->caller)
        return;
    add_frames(walk, frame->caller, chain);
    const struct site *site = site_of_call(walk->survey, frame->call);

    if (site)
        VEC_PUSH_IN(walk->visit->arena, chain, site);
}

static chain_vec chain_to(const struct walk *walk, const struct frame *frame,
                          const struct site *last)
{
    chain_vec chain = {0};

    VEC_EACH (site, &walk->state->leg->chain)
        VEC_PUSH_IN(walk->visit->arena, &chain, *site);
    add_frames(walk, frame, &chain);
    VEC_PUSH_IN(walk->visit->arena, &chain, last);
    return chain;
}

chain_vec walk_chain(const struct walk *walk, const struct walk_call *call)
{
    chain_vec chain = chain_to(walk, path_frame(call->path), call->site);

    while (chain.count > 1 && VEC_LAST(&chain)->node->folder != walk->root->folder &&
           ends_with(VEC_LAST(&chain)->node->function->path, ".h"))
        chain.count--;
    return chain;
}

/* A list or a loop leads to other objects than the one that it started from. */
static bool stems_from(struct path *path, struct value value, uint64_t params)
{
    for (unsigned depth = 0; depth < MAX_ORIGIN_DEPTH; depth++) {
        struct origin origin = value_origin(path, value_root(path, value_uncast(path, value)));

        if (origin.kind == ORIGIN_PARAM)
            return origin.index < 64 && (params >> origin.index & 1);
        if (origin.kind != ORIGIN_LOAD)
            return false;
        const struct ir_field *field = origin.field;

        if (field && field->type->kind == IR_TYPE_POINTER && field->type->target->name &&
            field->owner && strcmp(field->type->target->name, field->owner) == 0)
            return false;
        value = origin.left;
    }
    return false;
}

bool walk_stems_from_first_param(const struct walk *walk, struct path *path, struct value value)
{
    return stems_from(path, value, walk->state->leg->related_params);
}

bool walk_acquisition(const struct walk *walk, const struct walk_call *call,
                      struct acquisition *out)
{
    const struct site *site = call->site;
    struct held_lock lock;

    if (site->handler && site->handler->lock && site->relation != HANDLER_NEEDS) {
        *out = (struct acquisition){.use = handler_lock(walk->survey, site->handler, site->node)};
        return true;
    }
    if (!call->event->api)
        return false;
    VEC_EACH (op, &call->event->api->locks) {
        if (op->action != API_ACQUIRE || op->is_try || lock_kind_nests(op->kind) ||
            !path_lock_of(call->path, call->event, op, &lock))
            continue;
        *out = (struct acquisition){
            lock_use_of(walk->survey, lock.lock, site->node, walk->visit->arena), lock.address,
            lock.lock->place};
        return true;
    }
    return false;
}

static bool is_believed(const struct walk *walk, const struct lock_use *use)
{
    const struct site *site = &walk->root->sites[use->site];
    const struct function *callee = site_callee(site);
    bool is_primitive = (site->api && site->api->locks.count) || !callee ||
                        !node_of(walk->survey, callee)->body || callee->is_inline;

    return (is_primitive || site->effect == LOCKS_CHANGED) &&
           !is_stray(walk->survey, walk->root, use) && !is_forgotten(walk->root, use);
}

static const struct lock_use *surveyed_use(const struct walk *walk, const struct lock *lock)
{
    if (lock->call_index >= walk->root->site_count)
        return NULL;
    VEC_EACH (use, &walk->root->sites[lock->call_index].taken)
        if (use->kind == lock->kind && lock->text && strcmp(use->text, lock->text) == 0)
            return is_believed(walk, use) ? use : NULL;
    return NULL;
}

/* The interpreter keeps a release whose lock it cannot tell: it may be any of that kind. */
static void apply_release(const struct walk *walk, hold_vec *holds, const struct lock *lock)
{
    lock_class class = lock_use_of(walk->survey, lock, walk->root, walk->visit->arena).class;
    size_t kept = 0;

    VEC_EACH (hold, holds)
        if (hold->use->kind != lock->kind ||
            (class && hold->use->class && hold->use->class != class))
            holds->items[kept++] = *hold;
    holds->count = kept;
}

static void collect_holds(const struct walk *walk, struct walk_call *call)
{
    struct walk_state *state = walk->state;
    bool is_nested = path_frame(call->path)->depth != 0;
    uint32_t count;

    state->holds.count = 0;
    VEC_EACH (hold, &state->leg->holds)
        VEC_PUSH(&state->holds, *hold);
    for (const struct held_lock *held = path_locks(call->path, &count); count--; held++) {
        if (held->is_release) {
            apply_release(walk, &state->holds, held->lock);
            continue;
        }
        const struct lock_use *use = state->leg->pointers ? NULL : surveyed_use(walk, held->lock);

        /* What a callee has taken is judged when that callee is the root. */
        if (use && held->is_certain &&
            !(is_nested && &walk->root->sites[use->site] == call->root_site))
            VEC_PUSH(&state->holds, (struct hold){use, held->address, held->lock->place});
    }
    call->holds = state->holds;
}

static uint64_t hash_constants(const struct walk_call *call, const struct node *callee)
{
    uint64_t hash = hash_number((uintptr_t)call->root_site, callee->function->index);
    int64_t number;

    for (uint32_t i = 0; i < call->event->call->arg_count; i++)
        if (path_is_constant(call->path, call->event->args[i], &number))
            hash = hash_number(hash_number(hash, i), (uint64_t)number);
    VEC_EACH (hold, &call->holds)
        hash = hash_number(hash, (uintptr_t)hold->use);
    return hash;
}

static const struct number *range_of(struct path *path, struct value value, struct arena *arena)
{
    struct number range;

    path_range(path, value, &range);
    return value.id && !number_is_any(&range) ? arena_copy(arena, &range, sizeof range) : NULL;
}

static struct known describe_argument(struct path *path, struct value value, struct arena *arena)
{
    struct known known = {.range = range_of(path, value, arena)};
    VEC(struct known_member) members = {0};
    struct stored stored;

    for (uint32_t cursor = 0; path_next_stored(path, &cursor, &stored);) {
        const struct number *range = NULL;

        if (stored.base.id == value.id && stored.field && !stored.field->bit_width &&
            stored.field->type->size > 0 && members.count < MAX_KNOWN_MEMBERS)
            range = range_of(path, stored.value, arena);
        if (range)
            VEC_PUSH_IN(arena, &members,
                        (struct known_member){(int32_t)stored.offset * 8,
                                              (uint32_t)stored.field->type->size * 8,
                                              {.range = range}});
    }
    known.members = members.items;
    known.member_count = (uint32_t)members.count;
    return known;
}

static void pass_arguments(const struct walk *walk, const struct walk_call *call, struct leg *leg)
{
    struct arena *arena = walk->visit->arena;
    uint32_t count = leg->node->body->param_count;
    struct known *params = ARENA_ARRAY(arena, struct known, count);

    leg->params = params;
    for (uint32_t i = 0; i < count && i < call->event->call->arg_count && i < 64; i++) {
        struct value value = call->event->args[i];
        struct place argument = value_place(call->path, value);

        if (call->event->call->args[i]->type->size == leg->node->body->locals[i].type->size)
            params[i] = describe_argument(call->path, value, arena);
        leg->related_params |= (uint64_t)walk_stems_from_first_param(walk, call->path, value) << i;
        for (size_t j = 0; j < call->holds.count; j++) {
            struct place inside;

            if (place_into_callee(&call->holds.items[j].place, &argument, i, &inside))
                leg->holds.items[j].place = inside;
        }
    }
}

static void add_leg(const struct walk *walk, const struct walk_call *call, const struct node *node,
                    bool passes_arguments)
{
    struct walk_state *state = walk->state;
    struct arena *arena = walk->visit->arena;

    if (state->legs.count == MAX_LEGS || state->leg->pointers == MAX_POINTERS_IN_A_CHAIN ||
        !map_add(&state->seen, ~hash_constants(call, node)))
        return;
    struct leg *leg = ARENA_NEW(arena, struct leg);

    leg->node = node;
    leg->chain = chain_to(walk, path_frame(call->path), call->site);
    leg->pointers = state->leg->pointers + 1;
    VEC_EACH (hold, &call->holds) {
        struct hold passed = {.use = hold->use};

        if (hold->place.root == PLACE_GLOBAL || hold->place.root == PLACE_NAMED)
            passed.place = hold->place;
        VEC_PUSH_IN(arena, &leg->holds, passed);
    }
    if (passes_arguments)
        pass_arguments(walk, call, leg);
    VEC_PUSH_IN(arena, &state->legs, leg);
}

/* Recursion is held back by state that we do not follow. */
static bool leads_back(const struct function *callee, const struct function *caller)
{
    size_t looked_at = 0;

    VEC_EACH (edge, &caller->callers) {
        if ((*edge)->caller == callee)
            return true;
        VEC_EACH (above, &(*edge)->caller->callers) {
            if ((*above)->caller == callee && (*above)->kind == EDGE_DIRECT &&
                (*edge)->kind == EDGE_DIRECT)
                return true;
            if (++looked_at == MAX_CALLERS_SEARCHED)
                return false;
        }
    }
    return false;
}

static bool is_argument(const struct walk_call *call, const struct function *function)
{
    for (uint32_t i = 0; i < call->event->call->arg_count; i++) {
        struct origin origin = value_origin(call->path, call->event->args[i]);

        if (origin.kind == ORIGIN_FUNCTION && origin.global->symbol == function->symbol)
            return true;
    }
    return false;
}

/* Follows the edges that stepping into the callee would not. True if that leads to another. */
static bool follow_edges(struct walk *walk, const struct walk_call *call, bool can_enter)
{
    const struct site *site = call->site;
    bool needs_entering = false;

    for (const struct edge *edge = site->edges; edge < site->edges + site->edge_count; edge++) {
        const struct node *target = node_of(walk->survey, edge->callee);

        if (edge->kind == EDGE_DIRECT || (edge->kind == EDGE_POINTER && call->event->callee) ||
            !site_followed(walk->survey, edge) || !walk->wants(walk, call, target))
            continue;
        if (can_enter && is_argument(call, edge->callee))
            needs_entering = true;
        else
            add_leg(walk, call, target, edge->passes_arguments);
    }
    return needs_entering;
}

/* A request that is made with `true` may keep that, and be waited for later. */
static bool may_record_a_choice(const struct walk_call *call, const struct node *callee)
{
    const struct ir_call *written = call->event->call;

    if (callee->body->type->kind != IR_TYPE_POINTER || callee->folder != call->site->node->folder)
        return false;
    for (uint32_t i = 0; i < written->arg_count; i++)
        if (written->args[i]->type->kind == IR_TYPE_BOOL &&
            path_is_zero(call->path, call->event->args[i]) == ANSWER_NO)
            return true;
    return false;
}

/* After such a call it is not known whether the lock is held. */
static bool may_release_a_hold(const struct walk *walk, const struct walk_call *call)
{
    if (!is_vague_wrapper(walk->survey, call->site, true))
        return false;
    VEC_EACH (exit, &node_of(walk->survey, site_callee(call->site))->exits)
        VEC_EACH (lock, &exit->locks)
            VEC_EACH (hold, &call->holds)
                if (lock->is_release && lock->kind == hold->use->kind)
                    return true;
    return false;
}

static bool is_assumed(const struct walk *walk, const struct site *site)
{
    return site && site->assumption && !site->assumption->fails_with &&
           !(site->assumption->frees && walk->follows_last_puts);
}

static enum call_action before_call(void *context, struct path *path,
                                    const struct call_event *event)
{
    struct walk *walk = context;
    const struct leg *leg = walk->state->leg;
    struct walk_call call = {path, event, site_of_call(walk->survey, event->insn)};

    call.root_site = leg->pointers ? leg->chain.items[0]
                                   : site_of_call(walk->survey, outermost_call(path, event->insn));
    if (!call.site || !call.root_site)
        return CALL_DEFAULT;
    collect_holds(walk, &call);
    enum call_action pass_over = call.site->effect == LOCKS_DOUBTED ? CALL_OPAQUE : CALL_DEFAULT;

    if (path_frame(path)->depth && may_release_a_hold(walk, &call)) {
        path_end(path);
        return pass_over;
    }
    if (walk->inspect(walk, &call))
        return pass_over;
    if (is_assumed(walk, call.site))
        return call.site->assumption->frees ? CALL_SKIP : pass_over;
    const struct function *named =
        event->callee ? program_find(walk->survey->lint.program, event->callee->symbol) : NULL;
    const struct node *callee = named ? node_of(walk->survey, named) : NULL;
    bool can_enter = callee && callee->body;

    if (!(follow_edges(walk, &call, can_enter) ||
          (can_enter && (walk->wants(walk, &call, callee) || may_record_a_choice(&call, callee)))))
        return pass_over;
    if (leads_back(named, call.site->node->function) ||
        map_entry(&walk->state->seen, hash_constants(&call, callee))->number++ >=
            ENTRIES_OF_A_CALLEE)
        return pass_over;
    uint64_t budget = hash_number((uintptr_t)leg, (uintptr_t)call.root_site);

    if (map_entry(&walk->state->seen, budget)->number++ < ENTRIES_BELOW_A_CALL)
        return CALL_ENTER;
    /* So that the late calls of a long chain are not crowded out by its early ones. */
    add_leg(walk, &call, callee, true);
    return pass_over;
}

static void after_call(void *context, struct path *path, const struct call_event *event)
{
    const struct walk *walk = context;
    const struct site *site = site_of_call(walk->survey, event->insn);

    if (is_assumed(walk, site))
        assumption_apply(site->assumption, path, event->result, true);
}

static void on_read(void *context, struct path *path, const struct access_event *event)
{
    const struct walk *walk = context;

    if (event->lvalue->kind != IR_MEMBER)
        return;
    const struct ir_field *field = event->lvalue->field;
    uint64_t key = (uint64_t)field->symbol;

    if (map_add(&walk->state->members, key))
        map_put(&walk->state->members, key,
                (void *)assumption_for_member(&walk->survey->assumptions, field));
    const struct assumption *assumption = map_get(&walk->state->members, key);

    if (assumption)
        assumption_apply(assumption, path, event->value, false);
}

static void on_return(void *context, struct path *path, const struct ir_block *block,
                      struct value result)
{
    struct walk *walk = context;

    (void)block;
    if (walk->end && !walk->state->leg->pointers && !path_frame(path)->depth)
        walk->end(walk, path, result);
}

static void on_entry(void *context, struct path *path)
{
    struct walk *walk = context;

    if (walk->start && !walk->state->leg->pointers && !path_frame(path)->depth)
        walk->start(walk, path);
}

void walk_run(struct walk *walk)
{
    struct lint lint = walk->survey->lint;
    struct walk_state state = {0};
    struct leg first = {.node = node_of(walk->survey, walk->visit->function->function),
                        .related_params = 1};
    struct checker hooks[] = {pairing_hooks(walk->survey),
                              {.context = walk,
                               .on_entry = on_entry,
                               .before_call = before_call,
                               .after_call = after_call,
                               .on_read = on_read,
                               .on_return = on_return}};
    struct lint_visit visit = *walk->visit;

    walk->root = first.node;
    walk->state = &state;
    VEC_PUSH_IN(visit.arena, &state.legs, &first);
    visit.request.checkers = hooks;
    visit.request.checker_count = COUNT_OF(hooks);
    visit.request.max_depth = MAX_FRAMES;
    visit.request.max_paths = MAX_PATHS;
    visit.request.max_steps = MAX_STEPS;
    for (size_t i = 0; i < state.legs.count; i++) {
        struct interp_result result;

        state.leg = state.legs.items[i];
        visit.request.body = state.leg->node->body;
        visit.request.entry = state.leg->params;
        lint_interpret(&lint, &visit, &result);
    }
    map_free(&state.seen);
    map_free(&state.members);
    VEC_FREE(&state.holds);
}
