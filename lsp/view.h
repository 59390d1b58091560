/* An index, seen through the editor's text. The index's places count bytes in the text that it
 * stores; this turns them into the editor's URIs and ranges, and back.
 *
 * What it returns lives in the query's arena, until view_tidy(). */
#ifndef LSP_VIEW_H
#define LSP_VIEW_H

#include "lsp/alignment.h"
#include "lsp/client.h"
#include "lsp/documents.h"
#include "query/calls.h"
#include "query/file_names.h"

/* A file of the index, an open document, or both. */
struct source {
    const char *uri;
    const struct query_file *file;   /* or NULL */
    const struct document *document; /* or NULL */
    uint64_t revision;               /* of that document */
    struct alignment *alignment;     /* private */
};

struct view {
    struct query *query;
    const struct client *client;
    const struct documents *documents;

    /* Private. */
    const char *real_root;
    uint64_t revision;
    VEC(struct source *) open;
    struct map sources, names, lines, calls;
};

struct view view_open(struct query *query, const struct client *client,
                      const struct documents *documents);
void view_close(struct view *view);
/* Call it before each question. It takes up changed documents, and bounds what is remembered. */
void view_tidy(struct view *view);

/* NULL if it is neither open nor indexed. */
struct source *view_source(struct view *view, const char *uri);
struct source *view_source_of(struct view *view, const struct query_file *file);

/* Both are remembered. */
const struct file_names *view_names(struct view *view, const struct query_file *file);
const call_site_vec *view_calls_in(struct view *view, const struct symbol *function);

/* What the editor shows, or would show, on a line; that counts from 0. */
struct line view_line(struct view *view, struct source *source, uint32_t number);
struct position view_position(struct view *view, struct source *source, struct point point);

/* The place that a point had when it was indexed; it has no file if it is new. */
struct place view_place(struct view *view, struct source *source, struct point point);
/* The indexed line at or near an editor's line. The source must be indexed. */
uint32_t view_indexed_line(struct view *view, struct source *source, uint32_t number);

/* Where a place is now. False if it was edited away. */
bool view_point(struct view *view, const struct place *place, struct point *point);
/* Of the name or sign there; without a column, of its line. False if it was edited away. */
bool view_range(struct view *view, const struct place *place, struct range *range);
/* The whole lines of a definition, or what has replaced them, around the range of its name. */
struct range view_extent(struct view *view, const struct definition *definition, struct range name);

/* Writes a Location. */
void view_write_location(struct view *view, struct json_writer *json, const char *key,
                         const struct query_file *file, struct range range);

#endif
