/* Initialization: an object is made in its place, as C++17 demands and older compilers do. */
#include "indexer/cxx/calls.h"
#include "indexer/cxx/lambdas.h"
#include "indexer/cxx/library_calls.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/condition.h"
#include "indexer/lower/expression.h"
#include "indexer/lower/initializer.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

static void emit_zero(struct builder *b, struct object object, struct ir_pos pos)
{
    if (is_scalar(object.at->type))
        emit_assign(b, pos, object.at, make_constant(b, &int_type, pos, 0));
    else if (!is_empty_class(b->types, class_of(b->types, object.type)))
        emit(b, (struct ir_insn){IR_ZERO, pos, object.at});
}

/* `T()` and `T{}`. */
static void value_initialize(struct builder *b, struct object object, struct ir_pos pos)
{
    const struct class_info *class = class_of(b->types, element_of(object.type));
    if (!class || !class->provided[SPECIAL_DEFAULT])
        emit_zero(b, object, pos);
    run_special(b, SPECIAL_DEFAULT, object, NULL, pos);
}

static bool has_constructors(const struct class_info *class)
{
    VEC_EACH (method, &class->methods)
        if (method->kind == CXCursor_Constructor && !clang_CXXMethod_isDefaulted(*method) &&
            !clang_CXXMethod_isDeleted(*method))
            return true;
    return false;
}

/* C's rules serve for it, and only they know of braces that are left out. */
static bool is_filled_as_in_c(struct types *types, CXType type)
{
    const struct class_info *class = class_of(types, element_of(type));
    if (!class)
        return !is_reference(type);
    if (!is_plain(class) || class->needs[SPECIAL_DEFAULT] || class->bases.count ||
        has_constructors(class))
        return false;
    VEC_EACH (member, members_of(types, class->type))
        if (!is_filled_as_in_c(types, clang_getCursorType(*member)))
            return false;
    return true;
}

static const struct argument *designated_for(struct builder *b, const argument_vec *items,
                                             CXCursor field)
{
    VEC_EACH (item, items) {
        const struct ast *name = item->node ? item->node->first : NULL;
        if (name && name->kind == CXCursor_MemberRef && item->node->child_count == 2 &&
            referent_key(name) == (uintptr_t)field.data[0])
            return arena_copy(b->arena, &(struct argument){item->node->last}, sizeof *item);
    }
    return NULL;
}

static bool is_designated(const struct argument *item)
{
    return item->node && item->node->kind == CXCursor_UnexposedExpr && item->node->first &&
           item->node->first->kind == CXCursor_MemberRef &&
           type_of_node(item->node).kind == CXType_Void;
}

static void fill_record(struct builder *b, struct object object, const argument_vec *items,
                        struct ir_pos pos)
{
    const struct class_info *class = class_of(b->types, object.type);
    const struct argument *next = items->items, *end = next + items->count;
    bool is_union = class->declaration.kind == CXCursor_UnionDecl;
    bool has_names = next < end && is_designated(next);

    VEC_EACH (base, &class->bases) {
        if (class->library)
            break;
        if (next < end && !has_names)
            initialize(b, as_class(b, object, base->class), next++, pos);
        else
            run_special(b, SPECIAL_DEFAULT, as_class(b, object, base->class), NULL, pos);
    }
    VEC_EACH (field, members_of(b->types, class->type)) {
        const struct argument *item = has_names    ? designated_for(b, items, *field)
                                      : next < end ? next++
                                                   : NULL;
        if (item && field_from(b->types, *field))
            initialize(b, member_of(b, object, *field, pos), item, pos);
        else if (item || (has_names && !field_from(b->types, *field)))
            emit(b, (struct ir_insn){IR_CLOBBER, pos, object.at}); /* an anonymous union's member */
        else if (!is_union)
            run_on_member(b, SPECIAL_DEFAULT, object, NULL, *field, pos);
    }
    if (next < end && !has_names && next->node)
        emit_opaque(b, next->node, "a list that leaves out the braces of a class");
}

static void fill_array(struct builder *b, struct object object, const argument_vec *items,
                       struct ir_pos pos)
{
    CXType type = clang_getCanonicalType(clang_getArrayElementType(object.type));
    if ((long long)items->count < clang_getArraySize(object.type))
        run_special(b, SPECIAL_DEFAULT, object, NULL, pos);
    VEC_EACH (item, items) {
        const struct ir_expr *index =
            make_constant(b, &index_type, pos, (uint64_t)(item - items->items));
        initialize(
            b,
            (struct object){make_expr(b, IR_INDEX, object.at->type->target, pos, object.at, index),
                            type},
            item, pos);
    }
}

/* How well the arguments suit a constructor; 0 if they cannot. */
static unsigned fitness(struct builder *b, CXCursor constructor, const argument_vec *args)
{
    int count = clang_Cursor_getNumArguments(constructor);
    unsigned score = 1;
    if (count < (int)args->count || clang_CXXMethod_isDeleted(constructor) ||
        (count > (int)args->count &&
         clang_Cursor_isNull(default_argument(constructor, (unsigned)args->count))))
        return 0;
    VEC_EACH (arg, args) {
        CXType wanted = referred(
            clang_getArgType(clang_getCursorType(constructor), (unsigned)(arg - args->items)));
        const struct ir_type *param = decayed(b->types, type_from(b->types, wanted));
        const struct ir_type *given = decayed(b->types, type_from(b->types, type_of_argument(arg)));
        if (class_of(b->types, wanted) == class_around(b->types, constructor))
            return 0;
        score += is_same_type(param, given) ? 3 : param->kind == given->kind;
    }
    return score;
}

static const CXCursor *best_constructor(struct builder *b, const struct class_info *class,
                                        const argument_vec *args)
{
    const CXCursor *best = NULL;
    unsigned best_score = 0;
    VEC_EACH (method, &class->methods) {
        unsigned score = method->kind == CXCursor_Constructor ? fitness(b, *method, args) : 0;
        if (score && score >= best_score)
            best = score > best_score ? method : NULL;
        best_score = score > best_score ? score : best_score;
    }
    return best;
}

void construct_from(struct builder *b, struct object object, const argument_vec *args,
                    struct ir_pos pos)
{
    const struct class_info *class = class_of(b->types, object.type);
    const struct argument *only = args->count == 1 ? args->items : NULL;
    bool is_array = object.at->type->kind == IR_TYPE_ARRAY;
    const CXCursor *constructor;
    struct base way;

    if (!args->count) {
        value_initialize(b, object, pos);
    } else if (only && !is_array &&
               (!class || find_base(class_of_argument(b, only), class, &way))) {
        initialize(b, object, only, pos);
    } else if (is_array) {
        emit_zero(b, object, pos);
        fill_array(b, object, args, pos);
    } else if (class && (library_kind_of(class) == LIBRARY_PAIR
                             ? args->count == 2
                             : !class->library && !has_constructors(class))) {
        emit_zero(b, object, pos);
        fill_record(b, object, args, pos);
    } else if (class && !class->library && (constructor = best_constructor(b, class, args))) {
        make_call(b, &(struct call_plan){*constructor, .self = &object, .args = *args, .pos = pos,
                                         .use = USE_NONE});
    } else if (class) {
        construct_in_library(b, object, args, pos);
    }
}

static void initialize_by_list(struct builder *b, struct object object, const struct ast *list,
                               struct ir_pos pos)
{
    argument_vec items = {0};
    if (is_filled_as_in_c(b->types, object.type) &&
        !(list->child_count == 1 && class_of(b->types, object.type) &&
          class_of(b->types, object.type) == class_of(b->types, type_of_node(list->first)))) {
        lower_initializer(b, object.at, object.type, list, pos);
        return;
    }
    AST_EACH_CHILD (item, list)
        VEC_PUSH_IN(b->arena, &items, (struct argument){item, .is_moved = is_moved_from(b, item)});
    construct_from(b, object, &items, pos);
}

static void initialize_by_choice(struct builder *b, struct object object, const struct ast *node,
                                 struct ir_pos pos)
{
    struct branches to = add_branches(b, IR_FROM_EXPRESSION);
    struct block *end = add_block(b);
    lower_condition(b, node->first, to);
    b->current = to.yes;
    initialize(b, object, &(struct argument){node->first->next}, pos);
    enter(b, end, pos);
    b->current = to.no;
    initialize(b, object, &(struct argument){node->last}, pos);
    enter(b, end, pos);
}

static void run_constructor(struct builder *b, struct object object, const struct ast *node,
                            struct ir_pos pos)
{
    CXCursor constructor = clang_getCursorReferenced(node->cursor);
    argument_vec args = call_arguments(b, node, constructor);
    enum special kind = special_kind_of(constructor);
    const struct class_info *class = class_of(b->types, element_of(object.type));

    if (clang_Cursor_isNull(constructor)) { /* a copy that may be left out */
        args.items->is_moved = true;
        initialize(b, object, args.items, pos);
    } else if (kind == SPECIAL_DEFAULT &&
               (!args.count || !args.items->node || object.at->type->kind == IR_TYPE_ARRAY)) {
        if (ends_with_bracket(b, node))
            value_initialize(b, object, pos);
        else
            run_special(b, kind, object, NULL, pos);
    } else if ((kind == SPECIAL_COPY || kind == SPECIAL_MOVE) && args.count == 1) {
        struct object source = as_class(b, object_of_argument(b, args.items), class);
        run_special(b, kind, object, &source, pos);
    } else if (class->library) {
        while (args.count && !VEC_LAST(&args).node)
            args.count--;
        construct_from(b, object, &args, pos);
    } else {
        make_call(b, &(struct call_plan){constructor, .self = &object, .args = args, .pos = pos,
                                         .use = USE_NONE});
    }
}

static void initialize_in_place(struct builder *b, struct object object, const struct ast *node)
{
    struct ir_pos pos = position_of(b, node);
    if (node->kind == CXCursor_LambdaExpr)
        make_closure(b, object, node);
    else if (node->kind == CXCursor_ConditionalOperator)
        initialize_by_choice(b, object, node, pos);
    else if (is_constructor_call(node))
        run_constructor(b, object, node, pos);
    else
        lower_cxx_call(b, node, USE_VALUE, &object);
}

void initialize(struct builder *b, struct object object, const struct argument *from,
                struct ir_pos pos)
{
    const struct ast *node = from->node ? bare(from->node) : NULL;
    const struct class_info *class = class_of(b->types, element_of(object.type));
    const struct class_info *given = class_of(b->types, element_of(type_of_argument(from)));
    struct base way;

    if (is_reference(object.type)) {
        emit_assign(b, pos, object.at, bind_reference(b, referred(object.type), from, pos));
    } else if (node && node->kind == CXCursor_InitListExpr) {
        initialize_by_list(b, object, node, pos);
    } else if (node && node->kind == CXCursor_UnexposedExpr && !node->first &&
               ends_with_bracket(b, node) && !is_constant(node) &&
               !is_placeholder(type_of_node(node).kind)) {
        value_initialize(b, object, pos);
    } else if (node &&
               (node->kind == CXCursor_CXXThrowExpr || is_placeholder(type_of_node(node).kind))) {
        emit_assign(b, pos, object.at, lower_value(b, node));
    } else if (node && class && class == given && is_constructing(b, node)) {
        initialize_in_place(b, object, node);
    } else if (class && find_base(given, class, &way)) {
        bool is_moved = from->is_moved || (node && is_moved_from(b, node));
        struct object source = as_class(b, object_of_argument(b, from), class);
        run_special(b, is_moved ? SPECIAL_MOVE : SPECIAL_COPY, object, &source, pos);
    } else if (class) {
        construct_from(b, object, &(argument_vec){(struct argument *)from, 1}, pos);
    } else if (object.at->type->kind == IR_TYPE_ARRAY) {
        if (node)
            lower_initializer(b, object.at, object.type, node, pos);
        else
            emit_assign(b, pos, object.at, from->object.at);
    } else {
        emit_assign(b, pos, object.at, scalar_for(b, object.type, from));
    }
}

static bool is_same_but_for_qualifiers(struct builder *b, CXType a, CXType other)
{
    const struct ir_type *first = type_from(b->types, a), *second = type_from(b->types, other);
    return is_same_type(first, second) ||
           (first->kind == IR_TYPE_ARRAY && second->kind == IR_TYPE_ARRAY);
}

const struct ir_expr *bind_reference(struct builder *b, CXType type, const struct argument *from,
                                     struct ir_pos pos)
{
    const struct class_info *class = class_of(b->types, type);
    const struct ir_type *target = type_from(b->types, type),
                         *pointer = pointer_to(b->types, target);
    const struct ast *node = from->node ? bare(from->node) : NULL;
    struct base way;

    if (target->kind == IR_TYPE_FUNCTION)
        return converted(b, value_of_argument(b, from), pointer);
    if (node && is_placeholder(type_of_node(node).kind))
        return converted(b, lower_value(b, node), pointer);
    if ((!node || node->kind != CXCursor_InitListExpr) &&
        (class ? find_base(class_of_argument(b, from), class, &way)
               : is_same_but_for_qualifiers(b, type, type_of_argument(from))))
        return make_address(b, as_class(b, object_of_argument(b, from), class).at, pointer, pos);
    struct object temporary = new_object(b, type, pos);
    initialize(b, temporary, from, pos);
    end_with_expression(b, temporary, pos);
    return make_address(b, temporary.at, pointer, pos);
}
