#include "query/tags.h"

#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/languages.h"
#include "base/source.h"
#include "db/file_text.h"

const char TAGS_HEADER[] = "!_TAG_FILE_FORMAT\t2\t/extended format/\n"
                           "!_TAG_FILE_SORTED\t1\t/0=unsorted, 1=sorted, 2=foldcase/\n"
                           "!_TAG_PROGRAM_NAME\trdmaxref\t//\n";

static const char kind_letters[KIND_COUNT] = {
    [KIND_MACRO] = 'd',   [KIND_ENUMERATOR] = 'e', [KIND_FUNCTION] = 'f',
    [KIND_ENUM] = 'g',    [KIND_MEMBER] = 'm',     [KIND_STRUCT] = 's',
    [KIND_TYPEDEF] = 't', [KIND_UNION] = 'u',      [KIND_VARIABLE] = 'v',
};

static const char NAME_BYTES[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$";

enum {
    LONGEST_PATTERN = 200
};

struct tagged_file {
    const struct file_text *text;
    struct map first_lines;     /* by the hash of a line's text */
    VEC(uint32_t) editor_lines; /* each line's number in an editor, if the file mixes line ends */
};

/* An editor then takes only LF for an end, and leaves each CR in its line. */
static void number_mixed_lines(struct tagged_file *tagged, const char *location)
{
    struct strbuf raw = {0};
    struct error ignored;
    size_t returns = 0, pairs = 0;
    uint32_t line = 1;

    if (file_read(location, SOURCE_SIZE_LIMIT, &raw, &ignored) && strchr(raw.data, '\r')) {
        VEC_PUSH(&tagged->editor_lines, line);
        for (const char *end = raw.data; (end = strpbrk(end, "\r\n")); end++) {
            bool is_pair = end[0] == '\r' && end[1] == '\n';

            returns += *end == '\r';
            pairs += is_pair;
            end += is_pair;
            line += *end == '\n';
            VEC_PUSH(&tagged->editor_lines, line);
        }
    }
    if (line == 1 || (pairs == returns && pairs == line - 1))
        tagged->editor_lines.count = 0;
    strbuf_free(&raw);
}

/* A pattern survives edits, but finds the first line of its text: any other goes by number. */
static void add_address(struct strbuf *out, const struct tagged_file *tagged,
                        const struct definition *definition)
{
    uint32_t line = definition->place.line;
    size_t length;
    const char *text = file_text_line(tagged->text, line, &length);
    const struct map_entry *first = map_find(&tagged->first_lines, hash_bytes(0, text, length));
    bool by_number = definition->kind == KIND_MACRO || !first || first->number != line ||
                     length > LONGEST_PATTERN;

    if (line && line <= tagged->editor_lines.count) {
        line = tagged->editor_lines.items[line - 1];
        by_number = true;
    }
    /* The file on disk may have another encoding than the stored text. */
    for (size_t i = 0; i < length && !by_number; i++)
        by_number = text[i] != '\t' && (text[i] < ' ' || text[i] > '~');
    if (by_number) {
        strbuf_printf(out, "%u", line);
        return;
    }
    strbuf_puts(out, "/^");
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '/' || text[i] == '\\')
            strbuf_putc(out, '\\');
        strbuf_putc(out, text[i]);
    }
    strbuf_puts(out, "$/");
}

static void add_scope(struct strbuf *out, struct query *query, const struct symbol *symbol)
{
    const struct symbol *owner = query_symbol(query, symbol->owner_id);

    if (!owner || !symbol->owner || !*symbol->owner)
        return;
    strbuf_printf(out, "\t%s:", symbol_kind_names[owner->kind]);
    for (const char *next = symbol->owner; *next; next++) {
        if (*next == '.')
            strbuf_puts(out, "::");
        else
            strbuf_putc(out, *next);
    }
}

static void add_typeref(struct strbuf *out, const char *type)
{
    static const enum symbol_kind tagged[] = {KIND_STRUCT, KIND_UNION, KIND_ENUM};

    while (starts_with(type, "const ") || starts_with(type, "volatile "))
        type = strchr(type, ' ') + 1;
    for (size_t i = 0; i < COUNT_OF(tagged); i++) {
        const char *keyword = symbol_kind_names[tagged[i]];
        if (!starts_with(type, keyword) || type[strlen(keyword)] != ' ')
            continue;
        const char *tag = type + strlen(keyword) + 1;
        int length = (int)strspn(tag, NAME_BYTES);
        if (length && tag[length] != ':')
            strbuf_printf(out, "\ttyperef:%s:%.*s", keyword, length, tag);
    }
}

static bool is_local_to_file(const struct definition *definition)
{
    if (!is_source_file(definition->place.file->path))
        return false;
    return definition->symbol->is_static ||
           (definition->kind != KIND_FUNCTION && definition->kind != KIND_VARIABLE);
}

/* What follows the name and the path. */
static void describe(struct strbuf *out, struct query *query, const struct tagged_file *tagged,
                     const struct definition *definition)
{
    enum symbol_kind kind = definition->kind;

    add_address(out, tagged, definition);
    strbuf_puts(out, ";\"\t");
    strbuf_putc(out, kind_letters[kind]);
    add_scope(out, query, definition->symbol);
    if (definition->type && (kind == KIND_MEMBER || kind == KIND_VARIABLE || kind == KIND_TYPEDEF))
        add_typeref(out, definition->type);
    if (is_local_to_file(definition))
        strbuf_puts(out, "\tfile:");
}

/* Unnamed records go by a description, which nobody can jump to. */
static bool is_name(const char *name)
{
    return name && *name && !strpbrk(name, " \t(.:");
}

void tags_of_file(struct query *query, const struct query_file *file, const char *path,
                  struct arena *arena, string_vec *lines)
{
    definition_vec definitions = definitions_in_file(query, file);
    struct tagged_file tagged = {file_text_load(query->db, file->id, &query->arena)};
    struct strbuf rest = {0};

    number_mixed_lines(&tagged, query_shown_path(query, file, true));
    for (uint32_t line = (uint32_t)tagged.text->line_starts.count; line; line--) {
        size_t length;
        const char *text = file_text_line(tagged.text, line, &length);
        map_entry(&tagged.first_lines, hash_bytes(0, text, length))->number = line;
    }
    VEC_EACH (definition, &definitions) {
        const char *names[] = {definition->symbol->name, definition->written_name};
        if (!kind_letters[definition->kind])
            continue;
        strbuf_truncate(&rest, 0);
        describe(&rest, query, &tagged, definition);
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (is_name(names[i]))
                VEC_PUSH_IN(arena, lines,
                            arena_printf(arena, "%s\t%s\t%s", names[i], path, rest.data));
    }
    strbuf_free(&rest);
    map_free(&tagged.first_lines);
    VEC_FREE(&tagged.editor_lines);
}
