/* `unique_ptr` and `shared_ptr`: a pointer, and behind it the deleter if that holds anything.
 *
 * References are not counted. A `shared_ptr` is a sole owner until it is copied, and from then on
 * both have a deleter that is unknown code. */
#include <string.h>

#include "indexer/cxx/lambdas.h"
#include "indexer/cxx/library_calls.h"
#include "indexer/cxx/virtuals.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/leaves.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

static bool is_shared(struct builder *b, struct object owner)
{
    return library_kind_of(class_of(b->types, owner.type)) == LIBRARY_SHARED_OWNER;
}

static CXType owned_type(struct builder *b, struct object owner)
{
    return template_argument(class_of(b->types, owner.type), 0);
}

const struct ir_expr *owned_pointer(struct builder *b, struct object owner)
{
    if (!ir_is_record(owner.at->type))
        return owner.at;
    return hidden_member(
        b, owner, NULL, 0,
        pointer_to(b->types, type_from(b->types, element_of(owned_type(b, owner)))));
}

static struct object deleter_of(struct builder *b, struct object owner)
{
    const struct ir_type *untyped = pointer_to(b->types, &void_type);
    if (is_shared(b, owner))
        return (struct object){hidden_member(b, owner, "deleter", untyped->size, untyped)};
    CXType type = template_argument(class_of(b->types, owner.type), 1);
    if (!ir_is_record(owner.at->type))
        return new_object(b, type, owner.at->pos);
    return (struct object){
        hidden_member(b, owner, "deleter", untyped->size, type_from(b->types, type)), type};
}

/* The compiler's choice of an `operator()` that is a template shows only in the library's code. */
static CXCursor chosen_call_operator(struct builder *b, const struct class_info *owner,
                                     const struct class_info *deleter)
{
    VEC_EACH (method, &owner->methods) {
        if (method->kind != CXCursor_Destructor &&
            strcmp(unit_symbol_of(b->lowering->unit, *method)->name, "reset") != 0)
            continue;
        const struct ast *body = ast_snapshot(clang_getCursorDefinition(*method), b->arena);
        for (const struct ast *node = body; node; node = ast_walk(node, body)) {
            CXCursor callee = node->kind == CXCursor_CallExpr
                                  ? clang_getCursorReferenced(node->cursor)
                                  : clang_getNullCursor();
            if (callee.kind == CXCursor_CXXMethod && class_around(b->types, callee) == deleter)
                return callee;
        }
    }
    return clang_getNullCursor();
}

static void run_deleter(const struct library_use *use, struct object held)
{
    struct builder *b = use->builder;
    struct object deleter = deleter_of(b, use->self);
    const struct class_info *class = class_of(b->types, deleter.type);
    if (library_kind_of(class) == LIBRARY_DELETER) {
        delete_object(b, held.at, owned_type(b, use->self), use->pos);
        return;
    }
    struct block *after = begin_if(b, held.at, use->pos);
    struct call_plan plan = {.pos = use->pos, .use = USE_VOID};
    VEC_PUSH_IN(b->arena, &plan.args, (struct argument){.object = held});
    plan.function = class && !class->library && !find_method(b->types, class, "operator()")
                        ? chosen_call_operator(b, use->class, class)
                        : clang_getNullCursor();
    plan.self = &deleter;
    if (clang_Cursor_isNull(plan.function))
        invoke(b, deleter, plan);
    else
        make_call(b, &plan);
    enter(b, after, use->pos);
}

/* A `shared_ptr` runs its deleter on NULL too. */
static void dispose(const struct library_use *use, const struct ir_expr *pointer)
{
    struct builder *b = use->builder;
    bool was_cleaning = b->cxx.is_cleaning;
    b->cxx.is_cleaning = true;
    if (is_shared(b, use->self)) {
        const struct ir_expr *deleter = deleter_of(b, use->self).at;
        struct block *after = begin_if(b, deleter, use->pos);
        call_pointer(b, deleter, &(expr_vec){&pointer, 1}, &void_type, use->pos);
        enter(b, after, use->pos);
    } else {
        const CXCursor *get = find_method(b->types, use->class, "get");
        run_deleter(use, (struct object){
                             pointer, get ? clang_getCanonicalType(clang_getCursorResultType(*get))
                                          : (CXType){CXType_Invalid}});
    }
    b->cxx.is_cleaning = was_cleaning;
}

static void set_pointer(struct builder *b, struct object owner, const struct ir_expr *value,
                        struct ir_pos pos)
{
    emit_assign(b, pos, owned_pointer(b, owner),
                value ? value : make_constant(b, &int_type, pos, 0));
}

static const struct ir_expr *moved_from(struct builder *b, struct ir_pos pos)
{
    struct ir_expr *null = make_constant(b, &int_type, pos, 0);
    null->constant.origin = IR_CONST_MOVED_FROM;
    return null;
}

static void make_empty(struct builder *b, struct object owner, bool was_full, struct ir_pos pos)
{
    /* Nobody can name a temporary again. */
    const struct ir_expr *root = ir_root(owner.at);
    bool is_named = root->kind != IR_LOCAL || b->locals.items[root->local].ir.name;
    set_pointer(b, owner, was_full && is_named ? moved_from(b, pos) : NULL, pos);
    if (is_shared(b, owner))
        emit_assign(b, pos, deleter_of(b, owner).at, make_constant(b, &int_type, pos, 0));
}

static const struct ir_expr *as_pointer_of(struct builder *b, struct object owner,
                                           const struct ir_expr *pointer, CXType target)
{
    const struct class_info *from = class_of(b->types, target),
                            *to = class_of(b->types, owned_type(b, owner));
    struct base way;
    return find_base(from, to, &way) && way.offset
               ? address_of_lvalue(b, as_class(b, pointee(b, pointer, target), to).at)
               : pointer;
}

static void take_from(struct builder *b, struct object to, struct object from, bool is_moved,
                      struct ir_pos pos)
{
    const struct ir_expr *unknown = make_unknown(b, pointer_to(b->types, &void_type), pos);
    const struct class_info *from_class = class_of(b->types, owned_type(b, from));
    bool is_same = !from_class || from_class == class_of(b->types, owned_type(b, to));
    set_pointer(b, to, as_pointer_of(b, to, owned_pointer(b, from), owned_type(b, from)), pos);
    if (is_shared(b, to) && !(is_moved && is_same && is_shared(b, from)))
        emit_assign(b, pos, deleter_of(b, to).at, unknown);
    else if (ir_is_record(to.at->type) && ir_is_record(from.at->type))
        emit_assign(b, pos, deleter_of(b, to).at, deleter_of(b, from).at);
    if (is_moved || !is_shared(b, from))
        make_empty(b, from, true, pos);
    else
        emit_assign(b, pos, deleter_of(b, from).at, unknown);
}

static void run_owner_special(const struct library_use *use, enum special kind,
                              const struct object *from)
{
    struct builder *b = use->builder;
    if (kind == SPECIAL_DEFAULT) {
        make_empty(b, use->self, false, use->pos);
    } else if (kind == SPECIAL_DESTRUCTOR) {
        dispose(use, owned_pointer(b, use->self));
    } else if (kind == SPECIAL_COPY || kind == SPECIAL_MOVE) {
        take_from(b, use->self, *from, kind == SPECIAL_MOVE, use->pos);
    } else {
        struct object taken = new_object(b, use->self.type, use->pos);
        take_from(b, taken, *from, kind == SPECIAL_MOVE_ASSIGN, use->pos);
        dispose(use, owned_pointer(b, use->self));
        take_from(b, use->self, taken, true, use->pos);
    }
}

static void set_deleter(struct builder *b, struct object owner, const struct argument *given,
                        struct ir_pos pos)
{
    struct object deleter = deleter_of(b, owner);
    if (!is_shared(b, owner)) {
        initialize(b, deleter, given, pos);
        return;
    }
    const struct class_info *class = class_of_argument(b, given);
    struct object callable =
        class ? object_of_argument(b, given) : (struct object){value_of_argument(b, given)};
    const struct ir_expr *code = code_of(b, callable);
    /* What it has captured lives on where we do not follow it. */
    if (class && !is_empty_class(b->types, class)) {
        const struct ir_expr *args[] = {code, address_of_lvalue(b, callable.at),
                                        owned_pointer(b, owner)};
        code = call_pointer(b, make_unknown(b, deleter.at->type, pos),
                            &(expr_vec){args, COUNT_OF(args)}, deleter.at->type, pos);
    }
    emit_assign(b, pos, deleter.at, code);
}

static const struct ir_expr *given_pointer(const struct library_use *use)
{
    struct builder *b = use->builder;
    return use->args.count ? as_pointer_of(b, use->self, value_of_argument(b, use->args.items),
                                           clang_getPointeeType(type_of_argument(use->args.items)))
                           : NULL;
}

static bool construct_owner(const struct library_use *use)
{
    struct builder *b = use->builder;
    const struct argument *first = use->args.items;
    const struct class_info *class = class_of_argument(b, first);
    if (class) {
        if (use->args.count > 1 || (library_kind_of(class) != LIBRARY_SOLE_OWNER &&
                                    library_kind_of(class) != LIBRARY_SHARED_OWNER))
            return false;
        take_from(b, use->self, object_of_argument(b, first), first->is_moved, use->pos);
        return true;
    }
    const struct ir_expr *pointer = given_pointer(use);
    if (pointer->kind == IR_CONST && use->args.count == 1) {
        make_empty(b, use->self, false, use->pos);
        return true;
    }
    set_pointer(b, use->self, pointer, use->pos);
    if (use->args.count > 1)
        set_deleter(b, use->self, first + 1, use->pos);
    else if (is_shared(b, use->self))
        emit(b, (struct ir_insn){IR_CLOBBER, use->pos, deleter_of(b, use->self).at});
    return true;
}

void make_owned(struct builder *b, struct object owner, const argument_vec *args, struct ir_pos pos)
{
    CXType type = owned_type(b, owner);
    bool is_array = clang_getArrayElementType(type).kind != CXType_Invalid;
    const struct ir_expr *memory =
        allocate(b, element_of(type),
                 is_array && args->count ? value_of_argument(b, args->items) : NULL, false, pos);
    if (is_array)
        emit(b, (struct ir_insn){IR_CLOBBER, pos, pointee(b, memory, type).at});
    else
        construct_from(b, pointee(b, memory, type), args, pos);
    set_pointer(b, owner, memory, pos);
    if (!is_shared(b, owner))
        return;
    const struct class_info *class = class_of(b->types, type);
    const struct ir_expr *deleter = deleter_of(b, owner).at;
    if (!class || class->library || !class->needs[SPECIAL_DESTRUCTOR] || class->bases.count > 1)
        emit(b, (struct ir_insn){IR_CLOBBER, pos, deleter});
    else
        emit_assign(b, pos, deleter,
                    class->provided[SPECIAL_DESTRUCTOR]
                        ? make_global(b, *class->provided[SPECIAL_DESTRUCTOR], pos)
                        : implicit_function(b, class, SPECIAL_DESTRUCTOR, pos));
}

static const struct ir_expr *replace_pointer(const struct library_use *use,
                                             const struct ir_expr *value)
{
    struct builder *b = use->builder;
    const struct ir_expr *old = in_temporary(b, owned_pointer(b, use->self));
    set_pointer(b, use->self, value ? value : moved_from(b, use->pos), use->pos);
    return old;
}

static const struct ir_expr *call_owner_method(const struct library_use *use,
                                               enum library_operation operation)
{
    struct builder *b = use->builder;
    const struct ir_expr *pointer = owned_pointer(b, use->self);
    CXType type = element_of(owned_type(b, use->self));
    bool is_sole = !is_shared(b, use->self);

    if (operation == DOES_GET)
        return pointer;
    if (operation == DOES_TEST)
        return converted(b, pointer, &bool_type);
    if (operation == DOES_DEREFERENCE)
        return pointee(b, pointer, type).at;
    if (operation == DOES_ELEMENT && use->args.count == 1)
        return pointee(b, element_pointer(b, pointer, value_of_argument(b, use->args.items), type),
                       type)
            .at;
    if (operation == DOES_RELEASE)
        return replace_pointer(use, NULL);
    if (is_sole && (operation == DOES_RESET || (operation == DOES_ASSIGN && use->args.count == 1 &&
                                                !class_of_argument(b, use->args.items)))) {
        const struct ir_expr *value = given_pointer(use);
        dispose(use, replace_pointer(use, value));
        return use->self.at;
    }
    return NULL;
}

const struct library_family owner_family = {run_owner_special, construct_owner, call_owner_method};
