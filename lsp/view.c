#include "lsp/view.h"

#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "db/files.h"
#include "lsp/uri.h"
#include "query/text.h"

enum {
    REMEMBERED_BYTES = 12 << 20
};

struct view view_open(struct query *query, const struct client *client,
                      const struct documents *documents)
{
    return (struct view){query, client, documents, path_real(&query->lasting, client->root)};
}

void view_close(struct view *view)
{
    map_free(&view->sources);
    map_free(&view->names);
    map_free(&view->lines);
    map_free(&view->calls);
    VEC_FREE(&view->open);
    view->revision = 0;
}

/* The index knows a file by its real path, unless a link is what makes it part of a tree. */
static const struct query_file *file_at(struct view *view, const char *path)
{
    struct arena *arena = &view->query->arena;
    const char *folder = path_real(arena, path_folder(arena, path));
    const char *below = view->real_root ? path_below(view->client->root, path) : NULL;
    const char *spellings[] = {path_real(arena, path),
                               folder ? path_join(arena, folder, path_base(path)) : NULL,
                               below ? path_join(arena, view->real_root, below) : path};

    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        int64_t id = spellings[i] ? db_file_at(view->query->db, spellings[i]) : 0;
        if (id)
            return query_file(view->query, id);
    }
    return NULL;
}

static void take_up(struct view *view, const struct document *document, struct source *source)
{
    if (source->revision == document->revision)
        return;
    const struct query_file *file = source->file;
    if (!document->is_open)
        file = NULL;
    else if (!file)
        file = file_at(view, document->path);
    *source = (struct source){document->uri, file, document, document->revision};
}

void view_tidy(struct view *view)
{
    struct arena *arena = &view->query->arena;

    if (arena->allocated > REMEMBERED_BYTES) {
        view_close(view);
        arena_free(arena);
    }
    for (size_t i = 0; i < view->documents->all.count; i++) {
        if (i == view->open.count)
            VEC_PUSH(&view->open, ARENA_NEW(arena, struct source));
        take_up(view, view->documents->all.items[i], view->open.items[i]);
    }
    if (view->revision != view->documents->revision)
        map_free(&view->sources);
    view->revision = view->documents->revision;
}

struct source *view_source(struct view *view, const char *uri)
{
    const struct document *document = document_find(view->documents, uri);

    VEC_EACH (source, &view->open)
        if ((*source)->document == document)
            return *source;
    const char *path = uri_to_path(&view->query->arena, uri);
    const struct query_file *file = path ? file_at(view, path) : NULL;
    return file ? view_source_of(view, file) : NULL;
}

/* The editor must get its own spelling of a folder that it reached through a link, or it opens the
 * files there a second time. */
static const char *editors_path(struct view *view, const struct query_file *file)
{
    struct arena *arena = &view->query->arena;
    const char *path = query_shown_path(view->query, file, true);
    const char *below = view->real_root ? path_below(view->real_root, path) : NULL;

    if (below && strcmp(view->real_root, view->client->root) != 0)
        return path_join(arena, view->client->root, below);
    VEC_EACH (source, &view->open) {
        const struct query_file *other = (*source)->file;
        const char *spelled = (*source)->document->path;
        if (other && other->tree == file->tree && path_below(file->tree->root, path) &&
            !other->is_system && ends_with(spelled, arena_printf(arena, "/%s", other->path)))
            return arena_printf(arena, "%.*s%s", (int)(strlen(spelled) - strlen(other->path)),
                                spelled, path_below(file->tree->root, path));
    }
    return path;
}

struct source *view_source_of(struct view *view, const struct query_file *file)
{
    struct source *source = map_get(&view->sources, file->id);

    VEC_EACH (open, &view->open)
        if (!source && (*open)->file == file)
            source = *open;
    if (!source) {
        source = ARENA_NEW(&view->query->arena, struct source);
        *source = (struct source){uri_of_path(&view->query->arena, editors_path(view, file)), file};
    }
    map_put(&view->sources, file->id, source);
    return source;
}

const struct file_names *view_names(struct view *view, const struct query_file *file)
{
    struct map_entry *entry = map_entry(&view->names, file->id);

    if (!entry->value)
        entry->value = (void *)file_names_load(view->query, file);
    return entry->value;
}

const call_site_vec *view_calls_in(struct view *view, const struct symbol *function)
{
    struct map_entry *entry = map_entry(&view->calls, function->id);

    if (!entry->value) {
        call_site_vec sites = calls_in(view->query, function);
        entry->value = arena_copy(&view->query->arena, &sites, sizeof sites);
    }
    return entry->value;
}

/* NULL unless the source is both open and indexed. */
static const struct alignment *alignment_of(struct view *view, struct source *source)
{
    if (source->alignment || !source->file || !source->document)
        return source->alignment;

    struct arena *arena = &view->query->arena;
    const struct file_names *names = map_get(&view->names, source->file->id);
    const struct file_text *text =
        names ? names->text : file_text_load(view->query->db, source->file->id, arena);
    size_t counts[] = {text->line_starts.count, source->document->line_starts.count};
    line_vec indexed = {ARENA_ARRAY(arena, struct line, counts[0]), counts[0]};
    line_vec edited = {ARENA_ARRAY(arena, struct line, counts[1]), counts[1]};
    for (uint32_t i = 0; i < indexed.count; i++)
        indexed.items[i].text = file_text_line(text, i + 1, &indexed.items[i].length);
    for (uint32_t i = 0; i < edited.count; i++)
        edited.items[i] = document_line(source->document, i);
    /* What follows the last newline is a line only to the editor. */
    edited.count -= !VEC_LAST(&edited).length;
    return source->alignment = align(indexed, edited, arena);
}

struct line view_line(struct view *view, struct source *source, uint32_t number)
{
    if (source->document)
        return document_line(source->document, number);

    struct map_entry *entry = map_entry(&view->lines, hash_number(source->file->id, number));
    if (!entry->value)
        entry->value = (void *)query_line(view->query, &(struct place){source->file, number + 1});
    return (struct line){entry->value, strlen(entry->value)};
}

struct position view_position(struct view *view, struct source *source, struct point point)
{
    struct line line = view_line(view, source, point.line);

    return (struct position){point.line,
                             characters_before(line, point.offset, view->client->encoding)};
}

struct place view_place(struct view *view, struct source *source, struct point point)
{
    const struct alignment *alignment = alignment_of(view, source);

    if (alignment && !alignment_move(alignment, SIDE_EDITED, &point))
        return (struct place){0};
    return (struct place){source->file, point.line + 1, point.offset + 1};
}

uint32_t view_indexed_line(struct view *view, struct source *source, uint32_t number)
{
    const struct alignment *alignment = alignment_of(view, source);

    return (alignment ? alignment_near(alignment, SIDE_EDITED, number) : number) + 1;
}

bool view_point(struct view *view, const struct place *place, struct point *point)
{
    const struct alignment *alignment = alignment_of(view, view_source_of(view, place->file));

    *point = (struct point){place->line - !!place->line, place->column - !!place->column};
    return place->file->id && (!alignment || alignment_move(alignment, SIDE_INDEXED, point));
}

bool view_range(struct view *view, const struct place *place, struct range *range)
{
    struct source *source = view_source_of(view, place->file);
    struct point start;

    if (!view_point(view, place, &start))
        return false;
    struct line line = view_line(view, source, start.line);
    struct point end = {start.line, line.length};
    if (!place->column) {
        start.offset = skip_blanks(line.text) - line.text;
    } else {
        size_t length = name_length_at(line, start.offset);
        end.offset = start.offset + length + !length;
    }
    *range = (struct range){view_position(view, source, start), view_position(view, source, end)};
    return true;
}

struct range view_extent(struct view *view, const struct definition *definition, struct range name)
{
    struct source *source = view_source_of(view, definition->place.file);
    const struct alignment *alignment = alignment_of(view, source);
    uint32_t first = definition->first_line - 1, last = definition->last_line - 1;

    if (alignment) {
        first = alignment_near(alignment, SIDE_INDEXED, first);
        last = alignment_near(alignment, SIDE_INDEXED, last);
    }
    struct point end = {last > name.end.line ? last : name.end.line, SIZE_MAX};
    return (struct range){{first < name.start.line ? first : name.start.line},
                          view_position(view, source, end)};
}

void view_write_location(struct view *view, struct json_writer *json, const char *key,
                         const struct query_file *file, struct range range)
{
    jw_object(json, key);
    jw_string(json, "uri", view_source_of(view, file)->uri);
    write_range(json, "range", range);
    jw_end(json);
}
