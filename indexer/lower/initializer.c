/* Initializers. libclang gives a list as it was written, so this follows C's rules for the
 * "current object": designators, elided braces, and later values that replace earlier ones. */
#include <string.h>

#include "indexer/lower/blocks.h"
#include "indexer/lower/expression.h"
#include "indexer/lower/initializer.h"
#include "indexer/lower/leaves.h"
#include "indexer/lower/lengths.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

enum {
    RANGE_LIMIT = 1024 /* a longer `[a ... b]` is one store to an unknown element */
};

/* A part of the object, and for an aggregate, which of its parts comes next. */
struct part {
    CXType type; /* canonical */
    const struct ir_expr *lvalue;
    const member_vec *members; /* NULL for an array */
    uint64_t next, count;
    bool is_anonymous; /* a struct or union whose `lvalue` is that of the record around it */
};

typedef VEC(struct part) part_path;

struct store {
    const struct ir_expr *target, *value;
};

struct filler {
    struct builder *builder;
    VEC(struct store) stores;
    struct map filled; /* parts that were stored in, by key_of() */
};

static struct part part_at(struct builder *b, const struct ir_expr *lvalue, CXType type)
{
    struct part part = {clang_getCanonicalType(type), lvalue};
    if (part.type.kind == CXType_Record) {
        part.members = members_of(b->types, part.type);
        part.count = part.members->count;
    } else if (lvalue->type->kind == IR_TYPE_ARRAY) {
        long long length = clang_getArraySize(part.type);
        part.count = length < 0 ? UINT64_MAX : (uint64_t)length;
    }
    return part;
}

static bool is_aggregate(const struct part *part)
{
    return part->members || part->lvalue->type->kind == IR_TYPE_ARRAY;
}

static struct part element_at(struct builder *b, const struct part *array,
                              const struct ir_expr *index)
{
    const struct ir_expr *element =
        make_expr(b, IR_INDEX, array->lvalue->type->target, index->pos, array->lvalue, index);
    return part_at(b, element, clang_getArrayElementType(array->type));
}

/* The part that comes next in `whole`, which moves on. */
static struct part take_part(struct builder *b, struct part *whole, struct ir_pos pos)
{
    uint64_t index = whole->next++;
    if (!whole->members)
        return element_at(b, whole, make_constant(b, &index_type, pos, index));
    if (clang_getTypeDeclaration(whole->type).kind == CXCursor_UnionDecl)
        whole->next = whole->count;
    CXCursor member = whole->members->items[index];
    const struct ir_field *field = field_from(b->types, member);
    const struct ir_expr *lvalue =
        field ? make_member(b, whole->lvalue, field, field->type, pos) : whole->lvalue;
    struct part part = part_at(b, lvalue, clang_getCursorType(member));
    part.is_anonymous = !field;
    return part;
}

static uint64_t key_of(const struct ir_expr *lvalue)
{
    if (lvalue->kind == IR_MEMBER)
        return key_of(lvalue->left) * 0x9e3779b97f4a7c15U + (uint64_t)lvalue->field->symbol;
    if (lvalue->kind == IR_INDEX)
        return key_of(lvalue->left) * 0x9e3779b97f4a7c15U + lvalue->right->constant.value + 1;
    return 1;
}

/* Braces set all of a part anew. */
static void forget_stores(struct filler *filler, const struct ir_expr *lvalue)
{
    uint64_t key = key_of(lvalue);
    if (map_add(&filler->filled, key))
        return;
    size_t kept = 0;
    VEC_EACH (store, &filler->stores) {
        const struct ir_expr *whole = store->target;
        while (depth_of_expr(whole) > depth_of_expr(lvalue))
            whole = whole->left;
        if (key_of(whole) != key)
            filler->stores.items[kept++] = *store;
    }
    filler->stores.count = kept;
}

static const struct ir_expr *initial_value(struct builder *b, const struct ast *node)
{
    unsigned effects = b->effect_count, branches = b->branch_count;
    const struct ir_expr *value = lower_expr(b, node, USE_VALUE);
    if (!b->body->is_initializer)
        return b->effect_count == effects || node->parent->kind != CXCursor_InitListExpr
                   ? value
                   : saved(b, as_value(b, value));
    bool is_computed = b->branch_count != branches;
    if (value->kind == IR_CONST || (!is_computed && !ir_is_integer(value->type)))
        return value;
    const struct ir_expr *constant = lower_constant(b, node);
    if (constant || !is_computed)
        return constant ? constant : value;
    b->body->unknown_count++;
    return make_unknown(b, value->type, value->pos);
}

static bool is_whole_value(struct builder *b, const struct part *part, const struct ast *node)
{
    if (!is_aggregate(part))
        return true;
    const struct ir_type *type = part->lvalue->type;
    if (part->members)
        return !part->is_anonymous && is_same_type(type_of(b, node), type);
    const struct ast *bare = unwrapped(node);
    return ir_is_integer(type->target) && type_of(b, bare)->kind == IR_TYPE_ARRAY;
}

static void add_store(struct filler *filler, const struct ir_expr *target,
                      const struct ir_expr *value)
{
    VEC_PUSH_IN(filler->builder->arena, &filler->stores, (struct store){target, value});
    for (; target->left; target = target->left)
        map_add(&filler->filled, key_of(target->left));
}

/* The list of a record's compound literal, which can fill its target at once; else `node`. */
static const struct ast *without_literal(struct builder *b, const struct ast *node,
                                         const struct ir_type *target)
{
    const struct ast *literal = ir_is_record(target) ? unwrapped(node) : node;
    bool fits = literal->kind == CXCursor_CompoundLiteralExpr && literal->last &&
                ir_is_record(target) && is_same_type(type_of(b, literal), target);
    return fits ? literal->last : node;
}

static void fill_list(struct filler *filler, struct part whole, const struct ast *list);

/* Puts a value into `part`; without braces, into the first of its parts that takes it. `value` is
 * lowered once, also if a range repeats it. */
static void fill_part(struct filler *filler, part_path *path, struct part part,
                      const struct ast *node, const struct ir_expr **value)
{
    struct builder *b = filler->builder;
    if (!part.is_anonymous)
        node = without_literal(b, node, part.lvalue->type);
    if (node->kind == CXCursor_InitListExpr) {
        if (!part.is_anonymous)
            forget_stores(filler, part.lvalue);
        fill_list(filler, part, node);
        return;
    }
    while (!is_whole_value(b, &part, node) && part.count) {
        VEC_PUSH_IN(b->arena, path, part);
        part = take_part(b, &VEC_LAST(path), part.lvalue->pos);
    }
    if (!*value)
        *value =
            initial_value(b, part.lvalue->type->kind == IR_TYPE_ARRAY ? unwrapped(node) : node);
    if (is_whole_value(b, &part, node))
        add_store(filler, part.lvalue, *value);
}

/* How many of the designators from `step` on are the ends of ranges. `[1][2]` and `[1 ... 2]` have
 * the same cursors, but lead to parts of different types. */
static unsigned range_count(const struct part *array, const struct ast *step)
{
    unsigned indexes = 0, dimensions = 0;
    for (; step->next && step->kind != CXCursor_MemberRef; step = step->next)
        indexes++;
    CXType given = clang_getCanonicalType(clang_getCursorType(unwrapped(step)->cursor));
    for (CXType type = array->type; clang_getArrayElementType(type).kind != CXType_Invalid;
         type = clang_getCanonicalType(clang_getArrayElementType(type)))
        dimensions++;
    bool fills_array = step->kind == CXCursor_InitListExpr || step->kind == CXCursor_StringLiteral;
    for (; fills_array && dimensions > 1 && given.kind == CXType_ConstantArray;
         given = clang_getCanonicalType(clang_getArrayElementType(given)))
        dimensions--;
    return indexes > dimensions ? indexes - dimensions : 0;
}

static bool starts_range(struct builder *b, const struct part *array, const struct ast *step)
{
    if (!range_count(array, step))
        return false;
    bool has_rows = array->lvalue->type->target->kind == IR_TYPE_ARRAY;
    return !has_rows || !follows_bracket(b, position_of(b, step->next));
}

static bool seek_member(struct part *record, const struct ast *step)
{
    const void *member = clang_getCursorReferenced(step->cursor).data[0];
    /* Members mostly come in their order, so the search starts behind the last one. */
    for (uint64_t i = 0; record->members && i < record->count; i++) {
        uint64_t index = (record->next + i) % record->count;
        if (record->members->items[index].data[0] == member) {
            record->next = index;
            return true;
        }
    }
    return false;
}

static bool follow_designator(struct filler *filler, part_path *path, const struct ast *step,
                              const struct ir_expr **value);

static bool enter_part(struct filler *filler, part_path *path, struct part part,
                       const struct ast *rest, const struct ir_expr **value)
{
    if (!rest->next) {
        fill_part(filler, path, part, rest, value);
        return true;
    }
    VEC_PUSH_IN(filler->builder->arena, path, part);
    return follow_designator(filler, path, rest, value);
}

static bool follow_designator(struct filler *filler, part_path *path, const struct ast *step,
                              const struct ir_expr **value)
{
    struct builder *b = filler->builder;
    size_t depth = path->count;
    struct part *whole = &VEC_LAST(path);
    struct ir_pos pos = position_of(b, step);
    if (step->kind == CXCursor_MemberRef)
        return seek_member(whole, step) &&
               enter_part(filler, path, take_part(b, whole, pos), step->next, value);

    if (whole->members || !is_aggregate(whole))
        return false;
    const struct ir_expr *index = lower_value(b, step);
    if (index->kind != IR_CONST)
        return false;
    uint64_t first = index->constant.value, last = first;
    if (starts_range(b, whole, step) && !evaluate(step = step->next, &last))
        return false;
    whole->next = last + 1;
    if (last - first >= RANGE_LIMIT) {
        index = make_unknown(b, &index_type, pos);
        last = first;
    }
    for (uint64_t i = 0; i <= last - first; i++) {
        path->count = depth;
        struct part element = element_at(b, &VEC_LAST(path),
                                         i ? make_constant(b, &index_type, pos, first + i) : index);
        if (!enter_part(filler, path, element, step->next, value))
            return false;
    }
    return true;
}

static bool is_designated(const struct ast *node)
{
    return node->kind == CXCursor_UnexposedExpr && node->child_count >= 2 &&
           clang_getCursorType(node->cursor).kind == CXType_Void;
}

static void fill_list(struct filler *filler, struct part whole, const struct ast *list)
{
    struct builder *b = filler->builder;
    part_path path = {0};
    const struct ir_expr *value = NULL;
    const struct ast *first = list->first;
    if (first && !is_designated(first) &&
        (!is_aggregate(&whole) || (!whole.members && first->kind != CXCursor_InitListExpr &&
                                   is_whole_value(b, &whole, first)))) {
        fill_part(filler, &path, whole, first, &value); /* `{1}` for a number, `{"text"}` */
        return;
    }

    VEC_PUSH_IN(b->arena, &path, whole);
    AST_EACH_CHILD (item, list) {
        value = NULL;
        if (is_designated(item)) {
            path.count = 1;
            if (!follow_designator(filler, &path, item->first, &value))
                add_store(filler, whole.lvalue,
                          emit_opaque(b, item, "a designator that names no part"));
            continue;
        }
        while (path.count > 1 && VEC_LAST(&path).next >= VEC_LAST(&path).count)
            path.count--;
        if (VEC_LAST(&path).next < VEC_LAST(&path).count)
            fill_part(filler, &path, take_part(b, &VEC_LAST(&path), position_of(b, item)), item,
                      &value);
    }
}

void lower_initializer(struct builder *b, const struct ir_expr *object, CXType type,
                       const struct ast *node, struct ir_pos pos)
{
    node = without_literal(b, node, object->type);
    bool is_list = node->kind == CXCursor_InitListExpr;
    bool is_array = object->type->kind == IR_TYPE_ARRAY;
    if (!is_list && !is_array) {
        emit_assign(b, pos, object, initial_value(b, node));
        return;
    }
    struct filler filler = {.builder = b};
    if (is_list)
        fill_list(&filler, part_at(b, object, type), node);
    else
        add_store(&filler, object, initial_value(b, unwrapped(node)));

    if (is_scalar(object->type) && !filler.stores.count)
        add_store(&filler, object, make_constant(b, &int_type, pos, 0));
    if (!is_scalar(object->type))
        emit(b, (struct ir_insn){IR_ZERO, pos, object});
    VEC_EACH (store, &filler.stores)
        emit_assign(b, store->target == object ? pos : store->target->pos, store->target,
                    store->value);
    map_free(&filler.filled);
}

const struct ir_expr *lower_compound_literal(struct builder *b, const struct ast *node)
{
    struct ir_pos pos = position_of(b, node);
    lower_lengths(b, node, node->last);
    const struct ir_expr *object =
        add_local(b, (struct local){.ir = {.type = type_of(b, node), .pos = pos}});
    lower_initializer(b, object, clang_getCursorType(node->cursor), node->last, pos);
    return object;
}
