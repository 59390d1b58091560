#include "lint/checks/sources.h"

#include "base/hash.h"

enum {
    /* Neither counts a function that only passes a call on. */
    STEPS_FOLLOWED = 5,
    RETURNS_FOLLOWED = 2,
    SOURCE_LIMIT = 256, /* past it, the rest counts as one unknown source */
};

static bool are_alike(const struct value_source *a, const struct value_source *b)
{
    if (a->kind != b->kind || a->kind == SOURCE_OTHER)
        return false;
    return a->key == b->key || (a->kind == SOURCE_MEMBER && (a->is_bare || b->is_bare) &&
                                a->field->symbol == b->field->symbol);
}

bool sources_have(const source_vec *sources, const struct value_source *wanted)
{
    VEC_EACH (source, sources)
        if (are_alike(source, wanted))
            return true;
    return false;
}

bool sources_overlap(const source_vec *a, const source_vec *b)
{
    VEC_EACH (source, a)
        if (source->kind != SOURCE_CONSTANT && sources_have(b, source))
            return true;
    return false;
}

bool sources_are_constant(const source_vec *sources)
{
    bool has_constant = false;

    VEC_EACH (source, sources) {
        if (source->kind != SOURCE_CONSTANT && source->kind != SOURCE_LOCAL)
            return false;
        has_constant |= source->kind == SOURCE_CONSTANT;
    }
    return has_constant;
}

/* False if it was there already. */
static bool add(const struct source_finder *finder, struct value_source source, source_vec *out)
{
    if (out->count >= SOURCE_LIMIT) {
        source = (struct value_source){SOURCE_OTHER};
        task_give_up(finder->task);
    }
    VEC_EACH (known, out)
        if (known->kind == source.kind && known->key == source.key && known->body == source.body)
            return false;
    VEC_PUSH_IN(finder->task->arena, out, source);
    return true;
}

/* The members since the last pointer that is no mere name for a part: `&c->sge[0]` is one. */
static struct value_source member_source(const struct ir_body *body, const struct ir_expr *expr)
{
    struct value_source source = {SOURCE_MEMBER, .body = body, .expr = expr};
    int length = 0;

    for (int i = 0; i < IR_DEPTH_LIMIT; i++) {
        if (expr->kind == IR_MEMBER) {
            source.field = source.field ? source.field : expr->field;
            source.key = hash_number(source.key, (uint64_t)expr->field->symbol);
            length++;
        } else if (expr->kind == IR_DEREF) {
            expr = ir_resolve(body, expr->left);
            if (expr->kind == IR_POINTER_ADD)
                expr = ir_resolve(body, expr->left);
            if (expr->kind == IR_MEMBER && !source.field)
                continue;
            if (expr->kind != IR_ADDRESS)
                break;
        } else if (expr->kind != IR_INDEX) {
            break;
        }
        expr = expr->left;
    }
    source.is_bare = length == 1;
    return source.field ? source : (struct value_source){SOURCE_OTHER};
}

static const struct ir_insn *call_at(const struct ir_body *body, uint32_t site)
{
    EACH_INSN (insn, body)
        if (insn->kind == IR_CALL && site-- == 0)
            return insn;
    return NULL;
}

static void collect(const struct source_finder *finder, const struct ir_body *body,
                    const struct ir_expr *expr, source_vec *out, int depth);

static void collect_arguments(const struct source_finder *finder, const struct ir_body *body,
                              uint32_t parameter, source_vec *out, int depth)
{
    const struct function *function = task_with_callers(finder->task, body);

    if ((function->is_open && !ir_is_wrapper(body)) || !function->callers.count)
        add(finder, (struct value_source){SOURCE_OTHER}, out);
    VEC_EACH (edge, &function->callers) {
        const struct ir_body *caller = task_body_of(finder->task, (*edge)->caller);
        const struct ir_insn *call = caller && ((*edge)->kind == EDGE_DIRECT ||
                                                ((*edge)->is_followed && (*edge)->passes_arguments))
                                         ? call_at(caller, (*edge)->site)
                                         : NULL;

        if (call && parameter < call->call->arg_count)
            collect(finder, caller, call->call->args[parameter], out, depth + !ir_is_wrapper(body));
        else
            add(finder, (struct value_source){SOURCE_OTHER}, out);
    }
}

static struct value_source call_source(const struct ir_body *body, const struct ir_insn *call)
{
    return (struct value_source){SOURCE_CALL, (uintptr_t)call, .body = body, .call = call};
}

static void collect_local(const struct source_finder *finder, const struct ir_body *body,
                          const struct ir_expr *expr, source_vec *out, int depth)
{
    struct value_source self = {SOURCE_LOCAL, hash_number((uintptr_t)body, expr->local),
                                .body = body, .expr = expr};

    if (!add(finder, self, out))
        return;
    if (body->locals[expr->local].address_taken)
        add(finder, (struct value_source){SOURCE_OTHER}, out);
    if (expr->local < body->param_count)
        collect_arguments(finder, body, expr->local, out, depth);
    EACH_INSN (insn, body) {
        if (!insn->target || insn->target->kind != IR_LOCAL || insn->target->local != expr->local)
            continue;
        if (insn->kind == IR_ASSIGN)
            collect(finder, body, insn->value, out, depth + 1);
        else if (insn->kind == IR_CALL)
            add(finder, call_source(body, insn), out);
    }
}

static void collect(const struct source_finder *finder, const struct ir_body *body,
                    const struct ir_expr *expr, source_vec *out, int depth)
{
    expr = ir_strip_casts(expr);
    if (expr->kind == IR_ADDRESS)
        expr = expr->left;
    if (expr->kind == IR_CONST)
        add(finder,
            (struct value_source){SOURCE_CONSTANT, expr->constant.value, .body = body,
                                  .expr = expr},
            out);
    else if (expr->kind == IR_LOCAL && depth < STEPS_FOLLOWED)
        collect_local(finder, body, expr, out, depth);
    else
        add(finder, member_source(body, expr), out);
}

void sources_of(const struct source_finder *finder, const struct ir_body *body,
                const struct ir_expr *expr, source_vec *out)
{
    collect(finder, body, expr, out, 0);
}

/* Within its function alone. */
static bool comes_from(const struct source_finder *finder, const struct ir_body *body,
                       const struct ir_expr *expr, const source_vec *sources)
{
    source_vec own = {0};

    collect(finder, body, expr, &own, STEPS_FOLLOWED - 3);
    return sources_overlap(&own, sources);
}

static void collect_result(const struct source_finder *finder, const struct ir_body *body,
                           const struct ir_insn *call, source_vec *out, int depth)
{
    bool is_returned = false;

    if (!call || !add(finder, call_source(body, call), out) || depth == RETURNS_FOLLOWED)
        return;
    for (uint32_t i = 0; i < body->reachable_count; i++)
        is_returned |= body->blocks[i].exit == IR_RETURN && body->blocks[i].value &&
                       comes_from(finder, body, body->blocks[i].value, out);
    if (is_returned)
        VEC_EACH (edge, &task_with_callers(finder->task, body)->callers) {
            const struct ir_body *caller = task_body_of(finder->task, (*edge)->caller);

            if (caller)
                collect_result(finder, caller, call_at(caller, (*edge)->site), out,
                               depth + !ir_is_wrapper(body));
        }
}

void sources_of_result(const struct source_finder *finder, const struct ir_body *body,
                       const struct ir_insn *call, source_vec *out)
{
    collect_result(finder, body, call, out, 0);
}

static void add_copies_in(const struct source_finder *finder, const struct ir_body *body,
                          const source_vec *sources, source_vec *out)
{
    EACH_INSN (insn, body) {
        struct value_source target;

        if (insn->kind != IR_ASSIGN || insn->target->kind == IR_LOCAL)
            continue;
        target = member_source(body, insn->target);
        if (target.kind != SOURCE_MEMBER)
            continue;
        if (comes_from(finder, body, insn->value, sources))
            add(finder, target, out);
        else if (sources_have(sources, &target) && ir_strip_casts(insn->value)->kind != IR_CONST)
            collect(finder, body, insn->value, out, STEPS_FOLLOWED - 1);
    }
}

void sources_add_copies(const struct source_finder *finder, source_vec *sources)
{
    source_vec first = *sources;
    const struct ir_body *last = NULL;

    first.items = arena_copy(finder->task->arena, first.items, first.count * sizeof *first.items);
    VEC_EACH (source, &first)
        if (source->body && source->body != last) {
            add_copies_in(finder, source->body, &first, sources);
            last = source->body;
        }
}
