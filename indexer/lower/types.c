#include "indexer/lower/types.h"

#include "indexer/lower/offsets.h"

#include <string.h>

#include "base/strbuf.h"
#include "indexer/cxx/classes.h"
#include "ir/walk.h"

static const struct ir_type char_type = {.kind = IR_TYPE_INT, .is_const = true, .size = 1};
static const struct ir_type other_type = {.kind = IR_TYPE_OTHER, .size = -1};

const struct ir_type void_type = {.kind = IR_TYPE_VOID, .size = -1};
const struct ir_type int_type = {.kind = IR_TYPE_INT, .is_signed = true, .size = 4};
const struct ir_type index_type = {.kind = IR_TYPE_INT, .is_signed = true, .size = 8};
const struct ir_type bool_type = {.kind = IR_TYPE_BOOL, .size = 1};
const struct ir_type size_type = {.kind = IR_TYPE_INT, .size = 8};
const struct ir_type text_type = {.kind = IR_TYPE_ARRAY, .size = -1, .target = &char_type};

void types_free(struct types *types)
{
    map_free(&types->whole);
    map_free(&types->pointed_to);
    map_free(&types->pointers);
    map_free(&types->fields);
    map_free(&types->members);
    map_free(&types->offsets);
    map_free(&types->classes);
    arena_free(&types->arena);
}

bool is_scalar(const struct ir_type *type)
{
    return ir_is_integer(type) || type->kind == IR_TYPE_POINTER || type->kind == IR_TYPE_FLOAT;
}

bool is_same_type(const struct ir_type *a, const struct ir_type *b)
{
    if (a == b)
        return true;
    if (ir_is_record(a) && a->kind == b->kind)
        return strcmp(a->name, b->name) == 0;
    return ir_same_representation(a, b) && (!a->target || is_same_type(a->target, b->target));
}

/* Notes the typedefs above a type, and returns what they stand for. libclang cannot look through
 * typeof, but for the name of the first typedef below it. */
static CXType read_typedefs(struct types *types, CXType type, struct ir_type *out)
{
    struct strbuf chain = {0};
    while (type.kind == CXType_Elaborated || type.kind == CXType_Typedef ||
           type.kind == CXType_Unexposed || type.kind == CXType_Auto) {
        if (type.kind == CXType_Elaborated) {
            type = clang_Type_getNamedType(type);
            continue;
        }
        CXString name = clang_getTypedefName(type);
        const char *text = clang_getCString(name);
        if (text && text[0]) {
            strbuf_puts(&chain, chain.length ? " " : "");
            strbuf_puts(&chain, text);
        }
        clang_disposeString(name);
        if (type.kind != CXType_Typedef)
            break;
        type = clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
    }
    if (chain.length)
        out->typedefs = strbuf_finish(&chain, &types->arena);
    return type;
}

static enum ir_type_kind kind_of(enum CXTypeKind kind)
{
    switch (kind) {
    case CXType_Void:
        return IR_TYPE_VOID;
    case CXType_Bool:
        return IR_TYPE_BOOL;
    case CXType_Enum:
        return IR_TYPE_INT;
    case CXType_Float:
    case CXType_Double:
    case CXType_LongDouble:
    case CXType_Float128:
    case CXType_Float16:
    case CXType_Half:
        return IR_TYPE_FLOAT;
    case CXType_Pointer:
    case CXType_LValueReference:
    case CXType_RValueReference:
    case CXType_NullPtr:
        return IR_TYPE_POINTER;
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
        return IR_TYPE_ARRAY;
    case CXType_Record:
        return IR_TYPE_STRUCT;
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        return IR_TYPE_FUNCTION;
    default:
        return kind >= CXType_Char_U && kind <= CXType_Int128 ? IR_TYPE_INT : IR_TYPE_OTHER;
    }
}

bool is_placeholder(enum CXTypeKind kind)
{
    return kind == CXType_Unexposed || kind == CXType_Overload || kind == CXType_Dependent;
}

static int64_t size_of(CXType type)
{
    long long size = clang_Type_getSizeOf(type);
    return size < 0 ? -1 : size;
}

static int64_t pointer_size(struct types *types)
{
    CXTargetInfo target = clang_getTranslationUnitTargetInfo(types->unit->tu);
    int bits = clang_TargetInfo_getPointerWidth(target);
    clang_TargetInfo_dispose(target);
    return bits / 8;
}

static void describe_record(struct types *types, CXType record, bool is_whole, struct ir_type *out)
{
    CXCursor declaration = clang_getTypeDeclaration(record);
    const struct unit_symbol *symbol = unit_symbol_of(types->unit, declaration);
    out->kind = declaration.kind == CXCursor_UnionDecl ? IR_TYPE_UNION : IR_TYPE_STRUCT;
    out->name = symbol ? symbol->full_name : "(unnamed)";
    out->size = is_whole && symbol && !symbol->is_unbound ? size_of(record) : -1;
    if (is_whole && out->size < 0 && types->unit->is_cxx && symbol && !symbol->is_unbound)
        out->size = assumed_size(types, record);
    out->symbol = out->size >= 0 ? symbol->id : 0;
}

static void describe_integer(struct types *types, CXType type, bool is_whole, struct ir_type *out)
{
    if (type.kind == CXType_Enum) {
        CXCursor declaration = clang_getTypeDeclaration(type);
        const struct unit_symbol *symbol = unit_symbol_of(types->unit, declaration);
        out->name = symbol->full_name;
        out->symbol = is_whole ? symbol->id : 0;
        type = clang_getCanonicalType(clang_getEnumDeclIntegerType(declaration));
    }
    out->is_signed = type.kind >= CXType_Char_S && type.kind <= CXType_Int128;
    out->size = size_of(type);
    if (out->size < 1) /* an enum that is only declared */
        out->size = int_type.size;
}

static const struct ir_type *convert(struct types *types, CXType type, bool is_whole,
                                     unsigned depth);

/* What the IR takes for a pointer though C++ does not: to its target, or else invalid. */
static CXType target_in_cxx(struct types *types, CXType type)
{
    if (type.kind == CXType_MemberPointer &&
        clang_getPointeeType(type).kind == CXType_FunctionProto)
        return clang_getPointeeType(type);
    if (type.kind != CXType_Record || clang_Type_getNumTemplateArguments(type) < 1 ||
        !is_in_library(types->unit, clang_getTypeDeclaration(type)))
        return (CXType){CXType_Invalid};
    const struct class_info *class = class_of(types, type);
    return is_bare_pointer(class) ? element_of(template_argument(class, 0))
                                  : (CXType){CXType_Invalid};
}

static void describe(struct types *types, CXType type, bool is_whole, unsigned depth,
                     struct ir_type *out)
{
    CXType canonical = clang_getCanonicalType(type);
    CXType written = read_typedefs(types, type, out);
    out->is_const = clang_isConstQualifiedType(canonical);
    out->is_volatile = clang_isVolatileQualifiedType(canonical);
    if (canonical.kind == CXType_Atomic) {
        canonical = clang_getCanonicalType(clang_Type_getValueType(canonical));
        out->is_volatile = true;
    }
    if (written.kind != canonical.kind)
        written = canonical;

    CXType target =
        types->unit->is_cxx ? target_in_cxx(types, canonical) : (CXType){CXType_Invalid};
    if (target.kind != CXType_Invalid || canonical.kind == CXType_NullPtr) {
        out->kind = IR_TYPE_POINTER;
        out->target =
            target.kind == CXType_Invalid ? &void_type : convert(types, target, false, depth + 1);
        out->size = pointer_size(types);
        return;
    }
    out->kind = kind_of(canonical.kind);
    out->size = -1;
    switch (out->kind) {
    case IR_TYPE_VOID:
        break;
    case IR_TYPE_INT:
        describe_integer(types, canonical, is_whole, out);
        break;
    case IR_TYPE_STRUCT:
        describe_record(types, canonical, is_whole, out);
        break;
    case IR_TYPE_FUNCTION:
        out->target = convert(types, clang_getResultType(written), false, depth + 1);
        break;
    case IR_TYPE_POINTER:
        out->target = convert(types, clang_getPointeeType(written), false, depth + 1);
        out->size = canonical.kind == CXType_Pointer ? size_of(canonical) : pointer_size(types);
        break;
    case IR_TYPE_ARRAY:
        out->target = convert(types, clang_getArrayElementType(written), true, depth + 1);
        out->size = canonical.kind == CXType_ConstantArray ? size_of(canonical) : -1;
        break;
    default:
        out->size = is_placeholder(canonical.kind) ? -1 : size_of(canonical);
    }
}

static unsigned depth_of(const struct ir_type *type)
{
    unsigned depth = 0;
    for (; type; type = type->target)
        depth++;
    return depth;
}

static const struct ir_type *convert(struct types *types, CXType type, bool is_whole,
                                     unsigned depth)
{
    if (type.kind == CXType_Invalid || depth >= IR_DEPTH_LIMIT / 2)
        return &other_type;
    struct map *cache = is_whole ? &types->whole : &types->pointed_to;
    struct ir_type *out = map_get(cache, (uintptr_t)type.data[0]);
    if (out)
        return out;
    out = ARENA_NEW(&types->arena, struct ir_type);
    describe(types, type, is_whole, depth, out);
    if (depth_of(out) > IR_DEPTH_LIMIT / 2)
        out->target = &other_type;
    map_put(cache, (uintptr_t)type.data[0], out);
    return out;
}

const struct ir_type *type_from(struct types *types, CXType type)
{
    return convert(types, type, true, 0);
}

const struct ir_type *pointer_to(struct types *types, const struct ir_type *target)
{
    struct ir_type *pointer = map_get(&types->pointers, (uintptr_t)target);
    if (pointer)
        return pointer;
    pointer = ARENA_NEW(&types->arena, struct ir_type);
    map_put(&types->pointers, (uintptr_t)target, pointer);
    if (ir_is_record(target)) {
        struct ir_type *outline = arena_copy(&types->arena, target, sizeof *target);
        outline->size = -1;
        outline->symbol = 0;
        target = outline;
    }
    *pointer =
        (struct ir_type){.kind = IR_TYPE_POINTER, .size = pointer_size(types), .target = target};
    return pointer;
}

const struct ir_type *decayed(struct types *types, const struct ir_type *type)
{
    if (type->kind == IR_TYPE_ARRAY)
        return pointer_to(types, type->target);
    return type->kind == IR_TYPE_FUNCTION ? pointer_to(types, type) : type;
}

static bool is_anonymous_record(CXCursor field)
{
    CXType type = clang_getCursorType(field);
    return type.kind == CXType_Record &&
           clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(type));
}

static bool is_padding(CXCursor field)
{
    if (!clang_Cursor_isBitField(field))
        return false;
    CXString name = clang_getCursorSpelling(field);
    bool is_unnamed = !clang_getCString(name)[0];
    clang_disposeString(name);
    return is_unnamed;
}

static uint64_t offset_of_anonymous(struct types *types, CXCursor record)
{
    const member_vec *siblings =
        members_of(types, clang_getCursorType(clang_getCursorSemanticParent(record)));
    VEC_EACH (member, siblings)
        if (clang_getTypeDeclaration(clang_getCursorType(*member)).data[0] == record.data[0])
            return offset_in_parent(types, *member);
    return 0;
}

static struct ir_field *describe_field(struct types *types, CXCursor declaration)
{
    const struct unit_symbol *symbol = unit_symbol_of(types->unit, declaration);
    struct ir_field *field = ARENA_NEW(&types->arena, struct ir_field);
    field->symbol = symbol->id;
    field->name = symbol->name;
    field->owner = symbol->owner->full_name;
    field->type = type_from(types, clang_getCursorType(declaration));
    int width = clang_getFieldDeclBitWidth(declaration);
    field->bit_width = width > 0 ? (uint32_t)width : 0;

    CXCursor record = clang_getCursorSemanticParent(declaration);
    field->in_union = record.kind == CXCursor_UnionDecl;
    field->bit_offset = offset_in_parent(types, declaration);
    while (clang_Cursor_isAnonymousRecordDecl(record)) {
        field->bit_offset += offset_of_anonymous(types, record);
        record = clang_getCursorSemanticParent(record);
        field->in_union |= record.kind == CXCursor_UnionDecl;
    }
    return field;
}

const struct ir_field *field_from(struct types *types, CXCursor declaration)
{
    if (declaration.kind != CXCursor_FieldDecl)
        return NULL;
    const struct map_entry *known = map_find(&types->fields, (uintptr_t)declaration.data[0]);
    if (known)
        return known->value;
    struct ir_field *field = is_anonymous_record(declaration) || is_padding(declaration)
                                 ? NULL
                                 : describe_field(types, declaration);
    map_put(&types->fields, (uintptr_t)declaration.data[0], field);
    return field;
}

struct member_search {
    struct arena *arena;
    member_vec *members;
};

static enum CXVisitorResult add_member(CXCursor field, CXClientData data)
{
    struct member_search *search = data;
    if (!is_padding(field))
        VEC_PUSH_IN(search->arena, search->members, field);
    return CXVisit_Continue;
}

/* NOLINTNEXTLINE(bugprone-easily-swappable-parameters): libclang chose them */
static enum CXChildVisitResult add_written_member(CXCursor child, CXCursor parent,
                                                  CXClientData data)
{
    (void)parent;
    if (child.kind == CXCursor_FieldDecl)
        add_member(child, data);
    return CXChildVisit_Continue;
}

const member_vec *members_of(struct types *types, CXType record)
{
    uint64_t key = (uintptr_t)clang_getTypeDeclaration(record).data[0];
    member_vec *members = map_get(&types->members, key);
    if (!members) {
        members = ARENA_NEW(&types->arena, member_vec);
        struct member_search search = {&types->arena, members};
        clang_Type_visitFields(record, add_member, &search);
        /* That leaves out a class with an error in one member. */
        if (!members->count && types->unit->is_cxx &&
            clang_isInvalidDeclaration(clang_getTypeDeclaration(record)))
            clang_visitChildren(clang_getTypeDeclaration(record), add_written_member, &search);
        map_put(&types->members, key, members);
    }
    return members;
}

typedef VEC(struct ir_field) field_vec;

static void list_fields(struct types *types, CXType record, struct arena *arena, field_vec *out)
{
    const struct class_info *class = class_of(types, record);
    for (size_t i = 0; class && i < class->bases.count; i++) {
        const struct base *base = &class->bases.items[i];
        size_t first = out->count;
        list_fields(types, base->class->type, arena, out);
        for (; first < out->count; first++)
            out->items[first].bit_offset += (uint64_t)base->offset * 8;
    }
    if (class && class->is_polymorphic && !(out->count && !out->items[0].bit_offset))
        VEC_PUSH_IN(arena, out,
                    (struct ir_field){symbol_key(GLOBAL_SCOPE, KIND_MEMBER, "vtable"), "vtable",
                                      class->symbol->full_name,
                                      .type = pointer_to(types, &void_type)});
    const member_vec *members = members_of(types, record);
    VEC_EACH (member, members) {
        const struct ir_field *field = field_from(types, *member);
        if (field)
            VEC_PUSH_IN(arena, out, *field);
        else
            list_fields(types, clang_getCursorType(*member), arena, out);
    }
}

struct ir_layout *layout_from(struct types *types, CXCursor record, struct arena *arena)
{
    const struct unit_symbol *symbol = unit_symbol_of(types->unit, record);
    CXType type = clang_getCursorType(record);
    field_vec fields = {0};
    list_fields(types, type, arena, &fields);
    int64_t size = size_of(type);

    struct ir_layout *layout = ARENA_NEW(arena, struct ir_layout);
    *layout = (struct ir_layout){
        .symbol = symbol->id,
        .name = symbol->full_name,
        .is_union = record.kind == CXCursor_UnionDecl,
        .size = size < 0 ? 0 : (uint64_t)size,
        .fields = fields.items,
        .field_count = (uint32_t)fields.count,
    };
    return layout;
}
