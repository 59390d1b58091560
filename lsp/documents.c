#include "lsp/documents.h"

#include <string.h>

#include "base/file.h"
#include "lsp/uri.h"
#include "workspace/workspace.h"

/* Clients differ in what they escape, even from one message to the next. */
static struct document *find(const struct documents *documents, const char *uri)
{
    struct arena arena = {0};
    struct document *found = NULL;
    const char *path = uri_to_path(&arena, uri);

    VEC_EACH (document, &documents->all)
        if (path && strcmp((*document)->path, path) == 0)
            found = *document;
    arena_free(&arena);
    return found;
}

struct document *document_find(const struct documents *documents, const char *uri)
{
    struct document *document = find(documents, uri);

    return document && document->is_open ? document : NULL;
}

static void replace(struct documents *documents, struct document *document, size_t start,
                    size_t end, const char *text, size_t length)
{
    struct strbuf *own = &document->text;
    size_t rest = own->length - end;

    strbuf_reserve(own, length);
    memmove(own->data + start + length, own->data + end, rest);
    memcpy(own->data + start, text, length);
    own->length = start + length + rest;
    own->data[own->length] = '\0';

    document->line_starts.count = 0;
    VEC_PUSH(&document->line_starts, 0);
    for (size_t at = 0; at < own->length; at++)
        if (own->data[at] == '\n' || (own->data[at] == '\r' && own->data[at + 1] != '\n'))
            VEC_PUSH(&document->line_starts, at + 1);
    document->revision = ++documents->revision;
}

struct document *document_open(struct documents *documents, const char *uri, const char *text,
                               size_t length)
{
    struct document *document = find(documents, uri);

    if (!document) {
        const char *path = uri_to_path(&documents->arena, uri);
        if (!path)
            return NULL;
        document = ARENA_NEW(&documents->arena, struct document);
        document->path = path;
        VEC_PUSH_IN(&documents->arena, &documents->all, document);
    }
    if (!document->uri || strcmp(document->uri, uri) != 0)
        document->uri = arena_strdup(&documents->arena, uri);
    document->is_open = true;
    replace(documents, document, 0, document->text.length, text, length);
    return document;
}

struct line document_line(const struct document *document, uint32_t number)
{
    const offset_vec *starts = &document->line_starts;
    const char *text = strbuf_text(&document->text);

    if (number >= starts->count)
        return (struct line){text + document->text.length, 0};
    size_t start = starts->items[number];
    size_t end = number + 1 < starts->count ? starts->items[number + 1] : document->text.length;
    while (end > start && (text[end - 1] == '\n' || text[end - 1] == '\r'))
        end--;
    return (struct line){text + start, end - start};
}

static size_t offset_of(const struct document *document, struct position position,
                        enum encoding encoding)
{
    struct line line = document_line(document, position.line);

    return line.text - strbuf_text(&document->text) +
           offset_of_character(line, position.character, encoding);
}

bool document_change(struct documents *documents, struct document *document, const json_t *change,
                     enum encoding encoding, struct error *err)
{
    const json_t *text = json_object_get(change, "text"), *part = json_object_get(change, "range");
    size_t start = 0, end = document->text.length;
    struct range range;

    if (!json_is_string(text))
        return error_set(err, "%s: a change has no text", document->path);
    if (part && !json_is_null(part)) {
        if (!read_range(part, &range))
            return error_set(err, "%s: a change has a malformed range", document->path);
        start = offset_of(document, range.start, encoding);
        end = offset_of(document, range.end, encoding);
    }
    if (end < start)
        return error_set(err, "%s: a change ends before it starts", document->path);
    if (document->text.length - (end - start) + json_string_length(text) > INT32_MAX)
        return error_set(err, "%s: the text is larger than 2 GB", document->path);
    replace(documents, document, start, end, json_string_value(text), json_string_length(text));
    return true;
}

void document_close(struct documents *documents, struct document *document)
{
    strbuf_free(&document->text);
    VEC_FREE(&document->line_starts);
    document->is_open = false;
    document->revision = ++documents->revision;
}

void documents_free(struct documents *documents)
{
    VEC_EACH (document, &documents->all)
        document_close(documents, *document);
    arena_free(&documents->arena);
}

bool document_is_unsaved(const struct document *document)
{
    return document->is_open && is_file(document->path) &&
           !text_is_saved(document->path, strbuf_text(&document->text), document->text.length);
}

const struct document *documents_first_unsaved(const struct documents *documents)
{
    VEC_EACH (document, &documents->all)
        if (document_is_unsaved(*document))
            return *document;
    return NULL;
}

void documents_encode(const struct documents *documents, uint64_t since, struct strbuf *out)
{
    VEC_EACH (each, &documents->all) {
        const struct document *document = *each;
        if (document->revision <= since)
            continue;
        put_string(out, document->uri);
        put_blob(out, strbuf_text(&document->text), document->text.length);
        put_varint(out, document->is_open);
        put_varint(out, document->revision);
    }
}

void documents_decode(struct documents *documents, struct reader *in)
{
    while (in->next < in->end) {
        size_t length;
        const char *uri = get_string(in), *text = get_blob(in, &length);
        struct document *document = document_open(documents, uri, text, length);
        if (!get_varint(in))
            document_close(documents, document);
        document->revision = get_varint(in);
    }
}
