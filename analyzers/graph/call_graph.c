#include "analyzers/graph/call_graph.h"

#include "analyzers/graph/cycles.h"
#include "analyzers/graph/pointers.h"
#include "analyzers/graph/queues.h"
#include "analyzers/graph/receivers.h"
#include "base/languages.h"

enum {
    MAX_FOLLOWED_TARGETS = 64, /* of an indirect call with more, only those that unlock count */
    MAX_OBJECT_CALLBACKS = 8,
    MAX_SEARCHED_COPIES = 256, /* a caller with more is taken to pass any function */
};

static struct function *first_body(const struct program *program, symbol_id symbol)
{
    return map_get(&program->by_symbol, (uint64_t)symbol);
}

static void mark_used(const struct program *program, symbol_id symbol, function_list *pending)
{
    for (struct function *body = first_body(program, symbol); body && !body->is_used;
         body = body->variant) {
        body->is_used = true;
        VEC_PUSH(pending, body);
    }
}

/* Code that the compiler dropped for its errors may call anything in its file. */
static void find_open(struct program *program)
{
    struct map faulty_files = {0};

    VEC_EACH (function, &program->functions)
        if (function->has_errors)
            map_add(&faulty_files, (uint64_t)function->file_id);
    VEC_EACH (function, &program->functions)
        function->is_open = (!function->is_static && !function->state->file->tree->is_whole) ||
                            map_find(&faulty_files, (uint64_t)function->file_id);
    map_free(&faulty_files);
}

static void find_used(struct program *program)
{
    function_list pending = {0};

    VEC_EACH (function, &program->functions) {
        if (!function->is_system &&
            (!function->state->outline.is_declared_inline || function->state->outline.is_exposed ||
             is_source_file(function->path) || function->state->file->is_unit))
            mark_used(program, function->symbol, &pending);
    }
    while (pending.count) {
        const struct outline *outline = &pending.items[--pending.count]->state->outline;

        VEC_EACH (call, &outline->calls)
            mark_used(program, call->callee, &pending);
        VEC_EACH (copy, &outline->copies)
            if (copy->from.kind == SLOT_FUNCTION)
                mark_used(program, copy->from.symbol, &pending);
    }
    VEC_FREE(&pending);
}

void add_edges(struct program *program, struct edge edge, symbol_id callee)
{
    if (edge.kind != EDGE_DIRECT)
        VEC_PUSH_IN(&program->arena, &edge.caller->state->targets,
                    (struct target){edge.site, callee, edge.kind});
    for (edge.callee = first_body(program, callee); edge.callee;
         edge.callee = edge.callee->variant) {
        if (edge.callee->is_initializer)
            continue;
        /* Joining thousands of callers of spin_lock() would tell nobody anything. */
        if (edge.callee->state->outline.is_modelled)
            edge.passes_arguments = edge.passes_context = false;
        VEC_PUSH_IN(&program->arena, &edge.caller->calls, edge);
    }
}

void add_entry(struct program *program, symbol_id function, struct entry entry)
{
    for (struct function *body = first_body(program, function); body; body = body->variant) {
        bool is_new = true;

        VEC_EACH (other, &body->entries)
            is_new &= other->registrar != entry.registrar || other->line != entry.line ||
                      other->context != entry.context || other->receives < entry.receives;
        if (is_new)
            VEC_PUSH_IN(&program->arena, &body->entries, entry);
    }
}

static int compare_symbols(const void *a, const void *b)
{
    return COMPARE(((const struct ir_global *)a)->symbol, ((const struct ir_global *)b)->symbol);
}

/* Each function once. It is kept, since thousands of calls may ask for one node's. */
static const function_name_vec *functions_in(struct pointers *pointers, struct pointer_node *node)
{
    if (node->functions.count)
        return &node->functions;
    VEC_EACH (mention, &node->contents)
        VEC_PUSH_IN(&pointers->arena, &node->functions,
                    (struct ir_global){(*mention)->function, (*mention)->name});
    VEC_SORT(&node->functions, compare_symbols);
    VEC_UNIQUE(&node->functions, compare_symbols);
    return &node->functions;
}

/* Keeps each function once, in an order that an edit elsewhere does not change. */
static void add_functions_in(struct target_set *call, struct pointers *pointers,
                             struct pointer_node *node)
{
    VEC_EACH (function, functions_in(pointers, node))
        VEC_PUSH_IN(&pointers->program->arena, &call->targets, *function);
    VEC_SORT(&call->targets, compare_symbols);
    VEC_UNIQUE(&call->targets, compare_symbols);
}

static bool is_param(const struct slot *slot, symbol_id function, uint32_t index)
{
    return slot->kind == SLOT_PARAM && slot->symbol == function && slot->index == index;
}

/* True for a parameter of the function's own that it never assigns to. */
static bool is_only_passed(const struct function *function, const struct slot *param)
{
    VEC_EACH (copy, &function->state->outline.copies)
        if (is_param(&copy->to, param->symbol, param->index))
            return false;
    return param->symbol == function->symbol;
}

bool may_pass_callee(const struct edge *call, const struct edge *dispatch)
{
    if (call->kind != EDGE_DIRECT ||
        call->caller->state->outline.copies.count > MAX_SEARCHED_COPIES)
        return true;
    VEC_EACH (copy, &call->caller->state->outline.copies)
        if (copy->pos.line == call->line &&
            is_param(&copy->to, call->callee->symbol, dispatch->from_param - 1) &&
            (copy->from.kind != SLOT_FUNCTION || copy->from.symbol == dispatch->callee->symbol))
            return true;
    return false;
}

static void add_indirect_call(struct program *program, struct pointers *pointers, struct edge edge)
{
    struct pointer_node *callee =
        pointers_find(pointers, edge.caller, (struct slot){SLOT_SITE_CALLEE, .site = edge.site});

    if (!callee)
        return;
    const struct pointer_node *member = pointers_source(callee);
    struct target_set call = {edge.site};

    add_functions_in(&call, pointers, callee);
    edge.kind = EDGE_POINTER;
    if (member->slot.kind == SLOT_PARAM && call.targets.count <= MAX_FOLLOWED_TARGETS &&
        is_only_passed(edge.caller, &member->slot))
        edge.from_param = member->slot.index + 1;
    if (member->callback) {
        edge.passes_context = !has_own_context(member->callback);
        edge.is_per_object = member->callback->per_object;
        edge.is_per_driver = member->callback->per_driver;
        edge.receive_entry = member->callback->receives ? member->callback : NULL;
    }
    if (member->callback && (member->callback->per_object || member->callback->is_open))
        edge.confidence = CONFIDENCE_LOW;
    else if (call.targets.count > 1 || callee->is_incomplete)
        edge.confidence = CONFIDENCE_MEDIUM;
    call.is_contract = call.targets.count > MAX_FOLLOWED_TARGETS ||
                       (member->slot.kind == SLOT_MEMBER && member->is_open);
    call.is_complete = !callee->is_incomplete && !call.is_contract;
    edge.is_followed = call.is_trusted =
        call.is_complete ||
        ((edge.caller->world != WORLD_KERNEL || member->slot.kind == SLOT_GLOBAL) &&
         !edge.is_per_driver && edge.confidence != CONFIDENCE_LOW &&
         call.targets.count <= MAX_FOLLOWED_TARGETS);
    VEC_EACH (target, &call.targets)
        add_edges(program, edge, target->symbol);
    /* A pointer of unknown origin may hold a function that got away from us: in one program any
     * such pointer, and in a library one that nothing is known to set. */
    if (pointers->unknown->contents.count &&
        (call.targets.count
             ? callee->is_incomplete && edge.caller->state->file->tree->is_one_program
             : edge.caller->world != WORLD_KERNEL)) {
        call.is_contract = true;
        call.is_complete = call.is_trusted = false;
        add_functions_in(&call, pointers, pointers->unknown);
    }
    /* A kernel's operation returns with the locks that it was called with. */
    if (call.targets.count && !(call.is_contract && edge.caller->world == WORLD_KERNEL))
        VEC_PUSH_IN(&program->arena, &edge.caller->state->followed_calls, call);
}

/* The call at `site` may run what `node` holds before it returns. */
static void follow_callbacks(struct pointers *pointers, struct function *caller, uint32_t site,
                             struct pointer_node *node)
{
    struct function_state *state = caller->state;

    if (!node || !node->contents.count)
        return;
    if (!state->followed_calls.count || VEC_LAST(&state->followed_calls).site != site)
        VEC_PUSH_IN(&pointers->program->arena, &state->followed_calls, (struct target_set){site});
    add_functions_in(&VEC_LAST(&state->followed_calls), pointers, node);
}

static void add_handover(struct program *program, struct pointers *pointers,
                         struct function *caller, const struct outline_handover *handover)
{
    const struct slot slot = {SLOT_SITE_ARG, .site = handover->site, .index = handover->arg};
    struct pointer_node *arg = pointers_find(pointers, caller, slot);
    bool is_deferred = handover->context != CONTEXT_CALLER;

    if (!arg)
        return;
    const function_name_vec *targets = functions_in(pointers, arg);

    if (!is_deferred)
        follow_callbacks(pointers, caller, handover->site, arg);
    /* So many share a member of a general struct, such as `delayed_work.work`. */
    if (!handover->through && targets->count > MAX_OBJECT_CALLBACKS)
        return;
    VEC_EACH (target, targets) {
        add_edges(
            program,
            (struct edge){.caller = caller,
                          .site = handover->site,
                          .line = handover->line,
                          .kind = is_deferred ? EDGE_DEFERRED : EDGE_CALLBACK,
                          .passes_context = !is_deferred,
                          .confidence = targets->count > 1 ? CONFIDENCE_MEDIUM : CONFIDENCE_HIGH},
            target->symbol);
        if (is_deferred && caller->is_used && handover->through)
            add_entry(program, target->symbol,
                      (struct entry){handover->context, .through = handover->through,
                                     .registrar = caller, .line = handover->line});
    }
}

static int compare_target_sets(const void *a, const void *b)
{
    return COMPARE(((const struct target_set *)a)->site, ((const struct target_set *)b)->site);
}

static void add_calls(struct program *program, struct pointers *pointers, struct function *caller)
{
    VEC_EACH (call, &caller->state->outline.calls) {
        const struct edge edge = {.caller = caller,
                                  .site = call->site,
                                  .line = call->line,
                                  .passes_arguments = true,
                                  .passes_context = true,
                                  .confidence = CONFIDENCE_HIGH};

        if (call->callee)
            add_edges(program, edge, call->callee);
        else
            add_indirect_call(program, pointers, edge);
    }
    VEC_EACH (handover, &caller->state->outline.handovers)
        add_handover(program, pointers, caller, handover);
    VEC_EACH (copy, &caller->state->outline.copies)
        if (copy->to.kind == SLOT_PARAM && !first_body(program, copy->to.symbol))
            follow_callbacks(pointers, caller, copy->site,
                             pointers_find(pointers, caller, copy->from));
    VEC_SORT(&caller->state->followed_calls, compare_target_sets);
}

static void add_registered_entries(struct program *program)
{
    VEC_EACH (holding, &program->holdings) {
        const struct api_callback *callback = model_callback(
            program->model, holding->store->world, holding->owner_name, holding->member_name);

        if (callback && callback->context != CONTEXT_CALLER)
            add_entry(program, holding->function,
                      (struct entry){callback->context, callback->receives,
                                     arena_printf(&program->arena, "%s.%s", holding->owner_name,
                                                  holding->member_name),
                                     holding->origin, holding->origin_line});
    }
}

static void add_escape(struct program *program, const struct function *origin, struct escape escape)
{
    const struct function *function = program_find(program, escape.function);

    if (function && !function->entries.count)
        add_entry(program, escape.function,
                  (struct entry){.registrar = origin, .line = escape.line});
    VEC_PUSH_IN(&program->arena, &origin->state->escapes, escape);
}

static void add_escapes_of(struct program *program, const struct pointer_node *node,
                           const struct map *called)
{
    enum slot_kind kind = node->slot.kind;
    bool is_named = kind == SLOT_MEMBER || kind == SLOT_GLOBAL || kind == SLOT_PARAM;
    bool leaks = false;

    VEC_EACH (to, &node->to)
        leaks |= (*to)->slot.kind == SLOT_UNKNOWN;
    VEC_EACH (mention, &node->contents) {
        bool is_only_stored =
            (kind == SLOT_MEMBER || kind == SLOT_GLOBAL) && !map_find(called, (uintptr_t)*mention);

        if (leaks || is_only_stored)
            add_escape(program, (*mention)->origin,
                       (struct escape){(*mention)->function, is_named ? node->slot.symbol : 0,
                                       (*mention)->line, (*mention)->column});
        for (struct function *body = first_body(program, (*mention)->function);
             body && node->is_open; body = body->variant)
            body->is_open = true;
    }
}

/* A function has callers that we cannot see if it is given away, or stored but never called. */
static void add_unknown_entries(struct program *program, const struct pointers *pointers)
{
    struct map called = {0};

    VEC_EACH (node, &pointers->all)
        if ((*node)->owner->is_used &&
            ((*node)->slot.kind == SLOT_SITE_CALLEE || (*node)->slot.kind == SLOT_SITE_ARG))
            VEC_EACH (mention, &(*node)->contents)
                map_add(&called, (uintptr_t)*mention);
    VEC_EACH (node, &pointers->all)
        add_escapes_of(program, *node, &called);
    VEC_EACH (function, &program->functions)
        if (function->state->outline.is_exposed && !function->is_initializer)
            add_escape(program, function, (struct escape){function->symbol, 0, function->line, 1});
    map_free(&called);
}

static int compare_edges(const void *left, const void *right)
{
    const struct edge *a = left, *b = right;

    if (a->site != b->site)
        return COMPARE(a->site, b->site);
    return a->callee != b->callee ? COMPARE(a->callee->index, b->callee->index)
                                  : COMPARE(a->kind, b->kind);
}

static void link_callers(struct program *program, struct function *caller)
{
    size_t kept = 0;

    if (caller->state->targets.count)
        VEC_SORT(&caller->calls, compare_edges);
    VEC_EACH (edge, &caller->calls)
        if (!kept || compare_edges(&caller->calls.items[kept - 1], edge) != 0)
            caller->calls.items[kept++] = *edge;
    caller->calls.count = kept;
    VEC_EACH (edge, &caller->calls)
        if (caller->is_used)
            VEC_PUSH_IN(&program->arena, &edge->callee->callers, edge);
}

void call_graph_build(struct program *program)
{
    struct pointers pointers;

    find_open(program);
    find_used(program);
    pointers_solve(&pointers, program);
    add_registered_entries(program);
    VEC_EACH (function, &program->functions)
        add_calls(program, &pointers, function);
    queues_tie_callbacks(program);
    add_unknown_entries(program, &pointers);
    pointers_free(&pointers);
    VEC_EACH (function, &program->functions)
        link_callers(program, function);
    find_drivers(program);
    find_cycles(program);
}

const struct edge *edges_at(const struct function *function, uint32_t site, size_t *count)
{
    const struct edge *edges = function->calls.items;
    size_t first = 0;

    for (size_t last = function->calls.count; first < last;) {
        size_t middle = first + (last - first) / 2;

        if (edges[middle].site < site)
            first = middle + 1;
        else
            last = middle;
    }
    for (*count = 0; first + *count < function->calls.count && edges[first + *count].site == site;)
        ++*count;
    return *count ? &edges[first] : NULL;
}
