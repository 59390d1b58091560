/* libclang gives most attributes no kind and no arguments. The kind is the token at an attribute's
 * location, also inside a macro; the argument is read from the declaration as clang prints it. */
#include "indexer/lower/linkage.h"

#include <ctype.h>
#include <string.h>

#include "indexer/dialect.h"
#include "indexer/lower/syntax.h"

enum {
    ALIAS_CHAIN_LIMIT = 16
};

/* Whether one of the parts between a section's dots is among `words`, which end with NULL. */
static bool has_part(const char *section, const char *const *words)
{
    for (const char *dot = section; *section == '.' && dot; dot = strchr(dot + 1, '.'))
        for (const char *const *word = words; *word; word++)
            if (strcspn(dot + 1, ".") == strlen(*word) && starts_with(dot + 1, *word))
                return true;
    return false;
}

/* One that only says where things lie, as `.init.text` and `.data..read_mostly` do. */
static bool is_placement(const char *section)
{
    static const char *const words[] = {"text", "data",  "rodata", "bss",    "sdata",
                                        "sbss", "tdata", "tbss",   "noinit", NULL};
    return section && has_part(section, words);
}

/* One that the program never reads, or that only makes an external name known to modules. */
static bool is_bookkeeping(const char *section)
{
    static const char *const words[] = {"discard", "export_symbol", "modinfo", "comment", NULL};
    return section && (has_part(section, words) || strstr(section, "__ksymtab") ||
                       strstr(section, "__kcrctab"));
}

bool is_defined_by(CXCursor declaration)
{
    return clang_isCursorDefinition(declaration) ||
           (declaration.kind == CXCursor_VarDecl &&
            clang_Cursor_getStorageClass(declaration) != CX_SC_Extern);
}

static const char *name_of(struct linkages *linkages, CXCursor declaration)
{
    return take_string(&linkages->unit->arena, clang_getCursorSpelling(declaration));
}

static const char *link_name_of(struct linkages *linkages, CXCursor declaration)
{
    const char *label = linkage_of(linkages, declaration)->label;
    return label ? label : name_of(linkages, declaration);
}

/* Moves `location` behind the token. */
static const char *take_token(struct unit *unit, CXSourceLocation *location)
{
    CXToken *tokens = NULL;
    unsigned count = 0;
    const char *text = "";
    clang_tokenize(unit->tu, clang_getRange(*location, *location), &tokens, &count);
    if (count) {
        text = take_string(&unit->arena, clang_getTokenSpelling(unit->tu, tokens[0]));
        *location = clang_getRangeEnd(clang_getTokenExtent(unit->tu, tokens[0]));
    }
    clang_disposeTokens(unit->tu, tokens, count);
    return text;
}

static bool is_word(const char *written, const char *word)
{
    size_t length = strlen(word);
    return starts_with(written, "__")
               ? !strncmp(written + 2, word, length) && !strcmp(written + 2 + length, "__")
               : !strcmp(written, word);
}

/* `otherwise` if this declaration only inherits the attribute. */
static const char *argument_of(struct linkages *linkages, CXCursor declaration,
                               const char *attribute, const char *otherwise)
{
    struct arena *arena = &linkages->unit->arena;
    const char *opening = arena_printf(arena, "%s(\"", attribute);
    const char *text = printed(arena, declaration, false);
    for (const char *found = text; (found = strstr(found, opening)); found++) {
        const char *argument = found + strlen(opening);
        if (found > text && (found[-1] == '(' || found[-1] == ':') && *argument != '"')
            return arena_strndup(arena, argument, strcspn(argument, "\""));
    }
    return otherwise;
}

/* A pragma that precedes the declaration leaves its attribute at the name in that pragma. The
 * attributes of a built-in function lie at the name in a declaration. */
static void read_pragma(struct linkages *linkages, CXCursor declaration, CXSourceLocation name,
                        struct linkage *linkage)
{
    CXSourceLocation rest = name;
    take_token(linkages->unit, &rest);
    const char *next = take_token(linkages->unit, &rest);
    if (!strcmp(next, "="))
        linkage->target = take_token(linkages->unit, &rest);
    CXSourceLocation first = clang_getCursorLocation(clang_getCanonicalCursor(declaration));
    linkage->is_weak |=
        linkage->target || (name.int_data != first.int_data &&
                            name.int_data != clang_getCursorLocation(declaration).int_data);
}

static void read_attribute(struct linkages *linkages, CXCursor declaration,
                           CXSourceLocation location, struct linkage *linkage)
{
    CXSourceLocation rest = location;
    const char *word = take_token(linkages->unit, &rest);
    if (is_word(word, "gnu") && !strcmp(take_token(linkages->unit, &rest), "::"))
        word = take_token(linkages->unit, &rest);

    if (is_word(word, "weak")) {
        linkage->is_weak = true;
    } else if (is_word(word, "weakref") || is_word(word, "alias")) {
        linkage->is_weakref |= is_word(word, "weakref");
        linkage->target = argument_of(linkages, declaration, "alias", linkage->target);
    } else if (is_word(word, "constructor") || is_word(word, "destructor")) {
        linkage->is_entry = true;
    } else if (is_word(word, "used") || is_word(word, "retain")) {
        linkage->is_kept = true;
    } else if (is_word(word, "section")) {
        linkage->has_section = true;
        linkage->section = argument_of(linkages, declaration, "section", linkage->section);
    } else if (is_word(word, "ifunc")) {
        strmap_add(&linkages->reached, argument_of(linkages, declaration, "ifunc", ""));
        linkage->aliased_by = linkage->aliased_by ? linkage->aliased_by : declaration.data[0];
    } else if (!strcmp(word, unit_symbol_of(linkages->unit, declaration)->name)) {
        read_pragma(linkages, declaration, location, linkage);
    }
    if (!linkage->target || linkage->aliased_by)
        return;
    linkage->aliased_by = declaration.data[0];
    if (clang_getCursorLinkage(declaration) == CXLinkage_External)
        VEC_PUSH_IN(&linkages->unit->arena, &linkages->external_targets, linkage->target);
}

struct attribute_search {
    struct linkages *linkages;
    struct linkage *linkage;
};

static enum CXChildVisitResult note_attribute(CXCursor cursor, CXCursor parent, CXClientData data)
{
    const struct attribute_search *search = data;
    if (cursor.kind < CXCursor_FirstAttr || cursor.kind > CXCursor_LastAttr)
        return CXChildVisit_Break; /* attributes come first */
    CXSourceLocation location = clang_getCursorLocation(cursor);
    if (cursor.kind == CXCursor_UnexposedAttr && location.int_data) {
        read_attribute(search->linkages, parent, location, search->linkage);
    } else if (cursor.kind == CXCursor_AsmLabelAttr) {
        /* `sscanf` stays `sscanf`, whichever of its versions the C library picks. */
        const struct unit_file *file = unit_place(search->linkages->unit, location).file;
        if (!file || !file->is_system)
            search->linkage->label = name_of(search->linkages, cursor);
    }
    return CXChildVisit_Continue;
}

static void read_declaration(struct linkages *linkages, CXCursor declaration,
                             struct linkage *linkage)
{
    if (clang_Cursor_hasAttrs(declaration) &&
        map_add(&linkages->by_declaration, (uintptr_t)declaration.data[0] + 1))
        clang_visitChildren(declaration, note_attribute,
                            &(struct attribute_search){linkages, linkage});
}

static struct linkage *read_linkage(struct linkages *linkages, CXCursor declaration)
{
    CXCursor first = clang_getCanonicalCursor(declaration);
    struct linkage *linkage = map_get(&linkages->by_declaration, (uintptr_t)first.data[0]);
    if (!linkage) {
        linkage = ARENA_NEW(&linkages->unit->arena, struct linkage);
        map_put(&linkages->by_declaration, (uintptr_t)first.data[0], linkage);
        read_declaration(linkages, first, linkage);
    }
    read_declaration(linkages, declaration, linkage);
    if (linkages->weakened.count)
        linkage->is_weak |= strmap_find(&linkages->weakened, name_of(linkages, first)) != NULL;
    return linkage;
}

const struct linkage *linkage_of(struct linkages *linkages, CXCursor declaration)
{
    static const struct linkage plain;
    const struct unit_symbol *symbol =
        linkages->unit->is_cxx ? unit_symbol_of(linkages->unit, declaration) : NULL;
    return symbol && symbol->owner && symbol->scope ? &plain : read_linkage(linkages, declaration);
}

static bool is_asm_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || letter == '.';
}

const char *next_asm_name(const char **text, const char *end, struct arena *arena)
{
    const char *start = *text;
    while (start < end && !is_asm_letter(*start))
        start += *start == '\\' ? 2 : 1;
    for (*text = start; *text < end && is_asm_letter(**text);)
        ++*text;
    return start < end ? arena_strndup(arena, start, (size_t)(*text - start)) : NULL;
}

static void read_assembly(struct linkages *linkages, CXCursor declaration)
{
    struct arena *arena = &linkages->unit->arena;
    const char *text = printed(arena, declaration, false), *end = text + strlen(text);
    if (!starts_with(text, "__asm"))
        return;
    bool is_ignored = false;
    for (const char *before = "", *name; (name = next_asm_name(&text, end, arena)); before = name) {
        if (ends_with(before, "section") && *before == '.' && strcmp(before, ".popsection") != 0)
            is_ignored = is_bookkeeping(name);
        else if (!strcmp(name, ".previous") || !strcmp(name, ".popsection") || is_placement(name))
            is_ignored = false;
        else if (!strcmp(before, ".weak"))
            strmap_add(&linkages->weakened, name);
        else if (!strcmp(before, ".symver"))
            strmap_add(&linkages->versioned, name);
        else if (!is_ignored && strcmp(before, ".globl") != 0 && !starts_with(name, "__ksymtab") &&
                 !starts_with(text, "@") && !starts_with(text, ":"))
            strmap_add(&linkages->reached, name);
    }
}

static bool is_among(const line_range_vec *ranges, uint32_t line)
{
    VEC_EACH (range, ranges)
        if (range->first <= line && line <= range->last)
            return true;
    return false;
}

void linkages_add_file(struct linkages *linkages, struct unit_file *file,
                       const line_range_vec *inactive)
{
    struct unit *unit = linkages->unit;
    if (unit->texts && !source_text_of(unit->texts, file->location)->adapted.length)
        return;
    size_t length;
    const char *text = unit_file_text(unit, file, &length);
    struct lexer lexer = lexer_of(text, length);
    for (struct token name, target; next_weak_alias(&lexer, &name, &target);)
        if (!is_among(inactive, name.line))
            VEC_PUSH_IN(
                &unit->arena, &linkages->pragma_aliases,
                (struct pragma_alias){{file, name.line, name.column, name.text - text},
                                      arena_strndup(&unit->arena, name.text, name.length),
                                      arena_strndup(&unit->arena, target.text, target.length)});
}

void linkages_add_declaration(struct linkages *linkages, const struct unit_file *file,
                              CXCursor declaration)
{
    if (declaration.kind == CXCursor_UnexposedDecl)
        read_assembly(linkages, declaration);
    if (file->is_system ||
        (linkages->unit->is_cxx &&
         clang_getCursorSemanticParent(declaration).kind == CXCursor_Namespace) ||
        (declaration.kind != CXCursor_FunctionDecl && declaration.kind != CXCursor_VarDecl))
        return;
    /* The many inline functions of headers are read when they are asked about. */
    bool can_wait = !file->is_main && declaration.kind == CXCursor_FunctionDecl &&
                    clang_Cursor_isFunctionInlined(declaration);
    const char *name =
        can_wait ? name_of(linkages, declaration) : link_name_of(linkages, declaration);
    struct strmap_entry *entry = strmap_entry(&linkages->declarations, name);
    if (!entry->value || !is_defined_by(*(CXCursor *)entry->value) ||
        clang_isCursorDefinition(declaration))
        entry->value = arena_copy(&linkages->unit->arena, &declaration, sizeof declaration);
}

/* clang drops an attribute that follows the definition, with a warning. GCC obeys it. */
static void read_late_attributes(struct linkages *linkages)
{
    CXTranslationUnit tu = linkages->unit->tu;
    CXDiagnosticSet set = clang_getDiagnosticSetFromTU(tu);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(set); i < count; i++) {
        CXDiagnostic warning = clang_getDiagnosticInSet(set, i);
        CXDiagnosticSet notes = clang_getChildDiagnostics(warning);
        const char *message =
            take_string(&linkages->unit->arena, clang_getDiagnosticSpelling(warning));
        if (!strstr(message, "must precede definition"))
            continue;
        for (unsigned j = 0; j < clang_getNumDiagnosticsInSet(notes); j++) {
            CXSourceLocation defined =
                clang_getDiagnosticLocation(clang_getDiagnosticInSet(notes, j));
            STRMAP_EACH (entry, &linkages->declarations) {
                const CXCursor *definition = entry->value;
                if (clang_getCursorLocation(*definition).int_data == defined.int_data)
                    read_attribute(linkages, *definition, clang_getDiagnosticLocation(warning),
                                   read_linkage(linkages, *definition));
            }
        }
    }
}

static void publish(struct linkages *linkages, const char *name)
{
    const CXCursor *target = declaration_linked_as(linkages, name);
    if (target)
        strmap_add(&linkages->published, link_name_of(linkages, *target));
}

void linkages_finish(struct linkages *linkages)
{
    read_late_attributes(linkages);
    VEC_EACH (alias, &linkages->pragma_aliases)
        publish(linkages, alias->target);
    for (size_t i = 0; i < linkages->external_targets.count; i++) /* it may grow */
        publish(linkages, linkages->external_targets.items[i]);
}

void linkages_free(struct linkages *linkages)
{
    map_free(&linkages->by_declaration);
    strmap_free(&linkages->declarations);
    strmap_free(&linkages->reached);
    strmap_free(&linkages->weakened);
    strmap_free(&linkages->versioned);
    strmap_free(&linkages->published);
}

const CXCursor *declaration_linked_as(struct linkages *linkages, const char *name)
{
    const CXCursor *found = strmap_get(&linkages->declarations, name);
    for (int i = 0; found && i < ALIAS_CHAIN_LIMIT; i++) {
        const char *target = linkage_of(linkages, *found)->target;
        const CXCursor *next = target ? strmap_get(&linkages->declarations, target) : NULL;
        if (!next)
            break;
        found = next;
    }
    return found;
}

bool is_inline_only(struct linkages *linkages, const char *name)
{
    const CXCursor *known = strmap_get(&linkages->declarations, name);
    return known && known->kind == CXCursor_FunctionDecl &&
           clang_Cursor_isFunctionInlined(*known) &&
           clang_Cursor_getStorageClass(*known) == CX_SC_Extern;
}

bool is_exposed(struct linkages *linkages, CXCursor definition)
{
    struct unit *unit = linkages->unit;
    const struct linkage *linkage = linkage_of(linkages, definition);
    const struct unit_symbol *symbol = unit_symbol_of(unit, definition);
    const char *name = linkage->label ? linkage->label : symbol->name;
    if (linkage->is_entry || (!symbol->owner && strmap_find(&linkages->reached, name)) ||
        (symbol->is_static && strmap_find(&linkages->published, name)))
        return true;
    /* Calls of a version that a macro names are bound by the name that its author wrote. */
    if (strmap_find(&linkages->versioned, name) &&
        is_written_at(unit, unit_place(unit, clang_getCursorLocation(definition)), symbol->name))
        return true;
    if (symbol->kind == KIND_FUNCTION) /* `used` also keeps `__exit` code from a warning */
        return linkage->is_kept && !is_placement(linkage->section);
    return !is_bookkeeping(linkage->section) &&
           (linkage->is_kept || (linkage->has_section && !is_placement(linkage->section)));
}
