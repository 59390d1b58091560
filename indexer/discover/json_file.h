/* JSON files as people and tools save them. */
#ifndef INDEXER_DISCOVER_JSON_FILE_H
#define INDEXER_DISCOVER_JSON_FILE_H

#include <jansson.h>

#include "base/error.h"

/* Takes a byte-order mark, UTF-16 and Latin-1 too. The caller releases the value. */
json_t *json_file_load(const char *path, struct error *err);

/* NULL unless `object` has a string of that name. */
const char *json_text(const json_t *object, const char *key);

#endif
