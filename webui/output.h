/* The site's folder. Threads may write to it at once. A failure is kept until output_close(). */
#ifndef WEBUI_OUTPUT_H
#define WEBUI_OUTPUT_H

#include "base/json_writer.h"
#include "webui/site.h"

/* In `work_folder` it notes what the files were made from. */
struct output *output_open(const char *folder, const char *work_folder);
/* True if the last run made the file from inputs of this hash, and nobody has touched it since.
 * Otherwise the caller must put it. */
bool output_keep(struct output *output, const char *path, uint64_t inputs);
/* Leaves the file alone if it has that content already. `path` is below the folder. */
void output_put(struct output *output, const char *path, const char *data, size_t length);
/* A page holds a hash of itself, by which a browser can tell that its cached copy is out of date.
 * That replaces the BLANK_STAMP at the offset `stamp_at`. */
#define BLANK_STAMP "00000000"
void output_put_page(struct output *output, const char *path, struct strbuf *html, size_t stamp_at);
/* With `is_complete`, first writes the site's version, and removes what this run did not put. */
bool output_close(struct output *output, bool is_complete, struct site_totals *totals,
                  struct error *err);

/* Data is shipped as scripts, since a page from file:// can load nothing else. Between these two,
 * write one JSON value. The browser asks for it by `name`. */
struct json_writer data_begin(struct strbuf *buffer, const char *name);
void data_end(struct output *output, struct strbuf *buffer, const char *name);
/* As output_keep(). */
bool data_keep(struct output *output, const char *name, uint64_t inputs);

/* Appends a path in a form that is a safe file name and a URL at once: other bytes become ~XX. */
void put_safe_path(struct strbuf *out, const char *path);

/* assets/data.js computes the same. */
uint32_t browser_hash(const char *text);
/* Which of `count` shards holds `text`. */
uint32_t shard_of(const char *text, uint32_t count);

#endif
