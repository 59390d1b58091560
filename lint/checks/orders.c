/* A fixpoint over all stores, arguments and returns, without regard to paths. A variable that
 * holds both orders at different times, as after a conversion in place, is thus never blamed. */
#include "lint/checks/orders.h"

#include "base/hash.h"

enum {
    RESULT_INDEX = -1,
};

static const uint64_t LOCAL_KEYS = UINT32_MAX; /* up to this, a key is the function's alone */

static uint64_t local_key(symbol_id function, int64_t index)
{
    return hash_number((uint64_t)function, (uint64_t)index);
}

/* 0 if the lvalue is no variable, member or element of one. */
static uint64_t variable_key(const struct ir_body *body, const struct ir_expr *lvalue)
{
    while (lvalue->kind == IR_INDEX)
        lvalue = lvalue->left;
    if (lvalue->kind == IR_LOCAL)
        return lvalue->local < body->param_count ? local_key(body->symbol, lvalue->local)
                                                 : lvalue->local + 1;
    if (lvalue->kind == IR_MEMBER)
        return (uint64_t)lvalue->field->symbol;
    return lvalue->kind == IR_GLOBAL ? (uint64_t)lvalue->global->symbol : 0;
}

static unsigned stored_in(const struct orders *orders, uint64_t key)
{
    const struct map_entry *entry = key ? map_find(&orders->variables, key) : NULL;
    const blob_vec stores = key > LOCAL_KEYS ? task_facts(orders->task, ~key) : (blob_vec){0};
    unsigned order = entry ? (unsigned)entry->number : 0;

    VEC_EACH (value, &stores)
        order |= (unsigned)fact_number(*value);
    return order;
}

/* Facts are stated bit by bit, so that they change only when the orders do. */
static void store(struct orders *orders, uint64_t key, unsigned order)
{
    struct map_entry *entry = key && order ? map_entry(&orders->variables, key) : NULL;
    unsigned added = entry ? order & ~(unsigned)entry->number : 0;

    if (!added)
        return;
    entry->number |= added;
    orders->has_changed = true;
    for (; added && key > LOCAL_KEYS; added &= added - 1)
        task_state_number(orders->task, ~key, added & -added);
}

static bool is_big_type(const struct orders *orders, const struct ir_type *type)
{
    if (type->kind == IR_TYPE_INT && type->typedefs)
        VEC_EACH (name, &orders->facts->big_types)
            if (ir_has_typedef(type, *name))
                return true;
    return false;
}

bool order_is_swap(const struct orders *orders, const struct ir_call *call)
{
    return call->arg_count == 1 &&
           (syntax_swaps_bytes(call) || name_table_for_call(&orders->facts->swaps, call, NULL));
}

static unsigned declared_order(const struct orders *orders, const struct ir_body *body,
                               const struct ir_expr *lvalue)
{
    const struct ir_field *field = lvalue->kind == IR_MEMBER ? lvalue->field : NULL;

    /* A temporary, or a macro's variable, has whatever type its first operand had. */
    if (lvalue->kind == IR_LOCAL &&
        (!body->locals[lvalue->local].name || body->locals[lvalue->local].from_macro))
        return 0;
    if (is_big_type(orders, lvalue->type) ||
        syntax_is_any_member(field, &orders->facts->big_members))
        return ORDER_BIG;
    return syntax_is_any_member(field, &orders->facts->host_members) ? ORDER_HOST : 0;
}

unsigned order_wanted(const struct orders *orders, const struct ir_body *body,
                      const struct ir_expr *lvalue)
{
    return stored_in(orders, variable_key(body, lvalue)) & ORDER_IN_PLACE
               ? 0
               : declared_order(orders, body, lvalue);
}

unsigned order_wanted_by_call(const struct orders *orders, const struct ir_call *call,
                              uint32_t index)
{
    uintptr_t bit = index < API_MAX_ARGS ? (uintptr_t)1 << index : 0;

    if ((uintptr_t)name_table_for_call(&orders->facts->big_arguments, call, NULL) & bit)
        return ORDER_BIG;
    return (uintptr_t)name_table_for_call(&orders->facts->host_arguments, call, NULL) & bit
               ? ORDER_HOST
               : 0;
}

/* A large one may well have been swapped by a macro that the compiler has folded. */
static unsigned order_of_constant(const struct ir_expr *expr)
{
    uint64_t value = expr->constant.value;
    int64_t size = expr->type->size;

    if (value == 0 || value == UINT64_MAX || value == UINT32_MAX || value == UINT16_MAX)
        return 0;
    return !expr->constant.name || value <= UINT8_MAX ||
                   (size > 2 && value < UINT16_MAX && (value & UINT8_MAX))
               ? ORDER_HOST
               : ORDER_PLAIN;
}

static unsigned order_of_lvalue(const struct orders *orders, const struct ir_body *body,
                                const struct ir_expr *lvalue)
{
    unsigned stored = stored_in(orders, variable_key(body, lvalue));
    unsigned declared = declared_order(orders, body, lvalue);
    unsigned order = stored & (ORDER_BIG | ORDER_HOST | ORDER_PLAIN | ORDER_SWAPPED);

    if (stored & ORDER_IN_PLACE)
        return ORDER_SWAPPED;
    if (declared || lvalue->kind == IR_LOCAL)
        return declared ? declared : order;
    /* Anything may be copied into memory, so only a store of a big-endian value tells of it. */
    return order == ORDER_BIG || (order & (ORDER_BIG | ORDER_SWAPPED)) ? order : ORDER_PLAIN;
}

unsigned order_of(const struct orders *orders, const struct ir_body *body,
                  const struct ir_expr *expr)
{
    unsigned left, right;

    if (expr->type->kind != IR_TYPE_INT || expr->type->size < 2)
        return expr->kind == IR_CONST ? order_of_constant(expr) : ORDER_PLAIN;
    if (expr->kind == IR_CONST)
        return expr->constant.name && is_big_type(orders, expr->type) &&
                       order_of_constant(expr) != ORDER_HOST
                   ? ORDER_SWAPPED
                   : order_of_constant(expr);
    if (ir_is_lvalue(expr))
        return order_of_lvalue(orders, body, expr);
    if (!expr->left)
        return ORDER_PLAIN;
    left = order_of(orders, body, expr->left);
    /* A cast to or from a big-endian type of the same size is how programs overrule Sparse. */
    if (expr->kind == IR_CAST)
        return expr->is_explicit && (is_big_type(orders, expr->type) ||
                                     (is_big_type(orders, expr->left->type) &&
                                      expr->type->size <= expr->left->type->size))
                   ? ORDER_SWAPPED
                   : left;
    right = expr->right ? order_of(orders, body, expr->right) : 0;
    if (expr->kind == IR_AND || expr->kind == IR_OR || expr->kind == IR_XOR ||
        expr->kind == IR_COMPLEMENT)
        return (left | right) & ORDER_SWAPPED            ? ORDER_SWAPPED
               : left == ORDER_BIG || right == ORDER_BIG ? ORDER_BIG
                                                         : left | right;
    if ((left | right) & (ORDER_BIG | ORDER_SWAPPED))
        return ORDER_SWAPPED;
    return expr->kind == IR_SHL || expr->kind == IR_SHR ? ORDER_PLAIN : ORDER_HOST;
}

static unsigned swapped(unsigned order)
{
    return (order & ORDER_BIG ? ORDER_HOST : 0) | (order & ORDER_HOST ? ORDER_BIG : 0) |
           (order & (ORDER_PLAIN | ORDER_SWAPPED) ? ORDER_SWAPPED : 0);
}

bool order_is_converted_later(const struct orders *orders, const struct ir_body *body,
                              const struct ir_expr *lvalue)
{
    return stored_in(orders, variable_key(body, lvalue)) & ORDER_IS_CONVERTED;
}

static unsigned order_of_result(const struct orders *orders, const struct ir_body *body,
                                const struct ir_insn *insn)
{
    const struct ir_global *callee = ir_callee(insn->call);

    if (order_is_swap(orders, insn->call))
        return swapped(order_of(orders, body, insn->call->args[0]));
    if (is_big_type(orders, insn->target->type))
        return ORDER_BIG;
    if (callee)
        return task_callee(orders->task, callee)
                   ? stored_in(orders, local_key(callee->symbol, RESULT_INDEX))
                   : ORDER_PLAIN;
    size_t count;
    const struct edge *edges = program_targets(body, insn->call, &count);
    unsigned order = count ? 0 : ORDER_PLAIN;

    for (size_t i = 0; i < count; i++)
        order |= edges[i].is_followed
                     ? stored_in(orders, local_key(edges[i].callee->symbol, RESULT_INDEX))
                     : ORDER_PLAIN;
    return order;
}

static void infer_from_call(struct orders *orders, const struct ir_body *body,
                            const struct ir_insn *insn)
{
    const struct ir_call *call = insn->call;
    const struct ir_body *callee = task_body(orders->task, ir_callee(call));

    if (insn->target)
        store(orders, variable_key(body, insn->target), order_of_result(orders, body, insn));
    for (uint32_t i = 0; i < call->arg_count; i++) {
        const struct ir_expr *arg = ir_strip_casts(call->args[i]);

        if (order_is_swap(orders, call) || order_wanted_by_call(orders, call, i) == ORDER_BIG)
            store(orders, variable_key(body, ir_resolve(body, arg)),
                  arg->kind == IR_ADDRESS ? 0 : ORDER_IS_CONVERTED);
        if (arg->kind == IR_ADDRESS && arg->left->type->kind == IR_TYPE_INT)
            store(orders, variable_key(body, arg->left),
                  order_wanted_by_call(orders, call, i) == ORDER_BIG ? ORDER_BIG : ORDER_PLAIN);
        else if (callee && i < callee->param_count && !order_is_swap(orders, call))
            store(orders, local_key(callee->symbol, i), order_of(orders, body, call->args[i]));
    }
}

static void infer_from_store(struct orders *orders, const struct ir_body *body,
                             const struct ir_insn *insn)
{
    const struct ir_insn *source = syntax_defining_call(body, insn->value);
    uint64_t key = variable_key(body, insn->target);

    if (source && order_is_swap(orders, source->call) && key &&
        variable_key(body, ir_resolve(body, source->call->args[0])) == key)
        store(orders, key, ORDER_IN_PLACE);
    /* One that only ever gets host values, and is swapped on its way out, just has the wrong type.
     */
    if (source && order_is_swap(orders, source->call) &&
        declared_order(orders, body, insn->target) == ORDER_BIG) {
        uint64_t from = variable_key(body, ir_resolve(body, source->call->args[0]));

        if ((stored_in(orders, from) & ~ORDER_IS_CONVERTED) == ORDER_HOST &&
            declared_order(orders, body, ir_resolve(body, source->call->args[0])) == ORDER_BIG)
            store(orders, from, ORDER_IN_PLACE);
    }
    if (declared_order(orders, body, insn->target) == ORDER_BIG)
        store(orders, variable_key(body, ir_strip_casts(insn->value)), ORDER_IS_CONVERTED);
    store(orders, key, order_of(orders, body, insn->value));
}

static void infer_in(struct orders *orders)
{
    const struct function *function = orders->task->function;
    const struct ir_body *body = orders->task->body;
    bool has_unseen_callers = !function->callers.count;

    VEC_EACH (edge, &function->callers)
        has_unseen_callers |= (*edge)->kind != EDGE_DIRECT;
    for (uint32_t i = 0; i < body->param_count && has_unseen_callers; i++)
        store(orders, local_key(body->symbol, i), ORDER_PLAIN);
    EACH_INSN (insn, body) {
        if (insn->kind == IR_CALL)
            infer_from_call(orders, body, insn);
        else if (insn->kind == IR_ASSIGN && insn->target->type->kind == IR_TYPE_INT)
            infer_from_store(orders, body, insn);
        else if (insn->kind == IR_CLOBBER && insn->target)
            store(orders, variable_key(body, insn->target), ORDER_SWAPPED);
    }
    for (uint32_t i = 0; i < body->reachable_count; i++)
        if (body->blocks[i].exit == IR_RETURN && body->blocks[i].value)
            store(orders, local_key(body->symbol, RESULT_INDEX),
                  order_of(orders, body, body->blocks[i].value));
}

void orders_infer(struct orders *orders)
{
    do {
        orders->has_changed = false;
        infer_in(orders);
    } while (orders->has_changed);
}
