/* One run of the interpreter. A path has a mark for each variable: the set of the sources that it
 * may hold, which joins as a union. The run also notes the edges that paths take, and those that
 * they take while they hold a constant, from which the decisions follow. */
#include "analyzers/solve/results.h"

#include "analyzers/interp/checker.h"
#include "analyzers/solve/decisions.h"
#include "base/hash.h"
#include "ir/walk.h"

enum {
    ERRNO_SLOT = MARK_SOFT,
    FIRST_LOCAL_SLOT,
    WRAPPER_DEPTH = 4,
    NO_BLOCK = -1,
};

struct source {
    struct result_source shown;
    struct source *negation;
    int64_t block;       /* that gives a constant its place */
    block_edge_vec held; /* the edges that paths take with it in a variable */
    uint8_t *ends;       /* the fate of each block that returns */
};

/* Interned, and sorted by number. NULL is the empty one. */
struct source_set {
    size_t count;
    uint32_t numbers[];
};

struct finder {
    const struct result_request *request;
    const struct ir_body *body;
    struct arena *arena;
    VEC(struct source *) sources;
    struct map source_of, sets, seen_edges;
    struct map tests; /* a `struct decision` for each edge that was taken */
    block_edge_vec edges;
};

/* What is returned with it does not depend on the way there, so a branch decides on it. */
static bool is_chosen(enum source_kind kind)
{
    return kind == SOURCE_CONSTANT || kind == SOURCE_ERRNO;
}

static const struct source_set *intern(struct finder *finder, const uint32_t *numbers, size_t count)
{
    struct map_entry *entry =
        map_entry(&finder->sets, hash_bytes(0, numbers, count * sizeof *numbers));

    if (!entry->value) {
        struct source_set *set = arena_alloc(finder->arena, sizeof *set + count * sizeof *numbers);

        for (; set->count < count; set->count++)
            set->numbers[set->count] = numbers[set->count];
        entry->value = set;
    }
    return entry->value;
}

static const struct source_set *unite(struct finder *finder, const struct source_set *a,
                                      const struct source_set *b)
{
    VEC(uint32_t) both = {0};

    if (!a || !b || a == b)
        return a ? a : b;
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        uint32_t left = i < a->count ? a->numbers[i] : UINT32_MAX;
        uint32_t right = j < b->count ? b->numbers[j] : UINT32_MAX;

        VEC_PUSH(&both, left < right ? left : right);
        i += left <= right;
        j += right <= left;
    }
    const struct source_set *set = intern(finder, both.items, both.count);

    VEC_FREE(&both);
    return set;
}

static const struct source_set *set_in(uint64_t mark)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a mark may be a pointer */
    return (const struct source_set *)(uintptr_t)mark;
}

static uint64_t merge(void *context, uint32_t slot, uint64_t a, uint64_t b)
{
    (void)slot;
    return (uintptr_t)unite(context, set_in(a), set_in(b));
}

/* `key` is the node that it stands for, and `twist` tells several of one node apart. */
static const struct source_set *one_source(struct finder *finder, const void *key, uint64_t twist,
                                           struct result_source shown, int64_t block)
{
    struct map_entry *entry = map_entry(&finder->source_of, hash_number((uintptr_t)key, twist));

    if (!entry->number) {
        struct source *source = ARENA_NEW(finder->arena, struct source);

        *source = (struct source){.shown = shown, .block = block};
        number_none(&source->shown.returned, POINTER_WIDTH);
        number_none(&source->shown.as_errno, POINTER_WIDTH);
        VEC_PUSH_IN(finder->arena, &finder->sources, source);
        entry->number = (int64_t)finder->sources.count;
    }
    return intern(finder, &(uint32_t){(uint32_t)entry->number - 1}, 1);
}

static const struct ir_insn *defining_call(const struct ir_body *body, const struct ir_expr *expr)
{
    expr = ir_resolve(body, expr);
    const struct ir_insn *insn =
        expr->kind == IR_LOCAL ? body->locals[expr->local].definition : NULL;

    return insn && insn->kind == IR_CALL ? insn : NULL;
}

static bool is_errno(const struct finder *finder, const struct ir_body *body,
                     const struct ir_expr *expr)
{
    const struct ir_insn *insn = expr->kind == IR_DEREF ? defining_call(body, expr->left) : NULL;

    return insn && ir_callee(insn->call) &&
           strings_include(finder->request->errno_makers, ir_callee(insn->call)->name);
}

static const struct ir_expr *converted_argument(const struct finder *finder,
                                                const struct ir_call *call, int depth);

/* The argument that the inline function's block returns, perhaps converted; else NULL. */
static const struct ir_expr *returned_argument(const struct finder *finder,
                                               const struct ir_call *call,
                                               const struct ir_body *body,
                                               const struct ir_block *block, int depth)
{
    if (block->exit != IR_RETURN || !block->value || depth > WRAPPER_DEPTH)
        return NULL;
    const struct ir_insn *inner = defining_call(body, block->value);
    const struct ir_expr *value =
        inner ? converted_argument(finder, inner->call, depth + 1) : block->value;

    value = value ? ir_resolve(body, value) : NULL;
    return value && value->kind == IR_LOCAL && value->local < body->param_count &&
                   value->local < call->arg_count
               ? call->args[value->local]
               : NULL;
}

static const struct ir_body *inline_callee(const struct finder *finder, const struct ir_call *call)
{
    return ir_callee(call) ? stored_inline(finder->request->program, ir_callee(call)->symbol)
                           : NULL;
}

/* The argument that a call only converts, as ERR_PTR() does; else NULL. */
static const struct ir_expr *converted_argument(const struct finder *finder,
                                                const struct ir_call *call, int depth)
{
    const struct interp_env *env = stored_env(finder->request->program, finder->request->world);
    const struct api_function *api = model_call(env->model, env->world, call);
    const struct ir_body *body = inline_callee(finder, call);

    if (api && api->result == API_RESULT_ARG && (uint32_t)api->result_arg < call->arg_count)
        return call->args[api->result_arg];
    return body && body->reachable_count == 1
               ? returned_argument(finder, call, body, body->blocks, depth)
               : NULL;
}

static int64_t block_of(const struct ir_body *body, const struct ir_insn *insn)
{
    for (uint32_t i = 0; i < body->reachable_count; i++)
        if ((uintptr_t)insn - (uintptr_t)body->blocks[i].insns <
            body->blocks[i].insn_count * sizeof *insn)
            return i;
    return NO_BLOCK;
}

/* Where an expression is evaluated: in an instruction, or else in a block's exit. */
struct spot {
    struct path *path;
    const struct ir_insn *insn;
    const struct ir_block *block;
};

static const struct source_set *source_at(struct finder *finder, struct spot at,
                                          struct result_source shown)
{
    const void *key = at.insn ? (const void *)at.insn : (const void *)at.block;
    int64_t block = NO_BLOCK;

    if (is_chosen(shown.kind))
        block = at.insn ? block_of(finder->body, at.insn) : at.block - finder->body->blocks;
    shown.pos = at.insn ? at.insn->pos : at.block->exit_pos;
    return one_source(finder, key, hash_number(shown.kind, (uint64_t)shown.value), shown, block);
}

static const struct source_set *sources_of(struct finder *finder, struct spot at,
                                           const struct ir_expr *expr);

static const struct source_set *sources_of_insn(struct finder *finder, struct path *path,
                                                const struct ir_insn *insn)
{
    const struct spot at = {path, insn};
    const struct ir_expr *value =
        insn->kind == IR_CALL ? converted_argument(finder, insn->call, 0) : insn->value;

    if (value)
        return sources_of(finder, at, value);
    if (insn->kind != IR_CALL)
        return source_at(finder, at, (struct result_source){SOURCE_COMPUTED, .expr = insn->target});
    const struct ir_body *body = inline_callee(finder, insn->call);
    const struct source_set *set = NULL;

    for (uint32_t i = 0; body && i < body->reachable_count; i++)
        if ((value = returned_argument(finder, insn->call, body, &body->blocks[i], 0)))
            set = unite(finder, set, sources_of(finder, at, value));
    return unite(
        finder, set,
        source_at(finder, at,
                  (struct result_source){SOURCE_CALL, .insn = insn, .lists_arguments = set}));
}

/* The variable that the user wrote, or one that is set on several paths. */
static bool has_mark(const struct ir_local *local)
{
    return local->name || !local->definition;
}

static const struct source_set *negated(struct finder *finder, const struct source_set *set)
{
    const struct source_set *out = NULL;

    for (size_t i = 0; set && i < set->count; i++) {
        const struct source *source = finder->sources.items[set->numbers[i]];
        struct result_source shown = source->shown;

        shown.is_negated = !shown.is_negated;
        shown.value = (int64_t)-(uint64_t)shown.value;
        /* Twice negated is the source itself, so a loop makes no more of them. */
        const struct source *key = source->negation ? source->negation : source;
        const struct source_set *twin =
            one_source(finder, key, shown.is_negated, shown, key->block);

        finder->sources.items[twin->numbers[0]]->negation = (struct source *)key;
        out = unite(finder, out, twin);
    }
    return out;
}

static const struct source_set *sources_of(struct finder *finder, struct spot at,
                                           const struct ir_expr *expr)
{
    const struct source_set *set = NULL;

    expr = ir_strip_casts(expr);
    if (expr->kind == IR_CONST)
        return source_at(finder, at,
                         (struct result_source){SOURCE_CONSTANT, .expr = expr,
                                                .value = (int64_t)expr->constant.value});
    if (expr->kind == IR_NEGATE)
        return negated(finder, sources_of(finder, at, expr->left));
    if (is_errno(finder, finder->body, expr)) {
        set = set_in(path_mark(at.path, 0, ERRNO_SLOT));
        return set ? set
                   : source_at(finder, at, (struct result_source){SOURCE_ERRNO, .expr = expr});
    }
    if (expr->kind == IR_LOCAL) {
        const struct ir_local *local = &finder->body->locals[expr->local];

        if (!has_mark(local))
            return sources_of_insn(finder, at.path, local->definition);
        set = set_in(path_mark(at.path, 0, FIRST_LOCAL_SLOT + expr->local));
        if (set && !local->address_taken)
            return set;
    }
    return unite(finder, set,
                 source_at(finder, at, (struct result_source){SOURCE_COMPUTED, .expr = expr}));
}

static bool can_hold_result(const struct ir_type *type)
{
    return ir_is_integer(type) || type->kind == IR_TYPE_POINTER;
}

static void on_entry(void *context, struct path *path)
{
    struct finder *finder = context;

    for (uint32_t i = 0; i < finder->body->param_count; i++) {
        const struct ir_local *local = &finder->body->locals[i];
        const struct result_source shown = {SOURCE_PARAMETER, local->pos, .param = i};

        if (can_hold_result(local->type))
            path_set_mark(path, 0, FIRST_LOCAL_SLOT + i,
                          (uintptr_t)one_source(finder, local, 0, shown, NO_BLOCK));
    }
}

/* An inline function's choice counts at its call. */
static void set_errno_below(struct finder *finder, struct path *path, const struct ir_insn *insn)
{
    const struct frame *frame = path_frame(path);
    struct result_source shown = {SOURCE_CONSTANT};
    const struct source_set *set;

    while (frame->depth > 1)
        frame = frame->caller;
    const struct spot at = {path, frame->call};
    const struct ir_expr *value = ir_strip_casts(insn->value);

    if (frame == path_frame(path) && value->kind == IR_LOCAL &&
        value->local < frame->body->param_count && value->local < frame->call->call->arg_count)
        set = sources_of(finder, at, frame->call->call->args[value->local]);
    else if (path_is_constant(path, path_eval(path, insn->value), &shown.value))
        set = source_at(finder, at, shown);
    else
        set = NULL;
    path_set_mark(path, 0, ERRNO_SLOT, (uintptr_t)set);
}

static void before_insn(void *context, struct path *path, const struct ir_insn *insn)
{
    struct finder *finder = context;
    const struct frame *frame = path_frame(path);
    const struct ir_expr *target = insn->target;

    if (!target || !can_hold_result(target->type) || insn->kind == IR_DECLARE)
        return;
    if (insn->kind == IR_ASSIGN && is_errno(finder, frame->body, target)) {
        if (frame->depth)
            set_errno_below(finder, path, insn);
        else
            path_set_mark(path, 0, ERRNO_SLOT, (uintptr_t)sources_of_insn(finder, path, insn));
    } else if (!frame->depth && target->kind == IR_LOCAL &&
               has_mark(&finder->body->locals[target->local])) {
        path_set_mark(path, 0, FIRST_LOCAL_SLOT + target->local,
                      (uintptr_t)sources_of_insn(finder, path, insn));
    }
}

static struct number range_of_value(const struct path *path, struct value value)
{
    struct number range;

    if (!value.id) {
        number_any(&range, POINTER_WIDTH);
        return range;
    }
    path_range(path, value, &range);
    number_resize(&range, POINTER_WIDTH, value.is_signed);
    return range;
}

/* What a condition compares with a constant, or hands to an inline test such as IS_ERR(). */
static const struct ir_expr *tested_operand(const struct finder *finder, const struct ir_expr *expr)
{
    for (int i = 0; i < IR_DEPTH_LIMIT; i++) {
        expr = ir_defining(finder->body, expr);
        const struct ir_local *local =
            expr->kind == IR_LOCAL ? &finder->body->locals[expr->local] : NULL;
        const struct ir_insn *insn = local && !has_mark(local) ? local->definition : NULL;
        const struct ir_call *call = insn && insn->kind == IR_CALL ? insn->call : NULL;

        if (expr->kind == IR_NOT || (expr->kind >= IR_EQ && expr->kind <= IR_GE &&
                                     ir_strip_casts(expr->right)->kind == IR_CONST))
            expr = expr->left;
        else if (call && converted_argument(finder, call, 0))
            expr = converted_argument(finder, call, 0);
        else if (call && call->arg_count == 1 && inline_callee(finder, call))
            expr = call->args[0];
        else
            break;
    }
    return expr;
}

static void note_causes(struct finder *finder, struct path *path, struct decision *test)
{
    const struct ir_expr *operand = tested_operand(finder, test->block->value);

    if (operand->kind != IR_LOCAL)
        return;
    const struct source_set *set =
        sources_of(finder, (struct spot){path, NULL, test->block}, operand);
    const struct number range = range_of_value(path, path_eval(path, operand));

    for (size_t i = 0; set && i < set->count; i++) {
        const struct result_source *call = &finder->sources.items[set->numbers[i]]->shown;
        struct tested_call *known = NULL;

        VEC_EACH (cause, &test->causes)
            known = cause->call == call ? cause : known;
        if (known)
            number_join(&known->range, &range);
        else if (call->kind == SOURCE_CALL)
            VEC_PUSH_IN(finder->arena, &test->causes, (struct tested_call){call, range});
    }
}

static uint64_t edge_key(struct block_edge edge)
{
    return (uint64_t)edge.block << 32 | edge.edge;
}

static void note_held(struct finder *finder, const struct source_set *set, struct block_edge edge)
{
    for (size_t i = 0; i < set->count; i++) {
        struct source *source = finder->sources.items[set->numbers[i]];

        if (is_chosen(source->shown.kind) &&
            map_add(&finder->seen_edges, hash_number(edge_key(edge), set->numbers[i])))
            VEC_PUSH_IN(finder->arena, &source->held, edge);
    }
}

static void on_edge(void *context, struct path *path, const struct ir_block *block, uint32_t index,
                    struct value tested, bool is_back)
{
    struct finder *finder = context;

    (void)is_back;
    if (path_frame(path)->depth)
        return;
    const struct block_edge edge = {(uint32_t)(block - finder->body->blocks), index};
    struct decision *test = map_get(&finder->tests, edge_key(edge));

    if (!test) {
        test = arena_copy(finder->arena, &(struct decision){block, index}, sizeof *test);
        map_put(&finder->tests, edge_key(edge), test);
        VEC_PUSH_IN(finder->arena, &finder->edges, edge);
    }
    if (tested.id)
        note_causes(finder, path, test);
    for (struct mark mark = {0}; path_next_mark(path, &mark);)
        note_held(finder, set_in(mark.data), edge);
}

static void deliver(struct finder *finder, const struct source_set *set, const struct number *range,
                    const struct ir_block *block, bool as_errno)
{
    for (size_t i = 0; set && i < set->count; i++) {
        struct source *source = finder->sources.items[set->numbers[i]];
        struct number part = *range, constant;

        number_constant(&constant, POINTER_WIDTH, (uint64_t)source->shown.value);
        /* A negative constant comes out of an unsigned int as a large one. */
        if (!number_overlaps(&constant, range))
            number_constant(&constant, POINTER_WIDTH, (uint32_t)source->shown.value);
        if (source->shown.kind == SOURCE_CONSTANT && !number_meet(&part, &constant))
            continue;
        number_join(as_errno ? &source->shown.as_errno : &source->shown.returned, &part);
        if (!source->ends)
            source->ends = arena_alloc(finder->arena, finder->body->block_count);
        source->ends[block - finder->body->blocks] = FATE_WINS;
    }
}

static void on_return(void *context, struct path *path, const struct ir_block *block,
                      struct value result)
{
    struct finder *finder = context;
    const struct source_set *in_errno = set_in(path_mark(path, 0, ERRNO_SLOT));
    struct number range = range_of_value(path, result);
    int64_t value;

    if (path_frame(path)->depth || !result.id)
        return;
    /* A NULL or -1 says less than the errno beside it. */
    const bool is_pointer = finder->body->type->kind == IR_TYPE_POINTER;
    const bool only_fails =
        path_is_constant(path, result, &value) && value == (is_pointer ? 0 : -1);

    if (!in_errno || !only_fails)
        deliver(finder, sources_of(finder, (struct spot){path, NULL, block}, block->value), &range,
                block, false);
    if (only_fails || (!is_pointer && path_is_zero(path, result) != ANSWER_YES)) {
        number_between(&range, POINTER_WIDTH, 1, MAX_ERRNO);
        deliver(finder, in_errno, &range, block, true);
    }
}

static void add_decisions(struct finder *finder, struct source *source, const block_edge_vec *edges,
                          uint8_t *fates)
{
    const struct ir_body *body = finder->body;
    bool *goes_on = ARENA_ARRAY(finder->arena, bool, body->block_count);

    VEC_EACH (edge, edges)
        goes_on[edge->block] = true;
    for (uint32_t i = 0; i < body->reachable_count; i++)
        if (!goes_on[i] && !fates[i] && body->blocks[i].exit != IR_UNREACHABLE)
            fates[i] = FATE_LOSES;
    const block_edge_vec deciding = deciding_edges(body, edges, fates, finder->arena);

    VEC_EACH (edge, &deciding)
        VEC_PUSH_IN(finder->arena, &source->shown.decisions,
                    *(struct decision *)map_get(&finder->tests, edge_key(*edge)));
}

/* `err = -EINVAL; if (bad) goto out;` is decided after its assignment, and most others before. */
static void decide(struct finder *finder, struct source *source)
{
    add_decisions(finder, source, &source->held, source->ends);
    if (source->ends[source->block] != FATE_WINS)
        return;
    uint8_t *fates = arena_alloc(finder->arena, finder->body->block_count);

    fates[source->block] = FATE_WINS;
    source->shown.decisions.count = 0;
    add_decisions(finder, source, &finder->edges, fates);
}

static int compare_sources(const void *left, const void *right)
{
    const struct result_source *a = *(const struct result_source *const *)left;
    const struct result_source *b = *(const struct result_source *const *)right;
    int order = COMPARE(a->pos.line, b->pos.line);

    order = order ? order : COMPARE(a->pos.column, b->pos.column);
    order = order ? order : COMPARE(a->kind, b->kind);
    return order ? order : COMPARE(a->value, b->value);
}

struct result_sources find_result_sources(const struct result_request *request, struct arena *arena)
{
    struct finder finder = {request, request->body, arena};
    const struct checker hooks = {
        &finder, on_entry, before_insn, .on_edge = on_edge, .on_return = on_return, .merge = merge};
    struct interp_result run;
    struct map sites = {0};

    interp_run(stored_interp(request->program),
               &(struct interp_request){.body = request->body,
                                        .env = stored_env(request->program, request->world),
                                        .entry = request->entry,
                                        .wants_sites = true,
                                        .checkers = &hooks,
                                        .checker_count = 1,
                                        .ignores_locks = true,
                                        .max_paths = 8},
               arena, &run);
    struct result_sources found = {.over_budget = run.over_budget};

    for (uint32_t i = 0; i < run.site_count; i++)
        map_put(&sites, (uintptr_t)run.sites[i].insn, run.sites[i].args);
    VEC_EACH (item, &finder.sources) {
        struct source *source = *item;

        source->shown.args = map_get(&sites, (uintptr_t)source->shown.insn);
        if (!source->ends)
            continue;
        if (source->block != NO_BLOCK)
            decide(&finder, source);
        VEC_PUSH_IN(arena, &found.sources, &source->shown);
    }
    VEC_SORT(&found.sources, compare_sources);
    map_free(&sites);
    map_free(&finder.source_of);
    map_free(&finder.sets);
    map_free(&finder.seen_edges);
    map_free(&finder.tests);
    return found;
}
