/* Lock guards: a pointer to each mutex and, in one that can be moved, whether it is held. */
#include "indexer/cxx/library_calls.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/values.h"

static bool is_movable(const struct class_info *guard)
{
    return library_kind_of(guard) == LIBRARY_MOVABLE_GUARD;
}

static struct object mutex_pointer(struct builder *b, struct object guard, unsigned index)
{
    CXType mutex = template_argument(class_of(b->types, guard.type), index);
    const struct ir_type *type = pointer_to(b->types, type_from(b->types, mutex));
    return (struct object){
        hidden_member(b, guard, index ? arena_printf(b->arena, "mutex%u", index + 1) : "mutex",
                      index * type->size, type),
        mutex};
}

const struct ir_expr *guarded_mutex(struct builder *b, struct object guard)
{
    return mutex_pointer(b, guard, 0).at;
}

static const struct ir_expr *owns_lock(struct builder *b, struct object guard)
{
    return hidden_member(b, guard, "owns", pointer_to(b->types, &void_type)->size, &bool_type);
}

static void set_owns(struct builder *b, struct object guard, bool owns, struct ir_pos pos)
{
    if (is_movable(class_of(b->types, guard.type)))
        emit_assign(b, pos, owns_lock(b, guard), make_constant(b, &bool_type, pos, owns));
}

static unsigned mutex_count(const struct class_info *guard)
{
    int count = clang_Type_getNumTemplateArguments(guard->type);
    return count > 0 ? (unsigned)count : 0;
}

static const struct ir_expr *operate(const struct library_use *use, struct object mutex,
                                     enum library_operation operation)
{
    struct builder *b = use->builder;
    const char *name = use->class->library->locks.items[operation - DOES_LOCK];
    const CXCursor *method = find_method(b->types, class_of(b->types, mutex.type), name);
    const struct ir_expr *address = address_of_lvalue(b, mutex.at);
    if (!method)
        return call_pointer(b, make_unknown(b, address->type, use->pos), &(expr_vec){&address, 1},
                            &bool_type, use->pos);
    b->cxx.is_guarding = true;
    const struct ir_expr *result =
        make_call(b, &(struct call_plan){*method, .self = &mutex, .pos = use->pos,
                                         .use = operation == DOES_TRY_LOCK ? USE_VALUE : USE_NONE});
    b->cxx.is_guarding = false;
    return result;
}

static struct object mutex_at(const struct library_use *use, unsigned index)
{
    struct object pointer = mutex_pointer(use->builder, use->self, index);
    return pointee(use->builder, pointer.at, pointer.type);
}

static const struct ir_expr *change_lock(const struct library_use *use, struct object mutex,
                                         enum library_operation operation)
{
    struct builder *b = use->builder;
    const struct ir_expr *result = operate(use, mutex, operation);
    if (operation == DOES_TRY_LOCK)
        emit_assign(b, use->pos, owns_lock(b, use->self), result);
    else
        set_owns(b, use->self, operation == DOES_LOCK, use->pos);
    return result;
}

static void unlock_all(const struct library_use *use)
{
    struct builder *b = use->builder;
    struct block *after =
        is_movable(use->class) ? begin_if(b, owns_lock(b, use->self), use->pos) : NULL;
    for (unsigned i = mutex_count(use->class); i-- > 0;)
        operate(use, mutex_at(use, i), DOES_UNLOCK);
    if (after)
        enter(b, after, use->pos);
}

static void run_guard_special(const struct library_use *use, enum special kind,
                              const struct object *from)
{
    struct builder *b = use->builder;
    if (kind == SPECIAL_DESTRUCTOR || kind == SPECIAL_MOVE_ASSIGN)
        unlock_all(use);
    if (kind == SPECIAL_DEFAULT)
        emit(b, (struct ir_insn){IR_ZERO, use->pos, use->self.at});
    if (from) {
        emit_assign(b, use->pos, use->self.at, from->at);
        set_owns(b, *from, false, use->pos);
    }
}

void lock_in_any_order(struct builder *b, struct object lockable, struct ir_pos pos)
{
    bool is_guard = is_movable(class_of(b->types, lockable.type));
    const struct ir_expr *mutex =
        is_guard ? guarded_mutex(b, lockable) : address_of_lvalue(b, lockable.at);
    call_by_name(b, library_lock_in_any_order(), &(expr_vec){&mutex, 1}, &void_type, pos);
    set_owns(b, lockable, true, pos);
}

static bool construct_guard(const struct library_use *use)
{
    struct builder *b = use->builder;
    unsigned count = mutex_count(use->class), index = 0;
    bool adopts = false, defers = false;
    VEC_EACH (arg, &use->args) {
        adopts |= library_kind_of(class_of_argument(b, arg)) == LIBRARY_ADOPT_TAG;
        defers |= library_kind_of(class_of_argument(b, arg)) == LIBRARY_DEFER_TAG;
    }
    VEC_EACH (arg, &use->args) {
        if (index == count || library_kind_of(class_of_argument(b, arg)) == LIBRARY_ADOPT_TAG)
            continue;
        struct object pointer = mutex_pointer(b, use->self, index++);
        struct object mutex =
            as_class(b, object_of_argument(b, arg), class_of(b->types, pointer.type));
        emit_assign(b, use->pos, pointer.at, address_of_lvalue(b, mutex.at));
        if (adopts || defers)
            set_owns(b, use->self, adopts, use->pos);
        else if (count > 1)
            lock_in_any_order(b, mutex, use->pos);
        else
            change_lock(use, mutex,
                        use->args.count > 1 && is_movable(use->class) ? DOES_TRY_LOCK : DOES_LOCK);
    }
    return true;
}

static const struct ir_expr *call_guard_method(const struct library_use *use,
                                               enum library_operation operation)
{
    struct builder *b = use->builder;
    if (operation >= DOES_LOCK && operation <= DOES_TRY_LOCK)
        return change_lock(use, mutex_at(use, 0), operation);
    if (operation == DOES_TEST)
        return owns_lock(b, use->self);
    if (operation == DOES_RELEASE)
        set_owns(b, use->self, false, use->pos);
    return operation == DOES_GET || operation == DOES_RELEASE ? guarded_mutex(b, use->self) : NULL;
}

const struct library_family guard_family = {run_guard_special, construct_guard, call_guard_method};
