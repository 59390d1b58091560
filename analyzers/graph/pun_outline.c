/* Finds the puns of one body. */
#include <string.h>

#include "analyzers/graph/puns.h"
#include "ir/walk.h"

struct finder {
    const struct ir_body *body;
    const struct model *model;
    enum world world;
    struct outline *outline;
    struct arena *arena;
};

static const struct view UNTYPED = {VIEW_UNTYPED, .name = ""};

static struct view view_of_record(const struct ir_type *record)
{
    return (struct view){VIEW_RECORD, record->symbol, record->name ? record->name : ""};
}

/* What a pointer takes its bytes for. */
static struct view view_through(const struct ir_expr *pointer)
{
    const struct ir_type *type = pointer->type;

    if (type->kind != IR_TYPE_POINTER)
        return UNTYPED;
    type = pointer->kind == IR_ADDRESS ? pointer->left->type : type->target;
    while (type->kind == IR_TYPE_ARRAY)
        type = type->target;
    if (ir_is_record(type))
        return view_of_record(type);
    if (type->kind == IR_TYPE_POINTER && type->target->kind == IR_TYPE_FUNCTION)
        return (struct view){VIEW_FUNCTIONS, .name = ""};
    return type->kind == IR_TYPE_POINTER && type->target->kind == IR_TYPE_VOID
               ? (struct view){VIEW_POINTERS, .name = ""}
               : UNTYPED;
}

static bool same_view(const struct view *a, const struct view *b)
{
    return a->kind == b->kind && !strcmp(a->name, b->name) && (*a->name || a->symbol == b->symbol);
}

static void add_pun(struct finder *finder, struct view from, struct view to)
{
    VEC_EACH (pun, &finder->outline->puns)
        if (same_view(&pun->from, &from) && same_view(&pun->to, &to))
            return;
    VEC_PUSH_IN(finder->arena, &finder->outline->puns, (struct pun){from, to});
}

static void add_conversion(struct finder *finder, struct view from, struct view to)
{
    if (!same_view(&from, &to))
        add_pun(finder, from, to);
}

/* NULL, a new allocation and what lies at an offset, as for container_of(), have had no other type.
 */
static bool has_earlier_type(const struct finder *finder, const struct ir_expr *source)
{
    const struct ir_insn *definition =
        source->kind == IR_LOCAL ? finder->body->locals[source->local].definition : NULL;

    if (definition && definition->kind == IR_CALL) {
        const struct api_function *api = model_call(finder->model, finder->world, definition->call);

        return !api || !api->allocation.is_present;
    }
    return source->kind != IR_CONST && source->kind != IR_POINTER_ADD;
}

static void visit(struct finder *finder, const struct ir_expr *expr)
{
    if (!expr)
        return;
    const struct ir_expr *source = ir_strip_casts(expr);

    if (source != expr && expr->type->kind != IR_TYPE_BOOL && has_earlier_type(finder, source))
        add_conversion(finder, view_through(source), view_through(expr));
    if (source->kind == IR_MEMBER && source->field->in_union) {
        struct view whole = view_of_record(source->left->type);

        add_pun(finder, whole, whole);
    }
    /* A comparison or an offset's base reads nothing through the pointer that it converts. */
    bool reads_nothing =
        (source->kind >= IR_EQ && source->kind <= IR_GE) || source->kind == IR_POINTER_ADD;
    visit(finder, reads_nothing ? ir_strip_casts(source->left) : source->left);
    visit(finder, reads_nothing ? ir_strip_casts(source->right) : source->right);
}

static void visit_call(struct finder *finder, const struct ir_call *call)
{
    const struct api_function *api = model_call(finder->model, finder->world, call);
    bool keeps_nothing = api && api->effect == API_EFFECT_NONE && api->result != API_RESULT_ARG;

    if (api && api->write.kind == API_WRITE_COPY && (uint32_t)api->write.to < call->arg_count &&
        (uint32_t)api->write.from < call->arg_count)
        add_conversion(finder, view_through(ir_strip_casts(call->args[api->write.from])),
                       view_through(ir_strip_casts(call->args[api->write.to])));
    keeps_nothing |= api && api->write.kind;
    visit(finder, call->callee);
    for (uint32_t i = 0; i < call->arg_count; i++)
        visit(finder, keeps_nothing ? ir_strip_casts(call->args[i]) : call->args[i]);
}

void find_puns(const struct ir_body *body, const struct model *model, enum world world,
               struct outline *outline, struct arena *arena)
{
    struct finder finder = {body, model, world, outline, arena};

    for (const struct ir_block *block = body->blocks; block < body->blocks + body->reachable_count;
         block++) {
        for (const struct ir_insn *insn = block->insns; insn < block->insns + block->insn_count;
             insn++) {
            visit(&finder, insn->target);
            visit(&finder, insn->value);
            if (insn->kind == IR_CALL)
                visit_call(&finder, insn->call);
        }
        visit(&finder, block->value);
    }
}
