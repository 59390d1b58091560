/* Definitions, prototypes and the declarations of local names. */
#include <string.h>

#include "base/lexer.h"
#include "indexer/extract/rows.h"
#include "ir/codec.h"

/* Stored text must not depend on the version. */
static const char *as_before_clang_22(struct arena *arena, const char *text)
{
    static const char *const SPELLINGS[][2] = {{"struct (unnamed)", "struct (unnamed struct)"},
                                               {"union (unnamed)", "union (unnamed union)"},
                                               {"enum (unnamed)", "enum (unnamed enum)"},
                                               {"__size_t", "unsigned long"}};
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++)
        for (const char *at;
             (at = strstr(text, SPELLINGS[i][0])) && (at == text || strchr("( ", at[-1]));)
            text = arena_printf(arena, "%.*s%s%s", (int)(at - text), text, SPELLINGS[i][1],
                                at + strlen(SPELLINGS[i][0]));
    return text;
}

/* Clang spells an unnamed record with its absolute path and line, which must not be stored. */
static const char *spell_type(struct unit *unit, CXType type)
{
    char *text = take_string(&unit->arena, clang_getTypeSpelling(type));
    for (char *place = text; (place = strstr(place, " at "));) {
        const char *end = strchr(place, ':');
        end = end ? strchr(end, ')') : NULL;
        if (!end)
            break;
        memmove(place, end, strlen(end) + 1);
    }
    return as_before_clang_22(&unit->arena, text);
}

static bool ends_in_written_brace(struct unit *unit, struct extent extent)
{
    size_t size;
    if (!extent.end.file || extent.end.file != extent.start.file)
        return false;
    const char *text = unit_file_text(unit, extent.end.file, &size);
    return extent.end.offset && extent.end.offset <= size && text[extent.end.offset - 1] == '}';
}

/* For `MACRO(word, ...) { ... }` that defines `__word_1_1`, the word; for a name that a macro
 * replaces, that macro. */
static const char *find_written_name(struct unit *unit, struct place place, const char *name)
{
    size_t size;
    const char *text = unit_file_text(unit, place.file, &size);
    if (place.offset >= size)
        return NULL;
    struct lexer lexer = lexer_of(text + place.offset, size - place.offset);
    struct token macro = lexer_next_code(&lexer);
    const struct macro_use *use = map_get(&place.file->reading->uses_by_offset, place.offset);
    if (use && !use->is_function_like)
        return arena_strndup(&unit->arena, macro.text, macro.length);

    for (struct token token = macro; token.kind != TOKEN_END && !token_is(&token, ")");) {
        token = lexer_next_code(&lexer);
        if (token.kind == TOKEN_NAME && memmem(name, strlen(name), token.text, token.length))
            return arena_strndup(&unit->arena, token.text, token.length);
    }
    return NULL;
}

static void describe_function(struct extraction *extraction, CXCursor cursor, struct place place,
                              const struct unit_symbol *symbol, struct part_def *def)
{
    struct unit *unit = extraction->unit;
    if (!clang_isCursorDefinition(cursor) &&
        !(unit->is_cxx && clang_CXXMethod_isDefaulted(cursor))) {
        def->kind = KIND_PROTOTYPE;
        return;
    }
    struct extent extent = extent_of(unit, cursor);
    if (!ends_in_written_brace(unit, extent) || extent.start.file != extraction->file)
        return;
    VEC_PUSH_IN(&unit->arena, &extraction->file->reading->part->spans,
                (struct part_span){{extent.start.line, extent.start.column},
                                   {extent.end.line, extent.end.column},
                                   symbol->id});
    if (!is_written_at(unit, place, symbol->name) && !symbol->scope &&
        !starts_with(symbol->name, "operator"))
        def->written_name = find_written_name(unit, place, symbol->name);
}

/* NOLINTNEXTLINE(bugprone-easily-swappable-parameters): libclang chose them */
static enum CXChildVisitResult spell_base(CXCursor child, CXCursor parent, CXClientData data)
{
    (void)parent;
    struct strbuf *bases = data;
    if (child.kind == CXCursor_CXXBaseSpecifier) {
        CXType type = clang_getCursorType(child), canonical = clang_getCanonicalType(type);
        CXString name = clang_getTypeSpelling(canonical.kind == CXType_Record ? canonical : type);
        strbuf_printf(bases, "%s%s", bases->length ? ", " : " : ", clang_getCString(name));
        clang_disposeString(name);
    }
    return CXChildVisit_Continue;
}

/* "class : net::Pair, Handler"; NULL for what C could have defined. */
static const char *spell_class(struct unit *unit, CXCursor record)
{
    struct strbuf bases = {0};
    clang_visitChildren(record, spell_base, &bases);
    bool is_class = record.kind == CXCursor_ClassDecl ||
                    clang_getTemplateCursorKind(record) == CXCursor_ClassDecl;
    const char *text =
        is_class || bases.length
            ? arena_printf(&unit->arena, "%s%s", is_class ? "class" : "struct", strbuf_text(&bases))
            : NULL;
    strbuf_free(&bases);
    return text;
}

static void describe_record(struct extraction *extraction, CXCursor cursor, struct place place,
                            const struct unit_symbol *symbol, struct part_def *def)
{
    if (extraction->unit->is_cxx) {
        def->type = spell_class(extraction->unit, cursor);
        if (is_dependent(cursor))
            return;
    }
    def->value = clang_Type_getSizeOf(clang_getCursorType(cursor));
    def->has_value = def->value >= 0 && !clang_isInvalidDeclaration(cursor);
    struct ir_layout *layout =
        def->has_value ? lower_layout(extraction->lowering, cursor, &extraction->scratch) : NULL;
    if (!layout)
        return;
    struct strbuf bytes = {0};
    ir_encode_layout(layout, &bytes);
    add_ir(extraction, place.file, (struct part_ir){.symbol = symbol->id, .is_layout = true},
           &bytes);
    strbuf_free(&bytes);
    for (uint32_t i = 0; i < layout->field_count; i++)
        map_entry(&extraction->member_offsets, layout->fields[i].symbol)->number =
            (int64_t)layout->fields[i].bit_offset;
}

void extract_layout(struct extraction *extraction, CXCursor record)
{
    const struct unit_symbol *symbol = unit_symbol_of(extraction->unit, record);
    add_symbol(extraction, extraction->file->reading, symbol);
    describe_record(extraction, record, (struct place){extraction->file}, symbol,
                    &(struct part_def){0});
}

static void describe(struct extraction *extraction, CXCursor cursor, struct place place,
                     const struct unit_symbol *symbol, struct part_def *def)
{
    struct unit *unit = extraction->unit;
    switch (symbol->kind) {
    case KIND_STRUCT:
    case KIND_UNION:
        describe_record(extraction, cursor, place, symbol, def);
        return;
    case KIND_ENUM:
        return;
    case KIND_ENUMERATOR: {
        CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
        def->value = type.kind == CXType_UInt
                         ? (int64_t)clang_getEnumConstantDeclUnsignedValue(cursor)
                         : clang_getEnumConstantDeclValue(cursor);
        def->has_value = !clang_isInvalidDeclaration(cursor);
        return;
    }
    case KIND_TYPEDEF:
        if (!clang_isInvalidDeclaration(cursor) && cursor.kind != CXCursor_TypeAliasTemplateDecl)
            def->type = spell_type(unit, clang_getTypedefDeclUnderlyingType(cursor));
        return;
    case KIND_FUNCTION:
        describe_function(extraction, cursor, place, symbol, def);
        break;
    case KIND_MEMBER: {
        const struct map_entry *offset = map_find(&extraction->member_offsets, symbol->id);
        def->has_value = offset != NULL;
        def->value = offset ? offset->number : 0;
        break;
    }
    default:
        if ((clang_Cursor_getStorageClass(cursor) == CX_SC_Extern ||
             (symbol->scope && symbol->owner &&
              clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(cursor)))) &&
            !clang_isCursorDefinition(cursor))
            def->kind = KIND_PROTOTYPE;
    }
    /* The compiler puts `int` for a type that it does not know. */
    if (!clang_isInvalidDeclaration(cursor))
        def->type = spell_type(unit, clang_getCursorType(cursor));
}

static bool is_in_function(const struct ast *node)
{
    return node->parent && node->parent->kind == CXCursor_DeclStmt;
}

/* What a macro declares for its own use: `__UNIQUE_ID_foo`, a lock's key, a struct in a sizeof. */
static bool is_macro_internal(const struct ast *node, const struct unit_symbol *symbol)
{
    if (is_in_function(node) || starts_with(symbol->name, "__UNIQUE_ID"))
        return true;
    for (const struct ast *around = node->parent; around; around = around->parent)
        if (around->kind >= CXCursor_FirstExpr && around->kind <= CXCursor_LastStmt)
            return true;
    return false;
}

/* As in EXPORT_SYMBOL(name), which declares again what stands above it. */
static bool repeats_definition(struct unit *unit, CXCursor cursor, struct place place)
{
    if (!is_in_expansion(clang_getCursorLocation(cursor)))
        return false;
    struct place defined =
        unit_place(unit, clang_getCursorLocation(clang_getCursorDefinition(cursor)));
    return defined.file == place.file && defined.offset < place.offset;
}

const char *extract_definition(struct extraction *extraction, const struct ast *node)
{
    struct unit *unit = extraction->unit;
    CXCursor cursor = node->cursor;
    struct place place = unit_place(unit, clang_getCursorLocation(cursor));
    if (!place.file || !place.file->reading)
        return NULL;

    const struct unit_symbol *symbol = unit_symbol_of(unit, cursor);
    if (!symbol) {
        bool is_local = node->kind == CXCursor_VarDecl || node->kind == CXCursor_ParmDecl ||
                        node->kind == CXCursor_LabelStmt ||
                        node->kind == CXCursor_TemplateTypeParameter ||
                        node->kind == CXCursor_NonTypeTemplateParameter ||
                        node->kind == CXCursor_TemplateTemplateParameter ||
                        (node->kind == CXCursor_UnexposedDecl && unit->is_cxx);
        if (is_local)
            extract_local(extraction, place, cursor);
        return NULL;
    }

    if (node->parent && node->parent->kind == CXCursor_TypeAliasTemplateDecl)
        return NULL;

    bool is_tag = is_tag_kind(symbol->kind);
    bool is_written = !symbol->is_unnamed && is_written_at(unit, place, symbol->name);
    if (is_tag && !clang_isCursorDefinition(cursor)) {
        if (is_written)
            add_ref(extraction, place, symbol, (struct part_ref){.role = ROLE_TYPE});
        return NULL;
    }
    if (is_tag ? clang_Cursor_isAnonymousRecordDecl(cursor) : !symbol->name[0])
        return NULL;
    if (!is_written && is_macro_internal(node, symbol))
        return NULL;

    struct extent extent = extent_of(unit, cursor);
    bool is_whole = extent.start.file == place.file && extent.end.file == place.file &&
                    extent.start.line <= place.line && place.line <= extent.end.line;
    struct part_def def = {.kind = symbol->kind,
                           .first_line = is_whole ? extent.start.line : place.line,
                           .last_line = is_whole ? extent.end.line : place.line};
    describe(extraction, cursor, place, symbol, &def);
    if ((symbol->kind == KIND_FUNCTION || symbol->kind == KIND_VARIABLE) &&
        !(symbol->scope && symbol->owner)) {
        if (defines_alias(extraction, cursor))
            def.kind = symbol->kind;
        if (def.kind != KIND_PROTOTYPE)
            link_definition(extraction, symbol, cursor);
    }
    if (!symbol->is_unnamed &&
        !(def.kind == KIND_PROTOTYPE && repeats_definition(unit, cursor, place)))
        add_def(extraction, place, symbol, def);
    return def.written_name;
}
