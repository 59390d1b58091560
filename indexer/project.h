/* Tree discovery: from what the user named to the list of files and their flags. */
#ifndef INDEXER_PROJECT_H
#define INDEXER_PROJECT_H

#include "base/error.h"
#include "base/strbuf.h"
#include "base/vec.h"
#include "indexer/unsaved.h"

/* One tree as `index` was given it. Paths are absolute, but for `only` and `focus`. */
struct tree_request {
    const char *name;
    const char *path;             /* a folder or a compile_commands.json; for files, their root */
    string_vec files;             /* single files, if those were named */
    const char *compile_commands; /* or NULL */
    const char *kconfig;          /* or NULL */
    const char *kernel_dir;       /* of a module: source, build or headers; or NULL */
    string_vec only;              /* below the root */
    const char *scope;            /* of a kernel without `only`: one of KERNEL_SCOPES, or NULL */
    string_vec focus;             /* below the root: what is analysed, if not all */
    string_vec flags;             /* after `--` */
    const char *flags_folder;     /* what their paths are relative to; NULL for the current one */
    bool has_project_flags;       /* `flags` are not to be stored: each update reads them anew */
    bool no_build_scripts;        /* never run the tree's make or CMake */
    bool no_pch;
    bool completes; /* guesses what it takes to parse all RDMA code: discover/completion.h */
};

/* A program or library. */
struct link_target {
    const char *name;
    VEC(const struct link_target *) libraries; /* all that it links, nearest first */
};

struct unit_command {
    const char *path;      /* the source file, from source_location() */
    const char *directory; /* where the compiler would run */
    /* What libclang accepts and what bears on meaning: no compiler, source, output or dependency
     * options, no warnings but errors, no response files. Each is one word with absolute paths
     * ("-I/a/b", "-DX=1",
     * "-isystem/a", "-include/a/b.h"), in the compiler's order. */
    string_vec flags;
    const struct link_target *target; /* NULL if unknown, as in the kernel */
    const char *link;                 /* outside the tree, through which it is compiled; or NULL */
};

/* A source outside the root that a symbolic link makes part of the tree. */
struct linked_file {
    const char *location; /* real */
    const char *path;     /* below the root, through the link */
};

struct project {
    const char *kind;         /* as in the `tree` table */
    const char *root;         /* absolute and real */
    const char *build_folder; /* real; where generated headers lie, if outside the root; or NULL */
    VEC(struct unit_command) units; /* sorted by path, without duplicates */
    string_vec other_files;         /* C sources and headers in scope that are no unit; real */
    VEC(struct linked_file) linked_files; /* sorted by location */
    /* Macros that each file may define for itself without changing what shared headers declare:
     * the kernel's pr_fmt and KBUILD_MODNAME. */
    string_vec includer_macros;
    const struct unsaved_texts *unsaved; /* or NULL */
    string_vec unreadable_folders;       /* in scope */
    /* The analysis takes only these files and folders, their callers and their headers. */
    bool has_focus;
    string_vec focus;
};

/* Ends with NULL. The first is the default. */
extern const char *const KERNEL_SCOPES[];

/* A tree of more units is large: a kernel's analysis has a focus, and updates keep a ledger
 * (indexer/ledger/ledger.h). $RDMAXREF_LARGE_TREE sets another number. */
size_t large_tree_units(void);

/* Recognises the tree and lists its units, all in `arena`. Whatever must be configured or kept
 * for the next run goes into `work_folder`, which is this tree's alone and is made if needed.
 * Says on stderr what takes long. */
bool project_discover(const struct tree_request *request, const char *work_folder,
                      const struct unsaved_texts *unsaved, struct arena *arena, struct project *out,
                      struct error *err);

/* A kernel's setup is what configuring it left in the work folder: its commands and generated
 * headers. Another folder that is given it checks it, as it would its own. */
bool project_has_setup(const char *work_folder);
/* False, with nothing added to `out`, if the project has none. */
bool project_save_setup(const struct project *project, const char *work_folder, struct strbuf *out);
/* False if it is of no use for this tree or this compiler. */
bool project_load_setup(const struct tree_request *request, const char *work_folder,
                        const struct strbuf *setup);

/* The real path; but a link to a file in another folder stays itself, in its real folder, as the
 * compiler looks for "headers" beside the link. NULL, with errno set, if there is no such file. */
const char *source_location(struct arena *arena, const char *path);

/* The path below the root of a real `location`, if need be through a link; or NULL. */
const char *project_path_of(const struct project *project, const char *location);

/* Whether a file of this name is a source or a header. */
bool is_source_name(const char *path);
/* Whether a file of this name can bear on the units or flags of a tree of that kind. */
bool describes_build(const char *kind, const char *path);

/* The request as `tree.options` stores it, and back. */
char *tree_request_to_json(const struct tree_request *request, struct arena *arena);
bool tree_request_from_json(const char *json, struct arena *arena, struct tree_request *out,
                            struct error *err);

#endif
