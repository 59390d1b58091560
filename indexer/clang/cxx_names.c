#include "indexer/clang/cxx_names.h"

#include <string.h>

#include "base/strbuf.h"

bool is_function_kind(enum CXCursorKind kind)
{
    return kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod ||
           kind == CXCursor_Constructor || kind == CXCursor_Destructor ||
           kind == CXCursor_ConversionFunction || kind == CXCursor_FunctionTemplate;
}

bool is_record_kind(enum CXCursorKind kind)
{
    return kind == CXCursor_StructDecl || kind == CXCursor_UnionDecl ||
           kind == CXCursor_ClassDecl || kind == CXCursor_ClassTemplate ||
           kind == CXCursor_ClassTemplatePartialSpecialization;
}

static bool is_scope(CXCursor cursor)
{
    return cursor.kind != CXCursor_TranslationUnit && !clang_isInvalid(cursor.kind);
}

bool is_dependent(CXCursor declaration)
{
    for (CXCursor at = declaration; is_scope(at); at = clang_getCursorSemanticParent(at))
        if (at.kind == CXCursor_FunctionTemplate || at.kind == CXCursor_ClassTemplate ||
            at.kind == CXCursor_ClassTemplatePartialSpecialization)
            return true;
    return false;
}

/* An explicit specialization is written out, and so lies elsewhere than its template. */
static CXCursor pattern_of(CXCursor declaration)
{
    CXCursor pattern = clang_getSpecializedCursorTemplate(declaration);
    if (clang_Cursor_isNull(pattern))
        return pattern;
    CXSourceLocation own = clang_getCursorLocation(declaration);
    const CXCursor versions[] = {pattern, clang_getCursorDefinition(pattern),
                                 clang_getCanonicalCursor(pattern)};
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        if (clang_equalLocations(own, clang_getCursorLocation(versions[i])))
            return pattern;
    return clang_getNullCursor();
}

bool is_made_from_pattern(CXCursor declaration)
{
    return !clang_Cursor_isNull(pattern_of(declaration));
}

bool is_instantiated(CXCursor declaration)
{
    for (CXCursor at = declaration; is_scope(at); at = clang_getCursorSemanticParent(at))
        if (!clang_Cursor_isNull(clang_getSpecializedCursorTemplate(at)))
            return true;
    return false;
}

bool is_closure(CXCursor record)
{
    if (record.kind != CXCursor_ClassDecl)
        return false;
    CXString name = clang_getCursorSpelling(record);
    bool is_lambda = starts_with(clang_getCString(name), "(lambda");
    clang_disposeString(name);
    return is_lambda;
}

enum special special_kind_of(CXCursor method)
{
    if (method.kind == CXCursor_Destructor)
        return SPECIAL_DESTRUCTOR;
    if (method.kind == CXCursor_Constructor)
        return clang_CXXConstructor_isCopyConstructor(method)      ? SPECIAL_COPY
               : clang_CXXConstructor_isMoveConstructor(method)    ? SPECIAL_MOVE
               : clang_CXXConstructor_isDefaultConstructor(method) ? SPECIAL_DEFAULT
                                                                   : SPECIAL_NONE;
    return method.kind != CXCursor_CXXMethod                  ? SPECIAL_NONE
           : clang_CXXMethod_isCopyAssignmentOperator(method) ? SPECIAL_COPY_ASSIGN
           : clang_CXXMethod_isMoveAssignmentOperator(method) ? SPECIAL_MOVE_ASSIGN
                                                              : SPECIAL_NONE;
}

/* C has no scopes for the tags of the system's headers, which both languages read. */
static bool is_read_by_c(struct unit *unit, CXCursor declaration)
{
    bool has_c_linkage = false;
    for (CXCursor at = declaration; is_scope(at); at = clang_getCursorSemanticParent(at)) {
        if (at.kind == CXCursor_Namespace)
            return false;
        has_c_linkage |= at.kind == CXCursor_LinkageSpec;
    }
    const struct unit_file *file = unit_place(unit, clang_getCursorLocation(declaration)).file;
    return has_c_linkage || (file && file->is_system);
}

static const char *scope_name(struct unit *unit, CXCursor scope)
{
    if (!is_scope(scope))
        return NULL;
    const struct unit_symbol *symbol = unit_symbol_of(unit, scope);
    bool is_open_enum = scope.kind == CXCursor_EnumDecl && !clang_EnumDecl_isScoped(scope);
    if (symbol && !is_open_enum)
        return symbol->full_name;
    const char *outer = scope_name(unit, clang_getCursorSemanticParent(scope));
    if (scope.kind != CXCursor_Namespace || clang_Cursor_isAnonymous(scope) ||
        clang_Cursor_isInlineNamespace(scope))
        return outer;
    const char *name = take_string(&unit->arena, clang_getCursorSpelling(scope));
    return outer ? arena_printf(&unit->arena, "%s::%s", outer, name) : name;
}

const char *cxx_scope_of(struct unit *unit, CXCursor declaration)
{
    CXCursor parent = clang_getCursorSemanticParent(declaration);
    bool is_tag = is_record_kind(declaration.kind) || declaration.kind == CXCursor_EnumDecl;
    if (is_tag && is_read_by_c(unit, declaration))
        return NULL;
    if (is_function_kind(parent.kind))
        return is_closure(declaration) ? scope_name(unit, parent) : NULL;
    const char *scope = scope_name(unit, parent);
    /* `extern "C"` names one function, in whatever namespace it stands. */
    return scope && declaration.kind == CXCursor_FunctionDecl &&
                   !cxx_signature_of(unit, declaration)
               ? NULL
               : scope;
}

/* "(lambda at /path/file.cc:3:9)" must not be stored. */
static char *without_places(char *text)
{
    for (char *place = text; (place = strstr(place, " at "));) {
        const char *end = strchr(place, ')');
        if (!end)
            break;
        memmove(place, end, strlen(end) + 1);
    }
    return text;
}

char *cxx_name_of(struct unit *unit, CXCursor declaration)
{
    bool has_arguments = is_record_kind(declaration.kind) &&
                         declaration.kind != CXCursor_ClassTemplate &&
                         clang_Type_getNumTemplateArguments(clang_getCursorType(declaration)) >= 0;
    char *name = without_places(
        take_string(&unit->arena, has_arguments ? clang_getCursorDisplayName(declaration)
                                                : clang_getCursorSpelling(declaration)));
    if (is_function_kind(declaration.kind) && !starts_with(name, "operator"))
        name[strcspn(name, "<")] = '\0';
    return name;
}

const char *cxx_signature_of(struct unit *unit, CXCursor function)
{
    if (function.kind == CXCursor_FunctionDecl &&
        clang_getCursorLinkage(function) == CXLinkage_Internal && !is_instantiated(function) &&
        clang_getCursorSemanticParent(function).kind == CXCursor_LinkageSpec)
        return NULL;
    const char *usr = take_string(&unit->arena, clang_getCursorUSR(function));
    return strchr(usr, '#') && !starts_with(usr, "c:@F@main#") ? usr : NULL;
}

struct unit_symbol special_symbol(struct unit *unit, const struct unit_symbol *class,
                                  enum special kind)
{
    static const char *const SIGNATURES[] = {"()", "(const&)", "(&&)", "=const&", "=&&", "~"};
    int length = (int)strcspn(class->name, "<");
    const char *name =
        kind == SPECIAL_COPY_ASSIGN || kind == SPECIAL_MOVE_ASSIGN
            ? "operator="
            : arena_printf(&unit->arena, "%s%.*s", kind == SPECIAL_DESTRUCTOR ? "~" : "", length,
                           class->name);
    return (struct unit_symbol){
        .id = symbol_key(class->id, KIND_FUNCTION, SIGNATURES[kind]),
        .kind = KIND_FUNCTION,
        .name = name,
        .owner = class,
        .scope = class->full_name,
        .full_name = arena_printf(&unit->arena, "%s::%s", class->full_name, name),
        .home = class->home,
    };
}

static CXCursor written_declaration(CXCursor declaration)
{
    for (CXCursor pattern; !clang_Cursor_isNull(pattern = pattern_of(declaration));)
        declaration = pattern;
    return declaration;
}

const struct unit_symbol *written_symbol_of(struct unit *unit, CXCursor declaration)
{
    const struct unit_symbol *symbol = unit_symbol_of(unit, written_declaration(declaration));
    bool has_pattern =
        declaration.kind == CXCursor_FieldDecl || declaration.kind == CXCursor_TypedefDecl ||
        declaration.kind == CXCursor_TypeAliasDecl || declaration.kind == CXCursor_EnumConstantDecl;
    if (!symbol || !has_pattern || !is_instantiated(declaration))
        return symbol;
    /* libclang gives no pattern for these, but it stands at the same place. */
    CXCursor pattern = clang_getCursor(unit->tu, clang_getCursorLocation(declaration));
    return pattern.kind == declaration.kind ? unit_symbol_of(unit, pattern) : symbol;
}
