#include "analyzers/call_graph.h"

#include "analyzers/pointers.h"
#include "analyzers/queues.h"

enum {
    MAX_FOLLOWED_TARGETS = 64, /* an indirect call with more counts as unknown code */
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
            (!function->state->outline.is_declared_inline || ends_with(function->path, ".c")))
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
    return COMPARE(*(const symbol_id *)a, *(const symbol_id *)b);
}

/* The functions in a node, each once, in an order that an edit elsewhere does not change. */
static struct target_set functions_in(const struct pointer_node *node, struct arena *arena)
{
    struct target_set call = {.site = node->slot.site};
    size_t kept = 0;

    VEC_EACH (mention, &node->contents)
        VEC_PUSH_IN(arena, &call.targets, (*mention)->function);
    VEC_SORT(&call.targets, compare_symbols);
    VEC_EACH (symbol, &call.targets)
        if (!kept || call.targets.items[kept - 1] != *symbol)
            call.targets.items[kept++] = *symbol;
    call.targets.count = kept;
    return call;
}

static bool has_own_context(const struct api_callback *callback)
{
    return callback && (callback->context != CONTEXT_CALLER || callback->choices.count);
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

static void add_indirect_call(struct program *program, const struct pointers *pointers,
                              struct edge edge)
{
    const struct pointer_node *callee =
        pointers_find(pointers, edge.caller, (struct slot){SLOT_SITE_CALLEE, .site = edge.site});

    if (!callee)
        return;
    const struct pointer_node *member = pointers_source(callee);
    struct target_set call = functions_in(callee, &program->arena);

    edge.kind = EDGE_POINTER;
    if (member->slot.kind == SLOT_PARAM && call.targets.count <= MAX_FOLLOWED_TARGETS &&
        is_only_passed(edge.caller, &member->slot))
        edge.from_param = member->slot.index + 1;
    if (member->callback) {
        edge.passes_context = !has_own_context(member->callback);
        edge.is_per_object = member->callback->per_object;
        edge.receiver = member->callback->receives ? member->callback : NULL;
    }
    VEC_EACH (target, &call.targets)
        add_edges(program, edge, *target);
    /* A public table of operations is a contract: no one implementation speaks for the call. */
    if (!call.targets.count || call.targets.count > MAX_FOLLOWED_TARGETS ||
        (member->slot.kind == SLOT_MEMBER && member->is_open))
        return;
    if (callee->is_incomplete)
        VEC_PUSH_IN(&program->arena, &call.targets, 0);
    VEC_PUSH_IN(&program->arena, &edge.caller->state->followed_calls, call);
}

static void add_handover(struct program *program, struct pointers *pointers,
                         struct function *caller, const struct outline_handover *handover)
{
    const struct slot slot = {SLOT_SITE_ARG, .site = handover->site, .index = handover->arg};
    const struct pointer_node *arg = pointers_find(pointers, caller, slot);
    bool is_deferred = handover->context != CONTEXT_CALLER;

    if (!arg)
        return;
    const struct target_set call = functions_in(arg, &pointers->arena);
    /* So many share a member of a general struct, such as `delayed_work.work`. */
    if (!handover->through && call.targets.count > MAX_OBJECT_CALLBACKS)
        return;
    VEC_EACH (target, &call.targets) {
        add_edges(program,
                  (struct edge){.caller = caller,
                                .site = handover->site,
                                .line = handover->line,
                                .kind = is_deferred ? EDGE_DEFERRED : EDGE_CALLBACK,
                                .passes_context = !is_deferred},
                  *target);
        if (is_deferred && caller->is_used && handover->through)
            add_entry(program, *target,
                      (struct entry){handover->context, .through = handover->through,
                                     .registrar = caller, .line = handover->line});
    }
}

static void add_calls(struct program *program, struct pointers *pointers, struct function *caller)
{
    VEC_EACH (call, &caller->state->outline.calls) {
        const struct edge edge = {.caller = caller,
                                  .site = call->site,
                                  .line = call->line,
                                  .passes_arguments = true,
                                  .passes_context = true};

        if (call->callee)
            add_edges(program, edge, call->callee);
        else
            add_indirect_call(program, pointers, edge);
    }
    VEC_EACH (handover, &caller->state->outline.handovers)
        add_handover(program, pointers, caller, handover);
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

static void add_unknown_entry(struct program *program, const struct mention *mention)
{
    const struct function *function = program_find(program, mention->function);

    if (function && !function->entries.count)
        add_entry(program, mention->function,
                  (struct entry){.registrar = mention->origin, .line = mention->line});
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
    VEC_EACH (mention, &pointers->unknown->contents)
        add_unknown_entry(program, *mention);
    VEC_EACH (node, &pointers->all)
        VEC_EACH (mention, &(*node)->contents) {
            if (((*node)->slot.kind == SLOT_MEMBER || (*node)->slot.kind == SLOT_GLOBAL) &&
                !map_find(&called, (uintptr_t)*mention))
                add_unknown_entry(program, *mention);
            for (struct function *body = first_body(program, (*mention)->function);
                 body && (*node)->is_open; body = body->variant)
                body->is_open = true;
        }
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
