/* For each offset that it is asked, libclang visits every member of the record and of all records
 * within it: quadratic in a wide struct, and exponential in a chain of them. So a record is laid
 * out here, once, by the plain rules of the ABI. libclang is asked if an attribute could change
 * those, or if the size or the alignment does not come out as its own. */
#include "indexer/lower/offsets.h"

enum {
    ASSUMED_ALIGNMENT = 8
};

struct placed_field {
    uintptr_t key;
    uint64_t offset;
};

struct placing {
    bool is_union, is_plain, is_packed;
    uint64_t end, alignment; /* in bits */
    VEC(struct placed_field) fields;
};

static uint64_t rounded_up(uint64_t number, uint64_t step)
{
    return (number + step - 1) / step * step;
}

static enum CXVisitorResult place_field(CXCursor field, CXClientData data)
{
    struct placing *placing = data;
    CXType type = clang_getCursorType(field);
    enum CXTypeKind kind = clang_getCanonicalType(type).kind;

    if (clang_isInvalidDeclaration(field) || clang_Cursor_hasAttrs(field) || is_placeholder(kind) ||
        kind == CXType_LValueReference || kind == CXType_RValueReference) {
        placing->is_plain = false;
        return CXVisit_Break;
    }
    long long size = kind == CXType_IncompleteArray ? 0 : 8 * clang_Type_getSizeOf(type);
    long long alignment = 8 * clang_Type_getAlignOf(type);
    int width = clang_getFieldDeclBitWidth(field);

    /* Targets differ in what they make of the rarer bit-fields. */
    if (size < 0 || alignment <= 0 || width == 0 || (width > 0 && alignment != size)) {
        placing->is_plain = false;
        return CXVisit_Break;
    }
    uint64_t offset = placing->is_union ? 0 : placing->end;

    if (placing->is_packed)
        alignment = width < 0 ? 8 : 1;
    if (width < 0 || offset % (uint64_t)size + (uint64_t)width > (uint64_t)size)
        offset = rounded_up(offset, (uint64_t)alignment);
    uint64_t end = offset + (uint64_t)(width < 0 ? size : width);

    placing->end = end > placing->end ? end : placing->end;
    if ((uint64_t)alignment > placing->alignment)
        placing->alignment = (uint64_t)alignment;
    VEC_PUSH(&placing->fields, (struct placed_field){(uintptr_t)field.data[0], offset});
    return CXVisit_Continue;
}

/* NOLINTNEXTLINE(bugprone-easily-swappable-parameters): libclang chose them */
static enum CXChildVisitResult find_packed(CXCursor child, CXCursor parent, CXClientData is_packed)
{
    (void)parent;
    *(bool *)is_packed |= child.kind == CXCursor_PackedAttr;
    return clang_isAttribute(child.kind) ? CXChildVisit_Continue : CXChildVisit_Break;
}

static void place_fields(struct types *types, CXCursor record)
{
    CXType type = clang_getCursorType(record);
    struct placing placing = {record.kind == CXCursor_UnionDecl, .alignment = 8};
    bool has_attributes = clang_Cursor_hasAttrs(record);

    if (has_attributes)
        clang_visitChildren(record, find_packed, &placing.is_packed);
    placing.is_plain =
        !clang_isInvalidDeclaration(record) && (!has_attributes || placing.is_packed);
    if (placing.is_plain)
        clang_Type_visitFields(type, place_field, &placing);
    if (placing.is_plain && (long long)placing.alignment / 8 == clang_Type_getAlignOf(type) &&
        (long long)rounded_up(placing.end, placing.alignment) / 8 == clang_Type_getSizeOf(type))
        VEC_EACH (field, &placing.fields)
            map_entry(&types->offsets, field->key)->number = (int64_t)field->offset;
    VEC_FREE(&placing.fields);
}

static enum CXVisitorResult note_hidden_part(CXCursor part, CXClientData has_one)
{
    *(bool *)has_one |= part.kind == CXCursor_CXXBaseSpecifier || clang_CXXMethod_isVirtual(part);
    return CXVisit_Continue;
}

static bool has_only_members(CXCursor record)
{
    bool has_hidden_part = !libclang_reads_cxx();
    if (!has_hidden_part) {
        clang_visitCXXBaseClasses(clang_getCursorType(record), note_hidden_part, &has_hidden_part);
        clang_visitCXXMethods(clang_getCursorType(record), note_hidden_part, &has_hidden_part);
    }
    return !has_hidden_part;
}

struct assumed_layout {
    struct types *types;
    const void *wanted;
    int64_t end;
};

/* NOLINTNEXTLINE(bugprone-easily-swappable-parameters): libclang chose them */
static enum CXChildVisitResult assume_part(CXCursor part, CXCursor parent, CXClientData data)
{
    struct assumed_layout *layout = data;
    bool is_part = part.kind == CXCursor_FieldDecl || part.kind == CXCursor_CXXBaseSpecifier ||
                   clang_Cursor_isAnonymousRecordDecl(part);
    if (part.data[0] == layout->wanted)
        return CXChildVisit_Break;
    if (part.kind != CXCursor_CXXBaseSpecifier && !layout->end)
        layout->end = ASSUMED_ALIGNMENT; /* for a table of virtual functions */
    if (is_part && parent.kind != CXCursor_UnionDecl)
        layout->end += assumed_size(layout->types, clang_getCursorType(part));
    return CXChildVisit_Continue;
}

static int64_t assumed_offset(struct types *types, CXCursor record, const void *part)
{
    struct assumed_layout layout = {types, part};
    clang_visitChildren(record, assume_part, &layout);
    return layout.end;
}

int64_t assumed_size(struct types *types, CXType type)
{
    type = clang_getCanonicalType(type);
    bool is_pointer = type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
    int64_t size = is_pointer || is_placeholder(type.kind) ? -1 : clang_Type_getSizeOf(type);
    CXCursor record = clang_getTypeDeclaration(type);
    if (size < 0 && type.kind == CXType_ConstantArray)
        return clang_getArraySize(type) * assumed_size(types, clang_getArrayElementType(type));
    if (size >= 0 || type.kind != CXType_Record)
        return (int64_t)rounded_up(size > 0 ? (uint64_t)size : 1, ASSUMED_ALIGNMENT);
    uint64_t key = (uintptr_t)record.data[0] + 1;
    if (map_add(&types->offsets, key)) {
        size = assumed_offset(types, record, NULL) + ASSUMED_ALIGNMENT;
        map_entry(&types->offsets, key)->number = size;
    }
    return map_entry(&types->offsets, key)->number;
}

int64_t offset_of_base(struct types *types, CXCursor record, CXCursor base)
{
    long long offset = libclang_reads_cxx() && !clang_isInvalidDeclaration(record)
                           ? clang_getOffsetOfBase(record, base)
                           : -1;
    return offset >= 0 ? offset / 8 : assumed_offset(types, record, base.data[0]);
}

uint64_t offset_in_parent(struct types *types, CXCursor field)
{
    CXCursor record = clang_getCursorSemanticParent(field);

    if (map_add(&types->offsets, (uintptr_t)record.data[0]) &&
        (!types->unit->is_cxx || has_only_members(record)))
        place_fields(types, record);
    const struct map_entry *placed = map_find(&types->offsets, (uintptr_t)field.data[0]);
    long long offset = placed ? placed->number : clang_Cursor_getOffsetOfField(field);

    if (offset < 0 && types->unit->is_cxx && record.kind != CXCursor_UnionDecl) {
        offset = 8 * assumed_offset(types, record, field.data[0]);
        offset = offset ? offset : 8LL * ASSUMED_ALIGNMENT;
    }
    return offset > 0 ? (uint64_t)offset : 0;
}
