/* What the readers of each kind of tree share. */
#ifndef INDEXER_DISCOVER_DISCOVER_H
#define INDEXER_DISCOVER_DISCOVER_H

#include "indexer/project.h"

/* One run of project_discover(). */
struct discovery {
    const struct tree_request *request;
    const char *work_folder; /* may not exist yet: see open_work_folder() */
    struct arena *arena;
    struct project *project; /* its root is set before a reader runs */
    struct error *err;

    string_vec given_flags;       /* those after `--`, in the form that units have */
    string_vec environment_flags; /* what $CPATH and its kin stand for */
    string_vec scope;             /* absolute files and folders that limit the tree */
    string_vec sources;           /* the C sources and headers in scope; real and sorted */
    uint64_t links_hash;          /* of the links among them, and what each leads to */
    bool takes_generated;         /* the sources in the build folder are in scope too */
    string_vec default_focus;     /* below the root; for a large tree, if there is one */
};

/* Each adds units to the project. They may lie out of scope, repeat and come in any order. */
bool discover_folder(struct discovery *d);
bool discover_compile_commands(struct discovery *d, const char *json_path);
bool discover_cmake(struct discovery *d);
bool discover_module(struct discovery *d);
/* These two take their commands from `json_path`, unless it is NULL. */
bool discover_files(struct discovery *d, const char *json_path);
bool discover_kernel(struct discovery *d, const char *json_path);

bool is_cmake_project(struct arena *arena, const char *folder);
bool looks_like_kernel(struct arena *arena, const char *folder);
/* The kernel's source folder that `folder` is or lies in; or NULL. */
const char *kernel_around(struct arena *arena, const char *folder);
/* It has a Kbuild file, or a Makefile that names objects as Kbuild does. */
bool looks_like_module(struct arena *arena, const char *folder);
/* The given one, else the one around the module, else the running one's; NULL if that is absent. */
const char *kernel_of_module(const struct discovery *d);

/* Sets `scope` and `sources` from --only, else from what exists of `defaults`, else from the root.
 * `defaults` may be NULL. */
bool choose_scope(struct discovery *d, const string_vec *defaults);
/* Sets the project's focus from --focus, else for a large tree from `default_focus`. */
bool choose_focus(struct discovery *d);
bool in_scope(const struct discovery *d, const char *path);

/* The absolute path by which the tree knows a real one: below the root, unless no link leads there.
 */
const char *place_in_tree(const struct discovery *d, const char *location);

/* Makes the work folder, and its name real. */
bool open_work_folder(struct discovery *d);

/* A line on stderr, after the tree's name. */
void discovery_note(const struct discovery *d, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
