#include "indexer/cxx/classes.h"

#include <string.h>

#include "indexer/lower/offsets.h"
#include "indexer/lower/syntax.h"

bool is_reference(CXType type)
{
    enum CXTypeKind kind = clang_getCanonicalType(type).kind;
    return kind == CXType_LValueReference || kind == CXType_RValueReference;
}

CXType referred(CXType type)
{
    type = clang_getCanonicalType(type);
    return is_reference(type) ? clang_getCanonicalType(clang_getPointeeType(type)) : type;
}

CXType element_of(CXType type)
{
    type = clang_getCanonicalType(type);
    while (clang_getArrayElementType(type).kind != CXType_Invalid)
        type = clang_getCanonicalType(clang_getArrayElementType(type));
    return type;
}

CXType template_argument(const struct class_info *class, unsigned index)
{
    return clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(class->type, index));
}

/* The length of an array is a child too, and only the text tells the two apart. */
bool has_default_initializer(struct types *types, CXCursor field)
{
    struct arena *arena = &types->arena;
    return strcmp(printed(arena, field, true), printed(arena, field, false)) != 0 &&
           !clang_Cursor_isAnonymous(
               clang_getTypeDeclaration(element_of(clang_getCursorType(field))));
}

struct reading_class {
    struct types *types;
    struct class_info *class;
};

static enum CXVisitorResult add_part(CXCursor part, CXClientData data)
{
    const struct reading_class *reading = data;
    struct class_info *class = reading->class;
    struct arena *arena = &reading->types->arena;

    class->is_final |= part.kind == CXCursor_CXXFinalAttr;
    if (part.kind == CXCursor_CXXBaseSpecifier) {
        struct base base = {class_of(reading->types, clang_getCursorType(part)),
                            offset_of_base(reading->types, class->declaration, part),
                            clang_isVirtualBase(part)};
        if (base.class && base.class != class)
            VEC_PUSH_IN(arena, &class->bases, base);
    } else if (is_function_kind(part.kind) && part.kind != CXCursor_FunctionTemplate) {
        VEC_PUSH_IN(arena, &class->methods, part);
    }
    return CXVisit_Continue;
}

/* NOLINTNEXTLINE(bugprone-easily-swappable-parameters): libclang chose them */
static enum CXChildVisitResult add_written_part(CXCursor part, CXCursor parent, CXClientData data)
{
    (void)parent;
    add_part(part, data);
    return CXChildVisit_Continue;
}

static void read_parts(struct types *types, struct class_info *class)
{
    struct reading_class reading = {types, class};

    if (libclang_reads_cxx() && !clang_isInvalidDeclaration(class->declaration)) {
        clang_visitCXXBaseClasses(class->type, add_part, &reading);
        clang_visitCXXMethods(class->type, add_part, &reading);
    } else {
        clang_visitChildren(class->declaration, add_written_part, &reading);
    }
}

static void read_methods(struct class_info *class)
{
    CXSourceLocation of_implicit = clang_getCursorLocation(class->declaration);
    bool declares_move = false;

    VEC_EACH (method, &class->methods) {
        enum special kind = special_kind_of(*method);

        class->is_polymorphic |= clang_CXXMethod_isVirtual(*method) != 0;
        if (kind == SPECIAL_NONE || class->library ||
            clang_equalLocations(clang_getCursorLocation(*method), of_implicit))
            continue;
        declares_move |= kind == SPECIAL_MOVE || kind == SPECIAL_MOVE_ASSIGN;
        class->copies_for_moves |= kind != SPECIAL_DEFAULT;
        if (!clang_CXXMethod_isDefaulted(*method) && !clang_CXXMethod_isDeleted(*method)) {
            class->provided[kind] = method;
            class->needs[kind] = true;
        }
    }
    class->copies_for_moves &= !declares_move;
}

static void inherit_needs(struct class_info *class, const struct class_info *part)
{
    for (enum special kind = 0; part && kind < SPECIAL_NONE; kind++)
        class->needs[kind] |= part->needs[special_in_effect(part, kind)];
}

static void find_needs(struct types *types, struct class_info *class)
{
    bool is_union = class->declaration.kind == CXCursor_UnionDecl;
    bool may_have_initializers =
        !class->library &&
        !(class->symbol->home && class->symbol->home->is_system && !class->symbol->scope);

    VEC_EACH (base, &class->bases)
        inherit_needs(class, base->class);
    VEC_EACH (member, members_of(types, class->type)) {
        if (!is_union)
            inherit_needs(class, class_of(types, element_of(clang_getCursorType(*member))));
        if (may_have_initializers && !class->needs[SPECIAL_DEFAULT])
            class->needs[SPECIAL_DEFAULT] = has_default_initializer(types, *member);
    }
    /* The pointer to the table of virtual functions is set, and never copied. */
    for (enum special kind = 0; class->is_polymorphic && kind < SPECIAL_DESTRUCTOR; kind++)
        class->needs[kind] = true;
    VEC_EACH (method, &class->methods)
        class->needs[SPECIAL_DESTRUCTOR] |=
            method->kind == CXCursor_Destructor && clang_CXXMethod_isVirtual(*method);
}

static void find_library_needs(struct types *types, struct class_info *class)
{
    switch (class->library->kind) {
    case LIBRARY_SOLE_OWNER:
    case LIBRARY_SHARED_OWNER:
    case LIBRARY_GUARD:
    case LIBRARY_MOVABLE_GUARD:
        memset(class->needs, true, sizeof class->needs);
        break;
    case LIBRARY_OPTIONAL:
        memset(class->needs, !is_plain(class_of(types, template_argument(class, 0))),
               sizeof class->needs);
        class->needs[SPECIAL_DEFAULT] = true;
        break;
    case LIBRARY_SEQUENCE:
    case LIBRARY_MAP:
        class->needs[SPECIAL_COPY] = class->needs[SPECIAL_COPY_ASSIGN] = true;
        break;
    case LIBRARY_PAIR:
    case LIBRARY_ARRAY:
        find_needs(types, class);
        class->needs[SPECIAL_DEFAULT] |= class->library->kind == LIBRARY_PAIR;
        break;
    default:
        class->needs[SPECIAL_DEFAULT] = class->library->kind == LIBRARY_FUNCTION;
    }
}

const struct class_info *class_of(struct types *types, CXType type)
{
    type = clang_getCanonicalType(type);
    if (type.kind != CXType_Record || !types->unit->is_cxx)
        return NULL;
    CXCursor declaration = clang_getCursorDefinition(clang_getTypeDeclaration(type));
    if (clang_Cursor_isNull(declaration))
        return NULL;
    struct class_info *class = map_get(&types->classes, (uintptr_t)declaration.data[0]);
    if (class)
        return class;
    class = ARENA_NEW(&types->arena, struct class_info);
    *class = (struct class_info){clang_getUnqualifiedType(type), declaration,
                                 unit_symbol_of(types->unit, declaration),
                                 library_class_of(types->unit, declaration)};
    map_put(&types->classes, (uintptr_t)declaration.data[0], class);
    read_parts(types, class);
    read_methods(class);
    VEC_EACH (base, &class->bases)
        class->is_polymorphic |= base->class->is_polymorphic;
    if (class->library)
        find_library_needs(types, class);
    else
        find_needs(types, class);
    return class;
}

const struct class_info *class_around(struct types *types, CXCursor member)
{
    CXCursor record = clang_getCursorSemanticParent(member);

    while (clang_Cursor_isAnonymousRecordDecl(record))
        record = clang_getCursorSemanticParent(record);
    return class_of(types, clang_getCursorType(record));
}

enum library_kind library_kind_of(const struct class_info *class)
{
    return class && class->library ? class->library->kind : LIBRARY_KIND_COUNT;
}

bool is_plain(const struct class_info *class)
{
    return !class || !(class->needs[SPECIAL_COPY] || class->needs[SPECIAL_MOVE] ||
                       class->needs[SPECIAL_DESTRUCTOR]);
}

bool is_empty_class(struct types *types, const struct class_info *class)
{
    if (!class || class->is_polymorphic || members_of(types, class->type)->count)
        return false;
    VEC_EACH (base, &class->bases)
        if (!is_empty_class(types, base->class))
            return false;
    return true;
}

bool is_bare_pointer(const struct class_info *class)
{
    return library_kind_of(class) == LIBRARY_SOLE_OWNER &&
           clang_Type_getSizeOf(class->type) == clang_Type_getAlignOf(class->type);
}

enum special special_in_effect(const struct class_info *class, enum special kind)
{
    if (!class->copies_for_moves)
        return kind;
    return kind == SPECIAL_MOVE          ? SPECIAL_COPY
           : kind == SPECIAL_MOVE_ASSIGN ? SPECIAL_COPY_ASSIGN
                                         : kind;
}

bool find_base(const struct class_info *class, const struct class_info *base, struct base *out)
{
    *out = (struct base){base};
    if (!class || !base || class == base)
        return class && base;
    VEC_EACH (direct, &class->bases)
        if (find_base(direct->class, base, out)) {
            out->offset += direct->offset;
            out->is_virtual |= direct->is_virtual && !base->library;
            return true;
        }
    return false;
}

const CXCursor *find_method(struct types *types, const struct class_info *class, const char *name)
{
    if (!class)
        return NULL;
    VEC_EACH (method, &class->methods)
        if (!strcmp(unit_symbol_of(types->unit, *method)->name, name))
            return method;
    VEC_EACH (base, &class->bases) {
        const CXCursor *method = find_method(types, base->class, name);
        if (method)
            return method;
    }
    return NULL;
}
