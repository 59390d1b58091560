#include "indexer/cxx/virtuals.h"

#include "base/hash.h"
#include "indexer/cxx/calls.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/leaves.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

enum {
    SLOT_BYTES = 8,
    TABLE_BYTES = 1 << 16, /* enough for any; without a size, its slots could not be read */
};

static const struct ir_type table_type = {IR_TYPE_STRUCT, .is_const = true, .size = TABLE_BYTES,
                                          .name = "vtable"};

/* With several, the first: a method has one slot. */
static CXCursor first_declared(CXCursor method)
{
    for (;;) {
        CXCursor *overridden;
        unsigned count;
        clang_getOverriddenCursors(method, &overridden, &count);
        if (!count)
            return clang_getCanonicalCursor(method);
        method = overridden[0];
        clang_disposeOverriddenCursors(overridden);
    }
}

static bool overrides(CXCursor method, CXCursor root)
{
    CXCursor *overridden;
    unsigned count;
    bool found = clang_getCanonicalCursor(method).data[0] == root.data[0];
    clang_getOverriddenCursors(method, &overridden, &count);
    for (unsigned i = 0; i < count && !found; i++)
        found = overrides(overridden[i], root);
    if (count)
        clang_disposeOverriddenCursors(overridden);
    return found;
}

static bool has_slot(CXCursor method)
{
    return clang_CXXMethod_isVirtual(method) && first_declared(method).data[0] == method.data[0];
}

/* The slots before that of `root`, or all if it is none of the class's. A base at the start of the
 * class shares its table. */
static uint64_t slots_before(const struct class_info *class, const void *root)
{
    uint64_t count = 0;
    VEC_EACH (base, &class->bases)
        if (!base->offset && base->class->is_polymorphic)
            count += slots_before(base->class, NULL);
    VEC_EACH (method, &class->methods) {
        if (method->data[0] == root)
            break;
        count += has_slot(*method);
    }
    return count;
}

static const struct ir_expr *slot_in(struct builder *b, const struct ir_expr *table, CXCursor root,
                                     struct ir_pos pos)
{
    const struct unit_symbol *symbol = unit_symbol_of(b->lowering->unit, root);
    const struct class_info *class = class_around(b->types, root);
    struct ir_field field = {
        symbol->id, symbol->name, symbol->scope,
        class ? slots_before(class, root.data[0]) * SLOT_BYTES * 8 : 0,
        .type = pointer_to(b->types, type_from(b->types, clang_getCursorType(root)))};
    return make_member(b, table, arena_copy(b->arena, &field, sizeof field), field.type, pos);
}

static const struct ir_expr *table_pointer(struct builder *b, const struct ir_expr *receiver,
                                           struct ir_pos pos)
{
    static const struct ir_type holder = {IR_TYPE_STRUCT, .size = -1, .name = "object"};
    struct ir_field field = {symbol_key(GLOBAL_SCOPE, KIND_MEMBER, "vtable"), "vtable", holder.name,
                             .type = pointer_to(b->types, &table_type)};
    const struct ir_type *type =
        ir_is_record(receiver->type->target) ? receiver->type->target : &holder;
    return make_member(b, make_deref(b, receiver, type, pos),
                       arena_copy(b->arena, &field, sizeof field), field.type, pos);
}

const struct class_info *receiving_class(struct types *types, CXCursor method)
{
    const struct class_info *own = class_around(types, method);
    const struct class_info *first =
        clang_CXXMethod_isVirtual(method) ? class_around(types, first_declared(method)) : own;
    struct base way;
    return find_base(own, first, &way) && (way.offset || way.is_virtual) ? first : own;
}

const struct ir_expr *receiver_for(struct builder *b, struct object object, CXCursor method)
{
    return address_of_lvalue(b, as_class(b, object, receiving_class(b->types, method)).at);
}

const struct ir_expr *virtual_function(struct builder *b, const struct ir_expr *receiver,
                                       CXCursor method, struct ir_pos pos)
{
    return slot_in(b, make_deref(b, table_pointer(b, receiver, pos), &table_type, pos),
                   first_declared(method), pos);
}

const CXCursor *virtual_destructor_of(const struct class_info *class)
{
    VEC_EACH (method, &class->methods)
        if (method->kind == CXCursor_Destructor && clang_CXXMethod_isVirtual(*method))
            return method;
    return NULL;
}

static void find_table_offsets(struct arena *arena, const struct class_info *class, int64_t offset,
                               id_vec *offsets)
{
    bool is_new = class->is_polymorphic;
    VEC_EACH (known, offsets)
        is_new &= *known != offset;
    if (is_new)
        VEC_PUSH_IN(arena, offsets, offset);
    VEC_EACH (base, &class->bases)
        if (!base->is_virtual)
            find_table_offsets(arena, base->class, offset + base->offset, offsets);
}

static const struct ir_expr *table_of(struct builder *b, const struct class_info *class,
                                      int64_t offset, struct ir_pos pos)
{
    struct ir_global global = {
        symbol_key(key_of_hash(hash_number(class->symbol->id, offset)), KIND_VARIABLE, "vtable"),
        arena_printf(b->arena, "%s::vtable", class->symbol->full_name)};
    struct ir_expr *table = make_expr(b, IR_GLOBAL, &table_type, pos, NULL, NULL);
    table->global = arena_copy(b->arena, &global, sizeof global);
    return table;
}

void set_tables(struct builder *b, struct object object, struct ir_pos pos)
{
    const struct class_info *class = class_of(b->types, object.type);
    id_vec offsets = {0};
    find_table_offsets(b->arena, class, 0, &offsets);
    VEC_EACH (offset, &offsets) {
        const struct ir_expr *part = address_of_lvalue(b, object.at);
        if (*offset) {
            struct ir_expr *sum = make_expr(b, IR_POINTER_ADD, part->type, pos, part,
                                            make_constant(b, &index_type, pos, (uint64_t)*offset));
            sum->scale = 1;
            part = sum;
        }
        emit_assign(b, pos, table_pointer(b, part, pos),
                    address_of_lvalue(b, table_of(b, class, *offset, pos)));
    }
    if (offsets.count)
        demand(b->lowering, (struct demand){DEMAND_TABLES, class->declaration});
}

/* The classes from the complete one down to a base. */
struct descent {
    const struct descent *derived;
    const struct class_info *class;
    int64_t offset;
    bool is_virtual;
};

static const CXCursor *final_overrider(const struct descent *at, CXCursor root,
                                       const struct descent **where)
{
    const CXCursor *found = at->derived ? final_overrider(at->derived, root, where) : NULL;
    VEC_EACH (method, &at->class->methods)
        if (!found && clang_CXXMethod_isVirtual(*method) && overrides(*method, root)) {
            found = method;
            *where = at;
        }
    return found;
}

static void fill_slot(struct builder *b, const struct ir_expr *table, const struct descent *at,
                      CXCursor root)
{
    const struct descent *where = at;
    const CXCursor *method = final_overrider(at, root, &where);
    if (!method || (clang_CXXMethod_isPureVirtual(*method) && method->kind != CXCursor_Destructor))
        return;
    struct ir_pos pos = position_at(b, clang_getCursorLocation(*method));
    const struct ir_expr *slot = slot_in(b, table, root, pos);
    const struct ir_expr *function =
        where->class->library || first_declared(*method).data[0] != root.data[0]
            ? make_unknown(b, slot->type, pos)
        : method->kind == CXCursor_Destructor && !where->class->provided[SPECIAL_DESTRUCTOR]
            ? implicit_function(b, where->class, SPECIAL_DESTRUCTOR, pos)
            : make_global(b, *method, pos);
    emit_assign(b, pos, slot, function);
}

/* No object points to the table of a virtual base, which only tells who overrides what. */
static void fill_table(struct builder *b, const struct ir_expr *table, const struct descent *at,
                       int64_t offset)
{
    VEC_EACH (method, &at->class->methods)
        if ((at->is_virtual ? -1 : at->offset) == offset && has_slot(*method))
            fill_slot(b, table, at, *method);
    VEC_EACH (base, &at->class->bases)
        fill_table(b, table,
                   &(struct descent){at, base->class, at->offset + base->offset,
                                     at->is_virtual || base->is_virtual},
                   offset);
}

static bool has_virtual_base(const struct class_info *class)
{
    VEC_EACH (base, &class->bases)
        if (!base->class->library && (base->is_virtual || has_virtual_base(base->class)))
            return true;
    return false;
}

void lower_tables(struct lowering *lowering, const struct class_info *class, struct arena *arena,
                  ir_body_vec *out)
{
    id_vec offsets = {0};
    find_table_offsets(arena, class, 0, &offsets);
    if (offsets.count && has_virtual_base(class))
        VEC_PUSH_IN(arena, &offsets, -1);
    VEC_EACH (offset, &offsets) {
        struct builder b;
        begin_body(&b, lowering, class->declaration, arena, out);
        const struct ir_expr *table = table_of(&b, class, *offset, b.body->pos);
        b.body->symbol = table->global->symbol;
        b.body->name = table->global->name;
        b.body->type = &table_type;
        b.body->is_initializer = true;
        fill_table(&b, table, &(struct descent){.class = class}, *offset);
        end_block(&b, IR_RETURN, IR_FROM_FLOW, b.body->end, NULL);
        end_body(&b);
    }
}
