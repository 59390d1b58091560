/* What the preprocessor did: definitions and uses of macros, and inclusions. */
#include <string.h>

#include "base/lexer.h"
#include "indexer/extract/rows.h"

bool is_includer_macro(const string_vec *includer_macros, const char *name)
{
    VEC_EACH (macro, includer_macros)
        if (strcmp(*macro, name) == 0)
            return true;
    return false;
}

bool is_tested_only(struct unit *unit, const struct event *use)
{
    const struct unit_file *file = use->place.file;
    const char *start = file->text + use->place.offset - (use->place.column - 1);
    struct lexer lexer = lexer_of(start, use->place.column);
    struct token first = lexer_next_code(&lexer);
    if (first.kind != TOKEN_DIRECTIVE)
        return false;
    VEC_EACH (event, &file->reading->events)
        if ((*event)->kind == EVENT_DEFINE && (*event)->place.offset > use->place.offset &&
            strcmp(unit_symbol_of(unit, (*event)->definition)->name, use->use->macro->name) == 0)
            return false;
    return true;
}

/* libclang's own answer is about the name's last definition, which may be another. */
static bool is_function_like(struct unit *unit, const struct macro_use *use)
{
    struct place end = unit_place(unit, clang_getRangeEnd(clang_getCursorExtent(use->cursor)));
    return end.offset > use->place.offset + strlen(use->macro->name);
}

void prepare_macro_uses(struct extraction *extraction)
{
    struct file_reading *file = extraction->file->reading;
    VEC_EACH (event, &file->events) {
        if ((*event)->kind != EVENT_USE)
            continue;
        struct macro_use *use = (*event)->use;
        use->is_function_like = is_function_like(extraction->unit, use);
        map_put(&file->uses_by_offset, use->place.offset, use);
    }
}

/* "(a, b)", or NULL for an object-like macro. */
static const char *spell_parameters(struct unit *unit, struct place place, const char *name)
{
    size_t size, start = place.offset + strlen(name);
    const char *text = unit_file_text(unit, place.file, &size);
    if (start >= size || text[start] != '(')
        return NULL;

    struct strbuf spelling = {0};
    struct lexer lexer = lexer_of(text + start, size - start);
    for (struct token token = {.kind = TOKEN_NAME}; token.kind && !token_is(&token, ")");) {
        token = lexer_next_code(&lexer);
        strbuf_add(&spelling, token.text, token.length);
        if (token_is(&token, ","))
            strbuf_putc(&spelling, ' ');
    }
    return strbuf_finish(&spelling, &unit->arena);
}

static void extract_macro(struct extraction *extraction, const struct event *event)
{
    struct unit *unit = extraction->unit;
    const struct unit_symbol *macro = unit_symbol_of(unit, event->definition);
    add_def(extraction, event->place, macro,
            (struct part_def){.kind = KIND_MACRO,
                              .first_line = event->place.line,
                              .last_line = extent_of(unit, event->definition).end.line,
                              .type = spell_parameters(unit, event->place, macro->name)});
}

static void extract_use(struct extraction *extraction, const struct macro_use *use)
{
    /* Whether a header's default for such a macro is defined yet depends on what was precompiled.
     */
    const struct unit_file *home = use->macro->home;
    if ((!extraction->file->is_main || (home && !home->is_main)) &&
        is_includer_macro(extraction->includer_macros, use->macro->name))
        return;
    /* An include guard, on a second entry that the compiler mostly spares itself. */
    if (home == extraction->file &&
        unit_place(extraction->unit, clang_getCursorLocation(use->definition)).offset >
            use->place.offset)
        return;
    bool is_constant = use->gives_number && !use->gives_more && use->role_as_constant != ROLE_READ;
    add_ref(extraction, use->place, use->macro,
            (struct part_ref){.role = is_constant ? use->role_as_constant : ROLE_EXPAND});
}

void extract_preprocessing(struct extraction *extraction)
{
    struct unit *unit = extraction->unit;
    struct file_reading *file = extraction->file->reading;
    VEC_EACH (each, &file->events) {
        const struct event *event = *each;
        if (event->kind == EVENT_DEFINE)
            extract_macro(extraction, event);
        else if (event->kind == EVENT_USE)
            extract_use(extraction, event->use);
        else if (event->inclusion->file)
            VEC_PUSH_IN(
                &unit->arena, &file->part->inclusions,
                (struct part_inclusion){event->place.line, file_key(event->inclusion->file->path)});
    }
}
