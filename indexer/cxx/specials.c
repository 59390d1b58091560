/* Destruction, default construction, copies and moves, of any type. */
#include "indexer/cxx/calls.h"
#include "indexer/cxx/library_calls.h"
#include "indexer/cxx/virtuals.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

enum {
    UNROLL_LIMIT = 8 /* a longer array is a loop */
};

static struct object element_at(struct builder *b, struct object array, const struct ir_expr *index)
{
    return (struct object){
        make_expr(b, IR_INDEX, array.at->type->target, index->pos, array.at, index),
        clang_getCanonicalType(clang_getArrayElementType(array.type))};
}

static void run_on_element(struct builder *b, enum special kind, struct object to,
                           const struct object *from, const struct ir_expr *index)
{
    struct object source = from ? element_at(b, *from, index) : to;
    run_special(b, kind, element_at(b, to, index), from ? &source : NULL, index->pos);
}

static void run_on_array(struct builder *b, enum special kind, struct object to,
                         const struct object *from, struct ir_pos pos)
{
    long long count = clang_getArraySize(to.type);
    if (count >= 0 && count <= UNROLL_LIMIT) {
        for (long long i = 0; i < count; i++)
            run_on_element(
                b, kind, to, from,
                make_constant(b, &index_type, pos,
                              (uint64_t)(kind == SPECIAL_DESTRUCTOR ? count - 1 - i : i)));
        return;
    }
    struct block *head = add_block(b);
    enter(b, head, pos);
    struct block *after = begin_if(b, make_unknown(b, &int_type, pos), pos);
    run_on_element(b, kind, to, from, in_temporary(b, make_unknown(b, &index_type, pos)));
    jump(b, head, IR_FROM_FLOW, pos);
    b->current = after;
}

void run_special(struct builder *b, enum special kind, struct object to, const struct object *from,
                 struct ir_pos pos)
{
    const struct class_info *class = class_of(b->types, element_of(to.type));
    kind = class ? special_in_effect(class, kind) : kind;
    if (!class || !class->needs[kind]) {
        if (from)
            emit_assign(b, pos, to.at, from->at);
    } else if (to.at->type->kind == IR_TYPE_ARRAY) {
        run_on_array(b, kind, to, from, pos);
    } else if (class->library) {
        run_library_special(b, kind, to, from, pos);
    } else if (class->provided[kind]) {
        struct call_plan plan = {*class->provided[kind], .self = &to, .pos = pos, .use = USE_NONE};
        if (from)
            VEC_PUSH_IN(b->arena, &plan.args, (struct argument){.object = *from});
        make_call(b, &plan);
    } else {
        call_implicit(b, kind, to, from, pos);
    }
}

static void run_default_initializer(struct builder *b, struct object member, CXCursor field)
{
    const struct ast *declaration = ast_snapshot(field, b->arena);
    const struct ast *value = declaration->last;
    if (value && is_expression(value))
        initialize(b, member, &(struct argument){value}, member.at->pos);
    else
        emit(b, (struct ir_insn){IR_CLOBBER, member.at->pos, member.at});
}

void run_on_member(struct builder *b, enum special kind, struct object to,
                   const struct object *from, CXCursor field, struct ir_pos pos)
{
    if (!field_from(b->types, field)) {
        CXType record = clang_getCursorType(field);
        bool is_union = clang_getTypeDeclaration(record).kind == CXCursor_UnionDecl;
        VEC_EACH (inner, members_of(b->types, record))
            if (!is_union || is_plain(class_of(b->types, element_of(clang_getCursorType(*inner)))))
                run_on_member(b, kind, to, from, *inner, pos);
        return;
    }
    struct object member = member_of(b, to, field, pos);
    struct object source = from ? member_of(b, *from, field, pos) : member;
    if (kind == SPECIAL_DEFAULT && has_default_initializer(b->types, field))
        run_default_initializer(b, member, field);
    else
        run_special(b, kind, member, from ? &source : NULL, pos);
}

void run_on_parts(struct builder *b, enum special kind, struct object to, const struct object *from,
                  struct ir_pos pos)
{
    const struct class_info *class = class_of(b->types, to.type);
    const member_vec *members = members_of(b->types, class->type);
    size_t base_count = class->library ? 0 : class->bases.count,
           count = base_count + members->count;
    if (class->declaration.kind == CXCursor_UnionDecl && kind != SPECIAL_DEFAULT) {
        if (from)
            emit_assign(b, pos, to.at, from->at);
        return;
    }
    for (size_t step = 0; step < count; step++) {
        size_t i = kind == SPECIAL_DESTRUCTOR ? count - 1 - step : step;
        if (i >= base_count) {
            CXCursor field = members->items[i - base_count];
            run_on_member(b, kind, to, from, field,
                          class->library ? pos : position_in_class(b, field, pos));
            continue;
        }
        const struct class_info *base = class->bases.items[i].class;
        if (is_empty_class(b->types, base) && !base->needs[special_in_effect(base, kind)])
            continue; /* its one byte belongs to another member */
        struct object source = from ? as_class(b, *from, base) : to;
        run_special(b, kind, as_class(b, to, base), from ? &source : NULL, pos);
    }
}

const struct ir_expr *allocate(struct builder *b, CXType type, const struct ir_expr *count,
                               bool may_fail, struct ir_pos pos)
{
    const struct ir_type *element = type_from(b->types, type);
    struct ir_expr *each = make_constant(b, &size_type, pos, (uint64_t)element->size);
    each->constant.origin = IR_CONST_SIZEOF;
    const struct ir_expr *size = element->size < 0 ? make_unknown(b, &size_type, pos)
                                 : count           ? make_binary(b, IR_MUL, &size_type, count, each)
                                                   : each;
    return call_by_name(b, may_fail ? "operator new nothrow" : "operator new",
                        &(expr_vec){&size, 1}, pointer_to(b->types, element), pos);
}

void delete_object(struct builder *b, const struct ir_expr *pointer, CXType type, struct ir_pos pos)
{
    const struct class_info *class = class_of(b->types, element_of(type));
    pointer = saved(b, pointer);
    struct block *after = begin_if(b, pointer, pos);
    if (class && class->needs[SPECIAL_DESTRUCTOR]) {
        struct object object = pointee(b, pointer, type);
        const CXCursor *destructor = virtual_destructor_of(class);
        if (destructor && object.at->type->kind != IR_TYPE_ARRAY)
            make_call(b, &(struct call_plan){*destructor, .self = &object, .pos = pos,
                                             .use = USE_NONE, .is_virtual = true});
        else
            run_special(b, SPECIAL_DESTRUCTOR, object, NULL, pos);
    }
    call_by_name(b, "operator delete", &(expr_vec){&pointer, 1}, &void_type, pos);
    enter(b, after, pos);
}
