/* The JSON compilation database. */
#ifndef INDEXER_DISCOVER_COMPILE_COMMANDS_H
#define INDEXER_DISCOVER_COMPILE_COMMANDS_H

#include "indexer/discover/discover.h"

struct compile_commands {
    /* For each unit that was added, the object file that it becomes, or NULL. */
    string_vec outputs;
    size_t other_languages, missing_files;
    const char *first_missing;
};

/* Adds a unit to the project for each entry that compiles a C file which exists. */
bool read_compile_commands(struct discovery *d, const char *json_path,
                           struct compile_commands *out);

#endif
