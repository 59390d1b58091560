#include "query/flow/spots.h"

#include <limits.h>

#include "base/hash.h"
#include "ir/walk.h"

enum {
    MAX_ALIASES = 16 /* locals that only name another's pointer */
};

static const struct spot UNKNOWN = {SPOT_SHARED, .size = -1};

static struct spot behind(const struct ir_body *body, const struct ir_expr *pointer, int aliases);

static struct spot locate(const struct ir_body *body, const struct ir_expr *lvalue, int aliases)
{
    struct spot spot = UNKNOWN;

    if (lvalue->kind == IR_LOCAL)
        spot.local = (int32_t)lvalue->local;
    else if (lvalue->kind == IR_GLOBAL)
        spot.symbol = lvalue->global->symbol;
    else if (lvalue->kind == IR_DEREF)
        spot = behind(body, lvalue->left, aliases);
    else if (lvalue->kind == IR_MEMBER || lvalue->kind == IR_INDEX)
        spot = locate(body, lvalue->left, aliases);
    spot.is_element |= lvalue->kind == IR_INDEX;
    spot.size = lvalue->type->size > 0 ? lvalue->type->size * CHAR_BIT : -1;
    if (lvalue->kind == IR_MEMBER) {
        spot.offset += (int64_t)lvalue->field->bit_offset;
        spot.symbol = lvalue->field->symbol;
        spot.size = lvalue->field->bit_width ? lvalue->field->bit_width : spot.size;
    }
    return spot;
}

/* container_of() moves by a constant number of bytes; any other sum picks an element. */
static struct spot behind_sum(const struct ir_body *body, const struct ir_expr *sum, int aliases)
{
    const struct ir_expr *distance = ir_strip_casts(sum->right);
    struct spot spot = behind(body, sum->left, aliases);

    if (distance->kind != IR_CONST || distance->constant.origin != IR_CONST_OFFSETOF) {
        spot.is_element = true;
        return spot;
    }
    spot.offset += (int32_t)distance->constant.value * sum->scale * CHAR_BIT;
    spot.size = -1;
    spot.symbol = 0;
    return spot;
}

static struct spot behind(const struct ir_body *body, const struct ir_expr *pointer, int aliases)
{
    pointer = ir_strip_casts(pointer);
    if (pointer->kind == IR_ADDRESS)
        return locate(body, pointer->left, aliases);
    if (pointer->kind == IR_POINTER_ADD)
        return behind_sum(body, pointer, aliases);
    if (pointer->kind != IR_LOCAL || pointer->type->kind != IR_TYPE_POINTER)
        return UNKNOWN;
    const struct ir_insn *definition = body->locals[pointer->local].definition;

    if (definition && definition->kind == IR_ASSIGN && aliases < MAX_ALIASES) {
        const struct spot named = behind(body, definition->value, aliases + 1);

        if (named.local != SPOT_SHARED || named.symbol)
            return named;
    }
    return spot_of_parameter(pointer->local, true);
}

struct spot spot_at(const struct ir_body *body, const struct ir_expr *lvalue)
{
    return locate(body, lvalue, 0);
}

struct spot spot_behind(const struct ir_body *body, const struct ir_expr *pointer)
{
    return behind(body, pointer, 0);
}

static bool is_copy_of_record(const struct ir_body *body, int32_t local)
{
    EACH_INSN (insn, body)
        if (insn->kind == IR_ASSIGN && ir_is_record(insn->target->type)) {
            const struct spot target = spot_at(body, insn->target);

            if (target.local == local && !target.is_indirect)
                return true;
        }
    return false;
}

bool spot_lies_in(const struct ir_body *body, struct spot value, struct spot whole)
{
    if (value.local == SPOT_SHARED)
        return value.symbol == whole.symbol &&
               (whole.local == SPOT_SHARED || whole.is_indirect || value.is_on_stack_too ||
                is_copy_of_record(body, whole.local));
    return value.local == whole.local && value.is_indirect == whole.is_indirect &&
           value.offset >= whole.offset &&
           (whole.size < 0 || value.offset < whole.offset + whole.size);
}

struct spot spot_moved(struct spot value, struct spot from, struct spot to)
{
    if (value.local != SPOT_SHARED)
        to.offset += value.offset - from.offset;
    /* A record of one member, such as an atomic, goes by the name of what holds it. */
    if (!to.symbol || to.size != value.size)
        to.symbol = value.symbol;
    to.size = value.size;
    to.is_element |= value.is_element;
    to.is_changed = value.is_changed;
    return to;
}

bool spot_is_overwritten(const struct ir_body *body, struct spot value, const struct ir_insn *insn)
{
    if (!insn->target || value.local < 0 || value.is_element)
        return false;
    const struct spot target = spot_at(body, insn->target);

    return !target.is_element && spot_lies_in(body, value, target);
}

bool spot_feeds(const struct ir_body *body, struct spot value, const struct ir_expr *expr)
{
    if (!expr)
        return false;
    if (ir_is_lvalue(expr))
        return !ir_is_record(expr->type) && spot_lies_in(body, value, spot_at(body, expr));
    if (expr->kind == IR_CAST || expr->kind == IR_POINTER_ADD)
        return spot_feeds(body, value, expr->left);
    return expr->kind >= IR_NEGATE && expr->kind <= IR_XOR && expr->kind != IR_NOT &&
           (spot_feeds(body, value, expr->left) || spot_feeds(body, value, expr->right));
}

uint64_t spot_hash(uint64_t seed, struct spot spot)
{
    const int64_t parts[] = {spot.local, spot.is_indirect, spot.is_changed,
                             spot.local == SPOT_SHARED ? spot.symbol : spot.offset};

    return hash_bytes(seed, parts, sizeof parts);
}
