#include "indexer/stand_ins.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "indexer/stand_in_lesson.h"

enum {
    NAME_LIMIT = 256,
    FIRST_CONSTANT = 1000, /* beyond the `case` labels that a program has of its own */
};

void learn_stand_in(struct lesson *lesson, const char *text, size_t length, int kind)
{
    char name[NAME_LIMIT];

    if (!length || length >= sizeof name)
        return;
    memcpy(name, text, length);
    name[length] = '\0';
    struct strmap_entry *entry = strmap_entry(&lesson->stand_ins->kinds, name);

    lesson->has_news |= entry->number < kind;
    entry->number = entry->number < kind ? kind : entry->number;
    for (const char *at = name; *at; at++)
        lesson->stand_ins->lacks_more_than_macros |= islower((unsigned char)*at) != 0;
}

/* What follows an undeclared name shows a type: `T x`, `T *x =`, `T *)`, `T)x`. */
bool is_used_as_type(struct lexer rest, char before)
{
    struct token next = lexer_next_code(&rest);
    bool has_star = false;

    for (; token_is(&next, "*"); next = lexer_next_code(&rest))
        has_star = true;
    if (!token_is(&next, ")"))
        return next.kind == TOKEN_NAME && (!has_star || strchr(";{}", before));
    next = lexer_next_code(&rest);
    return has_star || (before == '(' && (next.kind == TOKEN_NUMBER || next.kind == TOKEN_NAME));
}

/* The text from the error's place on, and the last character before it that is no blank. */
static struct lexer text_at(struct unit *unit, CXDiagnostic diagnostic, char *before)
{
    struct place place = unit_place(unit, clang_getDiagnosticLocation(diagnostic));
    size_t size = 0;

    if (unit->is_cxx) { /* where a macro has `lib::name`, only its text tells what that is */
        CXFile file;

        clang_getSpellingLocation(clang_getDiagnosticLocation(diagnostic), &file, NULL, NULL,
                                  &place.offset);
        place.file = file ? unit_file_of(unit, file) : NULL;
    }
    const char *text = place.file ? unit_file_text(unit, place.file, &size) : NULL;

    *before = ';';
    if (!text || place.offset >= size)
        return lexer_of("", 0);
    for (size_t i = place.offset; i-- && isspace((unsigned char)(*before = text[i]));)
        continue;
    /* After a comment or a directive, a statement may begin. */
    *before = *before == '/' || isalnum((unsigned char)*before) ? ';' : *before;
    return lexer_of(text + place.offset, size - place.offset);
}

/* Each value that is named between the error's place and the end of that constant expression. */
static void make_constants(struct lesson *lesson, struct lexer rest, struct arena *arena)
{
    for (struct token token;
         (token = lexer_next_code(&rest)).kind && !strchr(";:],}", *token.text);)
        if (strmap_find(&lesson->stand_ins->kinds, arena_strndup(arena, token.text, token.length)))
            learn_stand_in(lesson, token.text, token.length, STAND_IN_CONSTANT);
}

const char *text_after(const char *message, const char *words)
{
    const char *at = strstr(message, words);

    return at ? at + strlen(words) : NULL;
}

static void learn_cause(struct lesson *lesson, struct unit *unit, CXDiagnostic diagnostic)
{
    char before;

    learn_cxx_cause(lesson, take_string(&unit->arena, clang_getDiagnosticSpelling(diagnostic)),
                    text_at(unit, diagnostic, &before), &unit->arena);
}

static void learn_from(struct lesson *lesson, struct unit *unit, CXDiagnostic diagnostic)
{
    const char *message = take_string(&unit->arena, clang_getDiagnosticSpelling(diagnostic)), *name;
    char before;
    struct lexer rest = text_at(unit, diagnostic, &before), from_start = rest;
    const struct token first = lexer_next_code(&rest);

    lesson->stand_ins->lacks_header |= ends_with(message, "file not found");
    if (unit->is_cxx && learn_cxx_name(lesson, message, from_start, before, &unit->arena))
        return;
    if ((name = text_after(message, "unknown type name '"))) {
        learn_stand_in(lesson, name, strcspn(name, "'"), STAND_IN_TYPE);
    } else if ((name = text_after(message, "use of undeclared identifier '"))) {
        size_t length = strcspn(name, "'");
        bool is_here = first.length == length && !strncmp(first.text, name, length);
        struct lexer ahead = rest;

        learn_stand_in(lesson, name, length,
                       is_here && lexer_next_code(&ahead).kind == TOKEN_STRING ? STAND_IN_STRING
                       : is_here && is_used_as_type(rest, before)              ? STAND_IN_TYPE
                                                                               : STAND_IN_VALUE);
    } else if ((name = text_after(message, " incomplete type 'struct ")) ||
               (name = text_after(message, " incomplete element type 'struct "))) {
        learn_stand_in(lesson, name, strcspn(name, "'"), STAND_IN_RECORD);
    } else if (starts_with(message, "expected ") && before == '"' && first.kind == TOKEN_NAME) {
        learn_stand_in(lesson, first.text, first.length, STAND_IN_STRING);
    } else if (strstr(message, "constant") || strstr(message, "variable length array")) {
        make_constants(lesson, from_start, &unit->arena);
    }
}

bool stand_ins_learn(struct stand_ins *stand_ins, struct unit *unit)
{
    CXDiagnosticSet set = clang_getDiagnosticSetFromTU(unit->tu);
    struct lesson lesson = {stand_ins};

    stand_ins->is_cxx = unit->is_cxx;
    for (int pass = !unit->is_cxx; pass < 2; pass++)
        for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(set); i < count; i++) {
            CXDiagnostic diagnostic = clang_getDiagnosticInSet(set, i);

            if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
                (pass ? learn_from : learn_cause)(&lesson, unit, diagnostic);
        }
    return lesson.has_news;
}

const char *stand_ins_write(const struct stand_ins *stand_ins, const char *folder,
                            struct arena *arena)
{
    struct strbuf text = {0};
    string_vec names = {0};
    struct error unwritable;

    STRMAP_EACH (entry, &stand_ins->kinds)
        VEC_PUSH_IN(arena, &names, entry->key);
    VEC_SORT(&names, compare_strings);
    if (stand_ins->lacks_standard_header)
        strbuf_puts(&text, yaml_get(stand_in_rules(arena), "standard_headers")->text);
    VEC_EACH (name, &names) {
        int64_t kind = strmap_find(&stand_ins->kinds, *name)->number;

        if (stand_ins->is_cxx && write_cxx_stand_in(stand_ins, *name, kind, &text, arena))
            continue;
        if (kind == STAND_IN_VALUE)
            strbuf_printf(&text, "extern long %s;\n", *name);
        else if (kind == STAND_IN_CONSTANT)
            strbuf_printf(&text, "enum { %s = %td };\n", *name,
                          FIRST_CONSTANT + (name - names.items));
        else if (kind == STAND_IN_STRING)
            strbuf_printf(&text, "#define %s \"\"\n", *name);
        else if (kind == STAND_IN_TYPE)
            strbuf_printf(&text, "typedef long %s;\n", *name);
        else
            strbuf_printf(&text, "struct %s { long unknown; };\n", *name);
    }
    const char *path =
        arena_printf(arena, "%s/%016" PRIx64 ".h", folder, hash_string(0, strbuf_text(&text)));
    bool ok = is_file(path) || (make_folders(folder, &unwritable) &&
                                file_write(path, strbuf_text(&text), text.length, &unwritable));

    strbuf_free(&text);
    return ok ? path : NULL;
}

bool error_costs_one_expression(const char *message)
{
    return starts_with(message, "incomplete definition of type") ||
           starts_with(message, "no member named") || starts_with(message, "member reference ");
}
