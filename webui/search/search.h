/* The data behind the search box. Each index is cut so that a query loads little of it. */
#ifndef WEBUI_SEARCH_SEARCH_H
#define WEBUI_SEARCH_SEARCH_H

#include "webui/writer.h"

void write_message_index(struct writer *writer);

/* Fills the file's `hashed_lines`. */
void hash_lines(struct site_file *file, const struct file_text *text);

/* These follow catalog_link(). */
void write_name_index(struct writer *writer);
void write_line_index(struct writer *writer);

#endif
