/* Inclusion constraints, solved with a worklist: each mention of a function crosses each copy at
 * most once. When an indirect call gains a target, its arguments and result are linked to it. */
#include "analyzers/graph/pointers.h"

#include "analyzers/graph/puns.h"
#include "base/hash.h"
#include "db/program_rows.h"

enum {
    MAX_LOCAL_CHAIN = 8
};

/* A NULL mention stands for the functions that we do not know. */
struct arrival {
    struct pointer_node *node;
    const struct mention *mention;
};

struct solver {
    struct pointers *pointers;
    struct map seen; /* arrivals and links */
    VEC(struct arrival) pending;
    bool has_begun; /* until then all arrivals are pending, and will cross every link */
};

static uint64_t slot_key(const struct function *body, struct slot slot)
{
    const uint64_t parts[] = {slot.kind, (uint64_t)slot.symbol, slot.site, slot.index,
                              slot.kind >= SLOT_LOCAL || slot.kind == SLOT_FUNCTION ? body->index
                                                                                    : 0};

    return hash_bytes(0, parts, sizeof parts);
}

static struct slot resolved(const struct pointers *pointers, const struct function *body,
                            struct slot slot)
{
    if (slot.kind == SLOT_MEMBER && !slot.symbol)
        slot.symbol = db_member_named(pointers->program->db, body->tree_id, slot.owner, slot.name);
    return slot;
}

struct pointer_node *pointers_find(const struct pointers *pointers, const struct function *body,
                                   struct slot slot)
{
    return map_get(&pointers->nodes, slot_key(body, resolved(pointers, body, slot)));
}

static bool is_new_pair(struct solver *solver, const void *a, const void *b)
{
    return map_add(&solver->seen, hash_number((uintptr_t)a, (uintptr_t)b));
}

static void arrive(struct solver *solver, struct pointer_node *node, const struct mention *mention)
{
    if (mention ? !is_new_pair(solver, node, mention) : node->is_incomplete)
        return;
    if (mention)
        VEC_PUSH_IN(&solver->pointers->arena, &node->contents, mention);
    else
        node->is_incomplete = true;
    VEC_PUSH(&solver->pending, (struct arrival){node, mention});
}

static void link_nodes(struct solver *solver, struct pointer_node *from, struct pointer_node *to)
{
    if (from == solver->pointers->unknown) {
        arrive(solver, to, NULL);
        return;
    }
    if (from == to || !is_new_pair(solver, from, to))
        return;
    VEC_PUSH_IN(&solver->pointers->arena, &from->to, to);
    VEC_PUSH_IN(&solver->pointers->arena, &to->from, from);
    if (!solver->has_begun)
        return;
    VEC_EACH (mention, &from->contents)
        arrive(solver, to, *mention);
    if (from->is_incomplete)
        arrive(solver, to, NULL);
}

static bool only_passes_on(const struct pointer_node *node)
{
    return (node->slot.kind == SLOT_GLOBAL || node->slot.kind == SLOT_LOCAL) &&
           node->to.count == 1 && node->to.items[0]->slot.kind == node->slot.kind &&
           node->to.items[0]->is_open == node->is_open;
}

/* A chain of variables would hold a square of mentions, though only its end is ever read. Variables
 * get no further links, so each can send its contents straight there. */
static void find_chain_ends(struct pointers *pointers)
{
    VEC_EACH (start, &pointers->all) {
        struct pointer_node *end = *start;

        pointers->visits++;
        for (; !end->chain_end && end->visit != pointers->visits && only_passes_on(end);
             end = end->to.items[0])
            end->visit = pointers->visits;
        struct pointer_node *last = end->chain_end ? end->chain_end : end;

        /* In a ring, that is the node at which it closes. */
        for (struct pointer_node *node = *start; node != end; node = node->to.items[0])
            node->chain_end = last;
    }
}

static bool is_public_member(const struct program *program, symbol_id member)
{
    const struct program_file *file =
        map_get(&program->files, (uint64_t)db_defining_file(program->db, member));

    return !file || file->is_public;
}

/* What a slot has to do with code outside the index. */
static void link_outside(struct solver *solver, struct pointer_node *node)
{
    const struct program *program = solver->pointers->program;
    const struct slot *slot = &node->slot;
    const struct function *body = program_find(program, slot->symbol);

    if (slot->kind == SLOT_MEMBER) {
        node->callback =
            model_callback(program->model, node->owner->world, slot->owner, slot->name);
        node->is_open =
            (node->callback && node->callback->is_open) || is_public_member(program, slot->symbol);
    } else if (slot->kind == SLOT_GLOBAL) {
        node->is_open = !node->owner->state->file->tree->is_whole && !(body && body->is_static);
    } else if (slot->kind == SLOT_PARAM || slot->kind == SLOT_RESULT) {
        if (!body || body->has_errors ||
            (slot->kind == SLOT_PARAM && slot->index >= body->state->outline.param_count)) {
            link_nodes(solver, node, solver->pointers->unknown);
            arrive(solver, node, NULL);
        } else if (slot->kind == SLOT_RESULT && body->state->outline.is_exposed) {
            link_nodes(solver, node, solver->pointers->unknown); /* the resolver of an ifunc */
        } else if (slot->kind == SLOT_PARAM && body->is_open) {
            arrive(solver, node, NULL);
        }
    }
    if (node->is_open)
        arrive(solver, node, NULL);
}

static struct pointer_node *node_of(struct solver *solver, const struct function *body,
                                    struct slot slot)
{
    struct pointers *pointers = solver->pointers;

    if (slot.kind == SLOT_UNKNOWN)
        return pointers->unknown;
    slot = resolved(pointers, body, slot);
    struct map_entry *entry = map_entry(&pointers->nodes, slot_key(body, slot));
    if (entry->value)
        return entry->value;
    struct pointer_node *node = entry->value = ARENA_NEW(&pointers->arena, struct pointer_node);

    node->slot = slot;
    node->owner = body;
    VEC_PUSH_IN(&pointers->arena, &pointers->all, node);
    if (slot.kind == SLOT_FUNCTION) {
        const struct mention mention = {slot.symbol, slot.name, body, slot.index, slot.site};

        arrive(solver, node, arena_copy(&pointers->arena, &mention, sizeof mention));
    } else if (slot.kind == SLOT_SITE_ARG || slot.kind == SLOT_SITE_RESULT) {
        struct pointer_node *call =
            pointers_find(pointers, body, (struct slot){SLOT_SITE_CALLEE, .site = slot.site});

        if (call)
            VEC_PUSH_IN(&pointers->arena, &call->site_parts, node);
    } else {
        link_outside(solver, node);
    }
    return node;
}

static void link_call(struct solver *solver, const struct pointer_node *call,
                      const struct mention *target)
{
    VEC_EACH (part, &call->site_parts) {
        bool is_result = (*part)->slot.kind == SLOT_SITE_RESULT;

        if (is_result && !target)
            arrive(solver, *part, NULL);
        else if (is_result)
            link_nodes(solver,
                       node_of(solver, call->owner, (struct slot){SLOT_RESULT, target->function}),
                       *part);
        else if (target)
            link_nodes(
                solver, *part,
                node_of(solver, call->owner,
                        (struct slot){SLOT_PARAM, target->function, .index = (*part)->slot.index}));
    }
}

/* Code that we cannot see may call the function with any arguments. */
static void forget_params(struct solver *solver, const struct mention *mention)
{
    const struct function *function = program_find(solver->pointers->program, mention->function);

    for (uint32_t i = 0; function && i < function->state->outline.param_count; i++) {
        struct pointer_node *param = pointers_find(
            solver->pointers, function, (struct slot){SLOT_PARAM, function->symbol, .index = i});

        if (param)
            arrive(solver, param, NULL);
    }
}

static void propagate(struct solver *solver)
{
    solver->has_begun = true;
    while (solver->pending.count) {
        const struct arrival arrival = solver->pending.items[--solver->pending.count];
        const struct pointer_node *node = arrival.node;

        if (node->chain_end && arrival.mention && arrival.mention != node->contents.items[0])
            arrive(solver, node->chain_end, arrival.mention);
        else
            VEC_EACH (next, &node->to)
                arrive(solver, *next, arrival.mention);
        if (node->slot.kind == SLOT_SITE_CALLEE)
            link_call(solver, node, arrival.mention);
        else if (arrival.mention && (node->is_open || node == solver->pointers->unknown))
            forget_params(solver, arrival.mention);
    }
}

/* What is passed to a call without a known target is out of our sight. */
static void leak_blind_calls(struct solver *solver)
{
    for (size_t i = 0; i < solver->pointers->all.count; i++) {
        const struct pointer_node *call = solver->pointers->all.items[i];

        VEC_EACH (part, &call->site_parts)
            if (!call->contents.count && (*part)->slot.kind == SLOT_SITE_ARG)
                link_nodes(solver, *part, solver->pointers->unknown);
    }
}

/* A member that is read, but never stored to, gets its functions from the one that it overlaps.
 * Where both have stores, the code most likely keeps them apart by a tag that we do not follow: the
 * functions then only count as having callers that we cannot see. */
static void link_overlap(struct solver *solver, const struct overlap *overlap)
{
    struct pointer_node *unknown = solver->pointers->unknown;
    struct pointer_node *stored =
        overlap->stored.kind == SLOT_UNKNOWN
            ? unknown
            : pointers_find(solver->pointers, overlap->body, overlap->stored);
    struct pointer_node *read = overlap->read.kind == SLOT_UNKNOWN
                                    ? unknown
                                    : pointers_find(solver->pointers, overlap->body, overlap->read);

    if (!stored || !read || (read != unknown && !read->to.count))
        return;
    if (stored != unknown && read != unknown && overlap->is_evident &&
        !(stored->is_stored_to && read->is_stored_to)) {
        link_nodes(solver, stored, read);
        return;
    }
    if (stored != unknown && !has_own_context(stored->callback))
        link_nodes(solver, stored, unknown);
    if (read != unknown)
        arrive(solver, read, NULL);
}

static void add_holding(struct program *program, const struct function *body,
                        const struct pointer_copy *copy, const struct pointer_node *member,
                        const struct mention *mention)
{
    VEC_PUSH_IN(&program->arena, &program->holdings,
                (struct holding){member->slot.symbol, mention->function, copy->to.owner,
                                 copy->to.name, body, copy->pos, mention->origin, mention->line});
}

/* Adds what a store brings into a member. What came out of that same member does not count, which
 * needs a search only where the source is fed by the member. */
static void add_holdings(struct pointers *pointers, const struct function *body,
                         const struct pointer_copy *copy)
{
    struct pointer_node *member = pointers_find(pointers, body, copy->to);
    struct pointer_node *source = pointers_find(pointers, body, copy->from);
    VEC(struct pointer_node *) pending = {0};

    if (!source || source == member || !member->slot.symbol)
        return;
    if (!member->to.count || member->from.count == 1) {
        VEC_EACH (mention, &source->contents)
            add_holding(pointers->program, body, copy, member, *mention);
        return;
    }
    member->visit = source->visit = ++pointers->visits;
    VEC_PUSH(&pending, source);
    while (pending.count) {
        const struct pointer_node *node = pending.items[--pending.count];

        if (node->slot.kind == SLOT_FUNCTION)
            add_holding(pointers->program, body, copy, member, node->contents.items[0]);
        VEC_EACH (from, &node->from)
            if ((*from)->visit != pointers->visits && (*from)->contents.count) {
                (*from)->visit = pointers->visits;
                VEC_PUSH(&pending, *from);
            }
    }
    VEC_FREE(&pending);
}

void pointers_solve(struct pointers *pointers, struct program *program)
{
    struct solver solver = {pointers};

    *pointers = (struct pointers){.program = program};
    pointers->unknown = ARENA_NEW(&pointers->arena, struct pointer_node);
    pointers->unknown->slot.kind = SLOT_UNKNOWN;
    VEC_EACH (body, &program->functions)
        VEC_EACH (copy, &body->state->outline.copies) {
            /* An unused function may read the slots, but it puts nothing into them. */
            if (!body->is_used && copy->to.kind < SLOT_LOCAL)
                continue;
            struct pointer_node *from = node_of(&solver, body, copy->from);
            struct pointer_node *to = node_of(&solver, body, copy->to);

            to->is_stored_to |= from != pointers->unknown;
            link_nodes(&solver, from, to);
        }
    const overlap_vec overlaps = find_overlaps(program, &pointers->arena);
    VEC_EACH (overlap, &overlaps)
        link_overlap(&solver, overlap);
    find_chain_ends(pointers);
    propagate(&solver);
    leak_blind_calls(&solver);
    propagate(&solver);
    VEC_EACH (body, &program->functions)
        VEC_EACH (copy, &body->state->outline.copies)
            if (body->is_used && copy->to.kind == SLOT_MEMBER)
                add_holdings(pointers, body, copy);
    map_free(&solver.seen);
    VEC_FREE(&solver.pending);
}

void pointers_free(struct pointers *pointers)
{
    map_free(&pointers->nodes);
    arena_free(&pointers->arena);
}

const struct pointer_node *pointers_source(const struct pointer_node *callee)
{
    for (int step = 0; step < MAX_LOCAL_CHAIN && callee->from.count == 1; step++) {
        callee = callee->from.items[0];
        if (callee->slot.kind != SLOT_LOCAL)
            break;
    }
    return callee;
}
