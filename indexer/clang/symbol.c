/* The identity of declarations.
 *
 * A key hashes a name with its scope: the record for a member, the function for what is declared
 * in one, the defining file for types, macros, enumerators and statics, and none for what the
 * linker resolves. No line number enters, so an edit leaves the keys of other symbols alone. */
#include <ctype.h>
#include <string.h>

#include "base/hash.h"
#include "base/lexer.h"
#include "base/strbuf.h"
#include "indexer/clang/cxx_names.h"
#include "indexer/clang/unit.h"

static struct place place_of(struct unit *unit, CXCursor cursor)
{
    return unit_place(unit, clang_getCursorLocation(cursor));
}

/* System headers count as one file: which of them defines `off_t` depends on their order. */
static int64_t file_scope(struct unit *unit, CXCursor cursor)
{
    const struct unit_file *file = place_of(unit, cursor).file;
    return file_key(!file ? "" : file->is_system ? "/" : file->path);
}

static bool is_tag(enum CXCursorKind kind)
{
    return is_record_kind(kind) || kind == CXCursor_EnumDecl;
}

bool is_written_at(struct unit *unit, struct place place, const char *name)
{
    if (!place.file)
        return false;
    size_t size, length = strlen(name);
    const char *text = unit_file_text(unit, place.file, &size);
    size_t end = place.offset + length;
    return end <= size && memcmp(text + place.offset, name, length) == 0 &&
           (end == size || !(isalnum((unsigned char)text[end]) || text[end] == '_'));
}

/* __COUNTER__ depends on what was included before. The macros that paste it make reserved names
 * for objects, and the use of the macro tells such objects apart just as well. */
static char *without_counter(struct unit *unit, CXCursor cursor, char *name, int64_t *scope)
{
    if (!starts_with(name, "__") || !strpbrk(name, "0123456789"))
        return name;
    struct place place = place_of(unit, cursor);
    if (is_written_at(unit, place, name))
        return name;

    char *kept = name;
    for (const char *next = name; *next; next++)
        if (!isdigit((unsigned char)*next))
            *kept++ = *next;
    *kept = '\0';
    *scope = (int64_t)hash_number(hash_number(*scope, place.line), place.column);
    return name;
}

static const struct unit_symbol *enclosing_function(struct unit *unit, CXCursor cursor)
{
    CXCursor parent = clang_getCursorSemanticParent(cursor);
    while (is_tag(parent.kind))
        parent = clang_getCursorSemanticParent(parent);
    return is_function_kind(parent.kind) ? unit_symbol_of(unit, parent) : NULL;
}

/* A function's own names may repeat in its blocks: the distance from its start tells them apart. */
static int64_t scope_of(struct unit *unit, CXCursor cursor, const struct unit_symbol *function)
{
    if (!function)
        return file_scope(unit, cursor);
    CXCursor parent = clang_getCursorSemanticParent(cursor);
    unsigned distance = place_of(unit, cursor).line - place_of(unit, parent).line;
    return (int64_t)hash_number(hash_number(function->id, file_scope(unit, cursor)), distance);
}

static enum CXVisitorResult note_declarator(CXCursor field, CXClientData data)
{
    struct unit *unit = data;
    CXType type = clang_getCanonicalType(clang_getCursorType(field));
    while (type.kind == CXType_Pointer || type.kind == CXType_ConstantArray ||
           type.kind == CXType_IncompleteArray)
        type = type.kind == CXType_Pointer ? clang_getPointeeType(type)
                                           : clang_getArrayElementType(type);
    uint64_t tag = (uintptr_t)clang_getTypeDeclaration(type).data[0];
    if (tag && !map_find(&unit->declarators, tag))
        map_put(&unit->declarators, tag, arena_copy(&unit->arena, &field, sizeof field));
    return CXVisit_Continue;
}

/* The first member that has the tag as its type, or NULL. Found by its type, because a
 * precompiled record's children do not come in the order of the source. */
static const CXCursor *declarator_of(struct unit *unit, CXCursor tag)
{
    CXCursor parent = clang_getCursorLexicalParent(tag);
    if (!is_record_kind(parent.kind))
        return NULL;
    if (map_add(&unit->declarators, (uintptr_t)parent.data[0] + 1))
        clang_Type_visitFields(clang_getCursorType(parent), note_declarator, unit);
    return map_get(&unit->declarators, (uintptr_t)tag.data[0]);
}

static enum CXChildVisitResult find_enumerator(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    if (cursor.kind != CXCursor_EnumConstantDecl)
        return CXChildVisit_Continue;
    *(CXCursor *)data = cursor;
    return CXChildVisit_Break;
}

static enum CXVisitorResult find_field(CXCursor field, CXClientData data)
{
    *(CXCursor *)data = field;
    return CXVisit_Break;
}

static const char *first_name_in(struct unit *unit, CXCursor tag)
{
    CXCursor first = clang_getNullCursor();
    if (is_record_kind(tag.kind))
        clang_Type_visitFields(clang_getCursorType(tag), find_field, &first);
    else
        clang_visitChildren(tag, find_enumerator, &first);
    const char *name = take_string(&unit->arena, clang_getCursorSpelling(first));
    return strchr(name, '(') ? "" : name; /* an anonymous member is spelled with its path */
}

static const char *declarator_after(struct unit *unit, CXCursor tag)
{
    struct place end = unit_place(unit, clang_getRangeEnd(clang_getCursorExtent(tag)));
    size_t size = 0;
    const char *text = end.file ? unit_file_text(unit, end.file, &size) : "";
    if (!end.offset || end.offset > size || text[end.offset - 1] != '}')
        return NULL;

    /* The last name before the declarator ends, since attributes come first. */
    struct lexer lexer = lexer_of(text + end.offset, size - end.offset);
    struct token name = {0}, token = lexer_next_code(&lexer);
    for (; token.kind == TOKEN_NAME || token.kind == TOKEN_KEYWORD || token_is(&token, "*");
         token = lexer_next_code(&lexer))
        if (token.kind == TOKEN_NAME && (!name.text || !starts_with(token.text, "__")))
            name = token;
    return name.text && !token_is(&token, "(") ? arena_strndup(&unit->arena, name.text, name.length)
                                               : NULL;
}

static void name_unnamed_tag(struct unit *unit, CXCursor tag, struct unit_symbol *symbol,
                             int64_t scope)
{
    symbol->is_unnamed = true;
    const CXCursor *field = declarator_of(unit, tag);
    if (field) {
        const struct unit_symbol *member = unit_symbol_of(unit, *field);
        symbol->name = arena_printf(&unit->arena, "%s.%s", member->owner->name, member->name);
        symbol->id = symbol_key(member->id, symbol->kind, "");
        return;
    }

    const char *declarator = declarator_after(unit, tag);
    symbol->name = declarator ? declarator : "(unnamed)";
    scope = (int64_t)hash_string(scope, symbol->name);
    if (!declarator && symbol->kind != KIND_ENUM)
        scope = (int64_t)hash_number(scope, place_of(unit, tag).line);
    symbol->id = symbol_key(scope, symbol->kind, first_name_in(unit, tag));
}

static unsigned offset_in_macro(CXCursor cursor)
{
    unsigned spelled, used;
    clang_getSpellingLocation(clang_getCursorLocation(cursor), NULL, NULL, NULL, &spelled);
    clang_getFileLocation(clang_getCursorLocation(cursor), NULL, NULL, NULL, &used);
    return spelled == used ? 0 : spelled;
}

static void identify_tag(struct unit *unit, CXCursor cursor, struct unit_symbol *symbol)
{
    CXCursor definition = clang_getCursorDefinition(cursor);
    if (clang_Cursor_isNull(definition) || is_borrowed(unit, place_of(unit, definition).file)) {
        symbol->is_unbound = true;
        symbol->id = symbol_key(GLOBAL_SCOPE, symbol->kind, symbol->full_name);
        return;
    }
    symbol->home = place_of(unit, definition).file;
    const struct unit_symbol *function = enclosing_function(unit, definition);
    int64_t scope = scope_of(unit, definition, function);
    if (unit->is_cxx && (is_closure(definition) ||
                         (is_instantiated(definition) && !clang_Cursor_isAnonymous(definition)))) {
        struct place place = place_of(unit, definition);
        symbol->is_unnamed = symbol->is_static = is_closure(definition);
        if (symbol->is_unnamed) /* a line may have several lambdas */
            scope = (int64_t)hash_number(
                hash_number(hash_number(scope, function ? 0 : place.line), place.column),
                offset_in_macro(definition));
        symbol->id = symbol_key(scope, symbol->kind,
                                symbol->is_unnamed
                                    ? symbol->name
                                    : take_string(&unit->arena, clang_getCursorUSR(definition)));
        return;
    }
    if (clang_Cursor_isAnonymous(definition) || !symbol->name[0]) {
        name_unnamed_tag(unit, definition, symbol, scope);
        return;
    }
    /* One that only a typedef names is spelled as that typedef, and stands at its keyword. */
    symbol->is_unnamed =
        is_written_at(unit, place_of(unit, definition), symbol_kind_names[symbol->kind]);
    symbol->is_static = function != NULL;
    symbol->id = symbol_key(scope, symbol->kind, symbol->full_name);
}

/* The parameters of a function that can be overloaded, else NULL. In C that takes an attribute.
 * Such a function's USR is "...@F@name#parameters". */
static const char *signature_of(struct unit *unit, CXCursor function)
{
    if (unit->is_cxx)
        return cxx_signature_of(unit, function);
    if (!clang_Cursor_hasAttrs(function))
        return NULL;
    const char *usr = take_string(&unit->arena, clang_getCursorUSR(function));
    const char *name = strstr(usr, "@F@");
    return name ? strchr(name, '#') : NULL;
}

static void identify_object(struct unit *unit, CXCursor cursor, struct unit_symbol *symbol,
                            char *name)
{
    enum CXLinkageKind linkage = clang_getCursorLinkage(cursor);
    int64_t scope = GLOBAL_SCOPE;
    symbol->is_unbound = linkage == CXLinkage_External;
    symbol->is_static = !symbol->is_unbound;
    if (symbol->is_static) {
        CXCursor definition = clang_getCursorDefinition(cursor);
        cursor = clang_Cursor_isNull(definition) ? clang_getCanonicalCursor(cursor) : definition;
        if (linkage == CXLinkage_NoLinkage)
            symbol->owner = enclosing_function(unit, cursor);
        scope = scope_of(unit, cursor, symbol->owner);
        symbol->home = place_of(unit, cursor).file;
    }
    if (symbol->kind == KIND_VARIABLE ? symbol->is_static : starts_with(name, "__compiletime_"))
        symbol->name = without_counter(unit, cursor, name, &scope);
    symbol->id = symbol_key(scope, symbol->kind, symbol->scope ? symbol->full_name : symbol->name);
    const char *signature = symbol->kind == KIND_FUNCTION ? signature_of(unit, cursor) : NULL;
    if (signature)
        symbol->id = overload_key(symbol->id, signature);
}

/* A method or a static member belongs to its class, which needs no linker to be told from others.
 */
static void identify_in_class(struct unit *unit, CXCursor cursor, struct unit_symbol *symbol)
{
    const struct unit_symbol *class = symbol->owner;
    enum special special = special_kind_of(cursor);
    if (special == SPECIAL_DESTRUCTOR ||
        (special != SPECIAL_NONE &&
         clang_CXXMethod_isDefaulted(clang_getCanonicalCursor(cursor)))) {
        *symbol = special_symbol(unit, class, special);
        return;
    }
    symbol->home = class->home;
    symbol->id = symbol_key(class->id, symbol->kind, symbol->name);
    const char *signature = symbol->kind == KIND_FUNCTION ? cxx_signature_of(unit, cursor) : NULL;
    if (signature)
        symbol->id = overload_key(symbol->id, signature);
}

static void identify(struct unit *unit, CXCursor cursor, struct unit_symbol *symbol)
{
    char *name = unit->is_cxx ? cxx_name_of(unit, cursor)
                              : take_string(&unit->arena, clang_getCursorSpelling(cursor));
    /* An anonymous member is spelled with its absolute path, of which the file's name will do. */
    char *path = symbol->kind == KIND_MEMBER ? strstr(name, " at /") : NULL;
    if (path) {
        const char *file = strrchr(path, '/') + 1;
        memmove(path + strlen(" at "), file, strlen(file) + 1);
    }
    symbol->name = symbol->full_name = name;
    if (unit->is_cxx && symbol->kind != KIND_MACRO && symbol->kind != KIND_MEMBER)
        symbol->scope = cxx_scope_of(unit, cursor);
    if (symbol->scope) {
        CXCursor parent = clang_getCursorSemanticParent(cursor);
        symbol->full_name = arena_printf(&unit->arena, "%s::%s", symbol->scope, name);
        symbol->owner = is_record_kind(parent.kind) ? unit_symbol_of(unit, parent) : NULL;
        if (symbol->owner && is_closure(parent)) /* its one function goes by its name */
            symbol->full_name = symbol->scope;
    }
    switch (symbol->kind) {
    case KIND_STRUCT:
    case KIND_UNION:
    case KIND_ENUM:
        identify_tag(unit, cursor, symbol);
        break;
    case KIND_FUNCTION:
    case KIND_VARIABLE:
        if (symbol->owner)
            identify_in_class(unit, cursor, symbol);
        else
            identify_object(unit, cursor, symbol, name);
        break;
    case KIND_MEMBER: {
        symbol->owner = unit_symbol_of(unit, clang_getCursorSemanticParent(cursor));
        symbol->home = place_of(unit, cursor).file;
        int64_t scope = symbol->owner->id;
        if (starts_with(name, "__UNIQUE_ID"))
            symbol->name = without_counter(unit, cursor, name, &scope);
        symbol->id = symbol_key(scope, KIND_MEMBER, symbol->name);
        break;
    }
    case KIND_MACRO:
        symbol->home = place_of(unit, cursor).file;
        symbol->id = symbol_key(file_scope(unit, cursor), KIND_MACRO, name);
        break;
    default:
        symbol->home = place_of(unit, cursor).file;
        if (symbol->kind == KIND_ENUMERATOR)
            symbol->owner = unit_symbol_of(unit, clang_getCursorSemanticParent(cursor));
        symbol->id = symbol_key(scope_of(unit, cursor, enclosing_function(unit, cursor)),
                                symbol->kind, symbol->full_name);
    }
    if (!symbol->scope || symbol->is_unnamed)
        symbol->full_name =
            symbol->scope && *symbol->name == '(' ? symbol->full_name : symbol->name;
}

/* KIND_COUNT for what is no symbol. */
static enum symbol_kind kind_of(CXCursor cursor)
{
    if (is_function_kind(cursor.kind))
        return KIND_FUNCTION;
    switch (cursor.kind) {
    case CXCursor_MacroDefinition:
        return KIND_MACRO;
    case CXCursor_StructDecl:
    case CXCursor_ClassDecl:
    case CXCursor_ClassTemplate:
    case CXCursor_ClassTemplatePartialSpecialization:
        return KIND_STRUCT;
    case CXCursor_UnionDecl:
        return KIND_UNION;
    case CXCursor_EnumDecl:
        return KIND_ENUM;
    case CXCursor_EnumConstantDecl:
        return KIND_ENUMERATOR;
    case CXCursor_TypedefDecl:
    case CXCursor_TypeAliasDecl:
    case CXCursor_TypeAliasTemplateDecl:
        return KIND_TYPEDEF;
    case CXCursor_FieldDecl:
        return KIND_MEMBER;
    case CXCursor_VarDecl:
        return clang_Cursor_hasVarDeclGlobalStorage(cursor) == 1 ? KIND_VARIABLE : KIND_COUNT;
    default:
        return KIND_COUNT;
    }
}

const struct unit_symbol *unit_symbol_of(struct unit *unit, CXCursor declaration)
{
    enum symbol_kind kind = kind_of(declaration);
    if (kind == KIND_COUNT)
        return NULL;
    uint64_t key = (uintptr_t)declaration.data[0];
    const struct unit_symbol *known = map_get(&unit->symbols, key);
    if (known)
        return known;

    if (is_record_kind(declaration.kind) && clang_Cursor_isAnonymousRecordDecl(declaration)) {
        known = unit_symbol_of(unit, clang_getCursorSemanticParent(declaration));
    } else {
        struct unit_symbol *symbol = ARENA_NEW(&unit->arena, struct unit_symbol);
        symbol->kind = kind;
        identify(unit, declaration, symbol);
        known = symbol;
    }
    map_put(&unit->symbols, key, (void *)known);
    return known;
}
