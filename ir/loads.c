#include "ir/loads.h"

#include "base/hash.h"
#include "ir/walk.h"

/* What an expression was last seen to be, in the order of the blocks. */
struct clue {
    const char *name;
    bool is_function; /* of that name, and not the text */
    uint64_t slot;    /* whose address it is */
};

struct finder {
    const struct ir_body *body;
    ir_name_filter *is_wanted;
    const void *context;
    struct arena *arena;
    struct clue *locals;
    const struct ir_expr *row; /* the record that was stored to last */
    struct clue of_row;
    struct ir_pos pos;
    ir_load_vec loads;
};

uint64_t ir_slot_of(const struct ir_body *body, const struct ir_expr *lvalue)
{
    switch (lvalue->kind) {
    case IR_MEMBER:
        return (uint64_t)lvalue->field->symbol;
    case IR_GLOBAL:
        return (uint64_t)lvalue->global->symbol;
    case IR_LOCAL:
        return hash_number((uint64_t)body->symbol, lvalue->local);
    case IR_INDEX:
        return lvalue->right->kind == IR_CONST && ir_slot_of(body, lvalue->left)
                   ? hash_number(ir_slot_of(body, lvalue->left), lvalue->right->constant.value)
                   : 0;
    default:
        return 0;
    }
}

static bool may_hold_function(const struct ir_type *type)
{
    return type->kind == IR_TYPE_POINTER &&
           (type->target->kind == IR_TYPE_FUNCTION || type->target->kind == IR_TYPE_VOID);
}

static struct clue clue_of(const struct finder *finder, const struct ir_expr *expr)
{
    expr = ir_strip_casts(expr);
    if (expr->kind == IR_LOCAL)
        return finder->locals[expr->local];
    if (expr->kind != IR_ADDRESS)
        return (struct clue){0};
    const struct ir_expr *object = expr->left;

    if (object->kind == IR_STRING)
        return (struct clue){object->string.bytes &&
                                     finder->is_wanted(finder->context, object->string.bytes)
                                 ? object->string.bytes
                                 : NULL};
    if (may_hold_function(object->type))
        return (struct clue){.slot = ir_slot_of(finder->body, object)};
    return object->kind == IR_LOCAL ? finder->locals[object->local]
                                    : (struct clue){0}; /* a std::string */
}

static void add_load(struct finder *finder, uint64_t slot, const char *name)
{
    if (slot && name)
        VEC_PUSH_IN(finder->arena, &finder->loads, (struct ir_load){slot, name, finder->pos});
}

static void read_call(struct finder *finder, const struct ir_insn *insn)
{
    const struct ir_call *call = insn->call;
    string_vec names = {0};
    VEC(uint64_t) slots = {0};

    for (uint32_t i = 0; i < call->arg_count; i++) {
        const struct clue clue = clue_of(finder, call->args[i]);

        if (clue.name)
            VEC_PUSH_IN(finder->arena, &names, clue.name);
        if (clue.slot)
            VEC_PUSH_IN(finder->arena, &slots, clue.slot);
    }
    for (size_t i = 0; names.count == slots.count && i < names.count; i++)
        add_load(finder, slots.items[i], names.items[i]);
    const char *name = names.count == 1 ? names.items[0] : NULL;
    const struct ir_expr *first = call->arg_count ? ir_strip_casts(call->args[0]) : NULL;

    if (insn->target) {
        finder->locals[insn->target->local] = (struct clue){name, true};
        add_load(finder,
                 may_hold_function(insn->target->type) ? ir_slot_of(finder->body, insn->target) : 0,
                 name);
    } else if (name && first->kind == IR_ADDRESS && first->left->kind == IR_LOCAL &&
               ir_is_record(first->left->type)) {
        finder->locals[first->left->local] = (struct clue){name};
    }
}

static bool is_same_row(const struct ir_body *body, const struct ir_expr *a,
                        const struct ir_expr *b)
{
    return a && ir_slot_of(body, a) && ir_slot_of(body, a) == ir_slot_of(body, b);
}

static void read_row(struct finder *finder, const struct ir_expr *row, struct clue clue)
{
    if (!is_same_row(finder->body, finder->row, row))
        finder->of_row = (struct clue){0};
    finder->row = row;
    if (clue.name)
        finder->of_row.name = clue.name;
    if (clue.slot)
        finder->of_row.slot = clue.slot;
    add_load(finder, finder->of_row.slot, finder->of_row.name);
}

static void read_assignment(struct finder *finder, const struct ir_insn *insn)
{
    const struct ir_expr *target = insn->target;
    const struct clue clue = clue_of(finder, insn->value);

    if (target->kind == IR_LOCAL)
        finder->locals[target->local] = clue;
    if (clue.is_function && may_hold_function(target->type))
        add_load(finder,
                 target->kind == IR_DEREF ? clue_of(finder, target->left).slot
                                          : ir_slot_of(finder->body, target),
                 clue.name);
    else if (target->kind == IR_MEMBER && !clue.is_function && (clue.name || clue.slot))
        read_row(finder, target->left, clue);
}

ir_load_vec ir_find_loads(const struct ir_body *body, ir_name_filter *is_wanted,
                          const void *context, struct arena *arena)
{
    struct finder finder = {body, is_wanted, context, arena,
                            ARENA_ARRAY(arena, struct clue, body->local_count)};

    EACH_INSN (insn, body) {
        finder.pos = insn->pos;
        if (insn->kind == IR_CALL)
            read_call(&finder, insn);
        else if (insn->kind == IR_ASSIGN)
            read_assignment(&finder, insn);
    }
    return finder.loads;
}
