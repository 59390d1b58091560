/* What C++ adds to a symbol: bases and derived classes, methods, and overriders. */
#ifndef WEBUI_CLASSES_H
#define WEBUI_CLASSES_H

#include "webui/catalog.h"

/* Sets the `kin` of classes and of virtual methods. */
void find_kin(struct query *query, struct catalog *catalog);
/* Fields of the symbol's object; none for C. After the pass over the files. */
void write_kin(struct json_writer *json, const struct site_symbol *symbol);

/* By its name; a `.h` by what it defines. */
bool is_written_in_cxx(const struct site_file *file);

#endif
