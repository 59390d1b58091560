/* Lists the files below some folders. */
#ifndef INDEXER_DISCOVER_WALK_H
#define INDEXER_DISCOVER_WALK_H

#include <stdbool.h>

#include "base/map.h"
#include "base/vec.h"

struct walk {
    bool (*wants)(const char *name);
    const char *skipped_folder; /* real, or NULL */
    size_t entry_limit;         /* stop after looking at this many; 0 for no limit */
    /* If not NULL, gets each file that was reached through a link: its real path, by that path. */
    struct strmap *through_links;
    bool lists_hidden_files;
    string_vec *unreadable_folders; /* if not NULL, gets them */
};

/* Real paths (for C sources, from source_location()), sorted, each once. `starts` are files and
 * folders. Hidden folders are left out.
 * Symbolic links are followed, except to a folder that was seen or that holds a start. */
string_vec walk_files(const struct walk *walk, const string_vec *starts, struct arena *arena);

bool is_c_source(const char *name);
/* A source or a header. */
bool is_c_file(const char *name);

void append_strings(struct arena *arena, string_vec *to, const string_vec *from);
void sort_unique_strings(string_vec *strings);
bool strings_hold(const string_vec *strings, const char *text);
bool sorted_strings_hold(const string_vec *strings, const char *text);

#endif
