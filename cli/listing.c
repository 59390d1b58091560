#include "cli/listing.h"

#include <string.h>

#include "base/file.h"
#include "cli/terminal.h"
#include "query/locals.h"
#include "query/spelling.h"
#include "query/text.h"

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

const char *name_of(const struct symbol *symbol)
{
    return symbol ? symbol->label : NULL;
}

enum exit_status nothing_found(struct invocation *call, const char *format, ...)
{
    struct strbuf message = {0};
    va_list args;

    va_start(args, format);
    strbuf_vprintf(&message, format, args);
    va_end(args);
    if (option_given(call, "in") || option_given(call, "tree"))
        strbuf_puts(&message, " in the chosen part of the index");
    /* After a failure of the database, that is the news. */
    if (db_ok(call->db, &call->error))
        notify("%s", strbuf_text(&message));
    strbuf_free(&message);
    return STATUS_NOTHING_FOUND;
}

const char *spelling_hint(struct invocation *call, const char *text)
{
    string_vec names = close_spellings(call->query, names_tag(text) ? strchr(text, ' ') + 1 : text);
    struct strbuf hint = {0};

    VEC_EACH (name, &names)
        strbuf_printf(&hint, "%s%s", hint.length ? ", " : "; did you mean ", *name);
    strbuf_puts(&hint, names.count ? "?" : "");
    return strbuf_finish(&hint, &call->arena);
}

enum exit_status find_symbol(struct invocation *call, const char *text, struct lookup *lookup)
{
    if (!lookup_symbol(call->query, text, lookup, &call->error) || !db_ok(call->db, &call->error))
        return STATUS_FAILED;
    if (lookup->symbols.count)
        return STATUS_OK;
    if (!lookup->name) {
        notify("no indexed symbol at %s", text);
        return STATUS_NOTHING_FOUND;
    }
    const char *colon = strrchr(text, ':');
    notify("no symbol '%s'%s", text, spelling_hint(call, colon ? colon + 1 : text));
    return STATUS_NOTHING_FOUND;
}

enum exit_status find_symbol_of(struct invocation *call, const char *text, unsigned kinds,
                                const char *what, struct lookup *lookup)
{
    enum exit_status status = find_symbol(call, text, lookup);
    const struct symbol *other = NULL;
    size_t kept = 0;

    if (status != STATUS_OK)
        return status;
    VEC_EACH (symbol, &lookup->symbols) {
        if (kinds >> (*symbol)->kind & 1)
            lookup->symbols.items[kept++] = *symbol;
        else if ((*symbol)->kind == KIND_TOKEN)
            VEC_PUSH_IN(&call->arena, &lookup->doubtful, *symbol);
        else
            other = *symbol;
    }
    lookup->symbols.count = kept;
    if (kept)
        return STATUS_OK;
    if (other)
        notify("'%s' is not %s; its kind is %s", text, what, kind_name_of(other, other->kind));
    else
        notify("the compiler never saw '%s'; 'rdmaxref refs' lists its tokens", text);
    return STATUS_NOTHING_FOUND;
}

bool spans_trees(const struct lookup *lookup)
{
    VEC_EACH (symbol, &lookup->symbols)
        if ((*symbol)->tree != lookup->symbols.items[0]->tree)
            return true;
    return false;
}

/* True if one tree has several functions or variables of the name. */
static bool has_namesakes(const struct lookup *lookup, const struct symbol *symbol)
{
    if (symbol->kind != KIND_FUNCTION && symbol->kind != KIND_VARIABLE)
        return false;
    VEC_EACH (other, &lookup->symbols)
        if (*other != symbol && (*other)->kind == symbol->kind && (*other)->tree == symbol->tree &&
            !strcmp((*other)->label, symbol->label))
            return true;
    return false;
}

const char *distinct_name(struct invocation *call, const struct lookup *lookup,
                          const struct symbol *symbol)
{
    const struct definition *definition =
        has_namesakes(lookup, symbol) ? main_definition(call->query, symbol) : NULL;

    /* Overloads share their file too. */
    if (!definition || strcmp(symbol->label, symbol->name) != 0)
        return symbol->label;
    return arena_printf(&call->arena, "%s:%s", short_path(definition->place.file), symbol->name);
}

const char *shown_path(struct invocation *call, const struct query_file *file)
{
    const char *path = query_shown_path(call->query, file, call->absolute || call->quickfix);

    if (call->absolute || !call->quickfix)
        return path;
    if (!call->folder)
        call->folder = path_real(&call->arena, ".");
    const char *below = call->folder ? path_below(call->folder, path) : NULL;
    return below ? below : path;
}

void print_place(struct invocation *call, const struct place *place)
{
    print_styled(STYLE_PATH, "%s", shown_path(call, place->file));
    putchar(':');
    print_styled(STYLE_NUMBER, "%u", place->line);
}

void begin_line(struct invocation *call, const struct place *place)
{
    print_place(call, place);
    if (call->quickfix)
        printf(":%u:", place->column ? place->column : 1);
    putchar(' ');
}

void end_line(struct invocation *call, const struct place *place)
{
    if (place->file && !call->quickfix) {
        fputs("  ", stdout);
        print_place(call, place);
    }
    putchar('\n');
}

void write_place(struct invocation *call, struct json_writer *json, const struct place *place)
{
    const struct query_file *file = place->file;

    if (!file) {
        jw_null(json, "tree");
        jw_null(json, "path");
        jw_null(json, "line");
        jw_null(json, "column");
        return;
    }
    jw_string(json, "tree", file->tree->name);
    jw_string(json, "path", call->absolute ? shown_path(call, file) : file->path);
    jw_int(json, "line", place->line);
    jw_int(json, "column", place->column);
}

void write_place_as(struct invocation *call, struct json_writer *json, const char *key,
                    const struct place *place)
{
    if (!place->file) {
        jw_null(json, key);
        return;
    }
    jw_object(json, key);
    write_place(call, json, place);
    jw_end(json);
}

struct json_writer begin_result(struct invocation *call, const struct place *place)
{
    struct json_writer json = {.stream = stdout};

    jw_object(&json, NULL);
    write_place(call, &json, place);
    return json;
}

void print_cross_reference(struct invocation *call, const char *name, const struct place *place,
                           bool resolved)
{
    printf("%s%-16s%s %s%4u%s %s%-16s%s %s\n", style(resolved ? STYLE_NAME : STYLE_DIM), name,
           style(STYLE_PLAIN), style(STYLE_NUMBER), place->line, style(STYLE_PLAIN),
           style(STYLE_PATH), shown_path(call, place->file), style(STYLE_PLAIN),
           query_line(call->query, place));
}

static void write_definition(struct invocation *call, const struct definition *definition)
{
    struct json_writer json = begin_result(call, &definition->place);
    const struct symbol *symbol = definition->symbol;

    jw_string(&json, "symbol", symbol->label);
    jw_string(&json, "kind", kind_name_of(symbol, definition->kind));
    jw_bool(&json, "resolved", definition->resolved);
    jw_string(&json, "name", symbol->name);
    jw_string(&json, "owner", symbol->owner);
    jw_string(&json, "written_as", definition->written_name);
    jw_bool(&json, "static", symbol->is_static);
    jw_string(&json, "type", definition->type);
    if (definition->has_value && definition->kind == KIND_ENUMERATOR)
        jw_int(&json, "value", definition->value);
    else
        jw_null(&json, "value");
    jw_string(&json, "text", query_line(call->query, &definition->place));
    jw_end(&json);
}

void print_definition(struct invocation *call, const struct definition *definition)
{
    if (call->json) {
        write_definition(call, definition);
        return;
    }
    begin_line(call, &definition->place);
    printf("%s ", kind_name_of(definition->symbol, definition->kind));
    print_styled(STYLE_NAME, "%s", definition->symbol->label);
    if (definition->has_value && definition->kind == KIND_ENUMERATOR)
        printf(" = %lld", (long long)definition->value);
    if (!definition->resolved)
        print_styled(STYLE_DIM, " (unresolved)");
    printf(": %s\n", skip_blanks(query_line(call->query, &definition->place)));
}

void print_use_line(struct invocation *call, const struct reference *use)
{
    begin_line(call, &use->place);
    puts(skip_blanks(query_line(call->query, &use->place)));
}

void write_reference(struct invocation *call, const struct reference *use)
{
    struct json_writer json = begin_result(call, &use->place);
    bool resolved = use->symbol->kind != KIND_TOKEN;

    jw_string(&json, "symbol", use->symbol->label);
    jw_string(&json, "role", ref_role_names[use->role]);
    jw_string(&json, "function", name_of(function_around(call->query, use)));
    jw_string(&json, "text", query_line(call->query, &use->place));
    jw_bool(&json, "resolved", resolved);
    jw_string(&json, "name", use->symbol->name);
    jw_string(&json, "kind", resolved ? kind_name_of(use->symbol, use->symbol->kind) : NULL);
    jw_bool(&json, "implied", use->implied);
    jw_end(&json);
}
