#include "workspace/modules.h"

#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "db/imports.h"
#include "db/trees.h"
#include "indexer/project.h"

static bool is_kernel_at(const struct tree_row *kernel, const char *folder, struct arena *arena)
{
    const char *source = path_real(arena, path_join(arena, folder, "source"));

    return path_below(kernel->root, folder) || (source && !strcmp(source, kernel->root));
}

/* 0 for none. */
static int64_t kernel_for(const tree_row_vec *trees, const struct tree_request *module,
                          struct arena *arena)
{
    const char *folder = module->kernel_dir ? module->kernel_dir : module->path;
    int64_t any = 0, named = 0;
    size_t count = 0, named_count = 0;

    VEC_EACH (tree, trees) {
        if (strcmp(tree->kind, "kernel") != 0)
            continue;
        any = tree->id;
        count++;
        if (is_kernel_at(tree, folder, arena)) {
            named = tree->id;
            named_count++;
        }
    }
    if (named_count == 1 || count <= 1)
        return named ? named : any;
    fprintf(stderr,
            "%s: bound to no kernel, since the index has %zu and --kernel-dir does not "
            "name one of them alone\n",
            module->name, count);
    return 0;
}

bool bind_modules(struct db *db, struct error *err)
{
    struct arena arena = {0};
    const tree_row_vec trees = db_trees(db, &arena);
    bool ok = true;

    VEC_EACH (tree, &trees) {
        struct tree_request request;
        bool is_module = !strcmp(tree->kind, "module");

        ok = ok && (!is_module || tree_request_from_json(tree->options, &arena, &request, err));
        if (ok)
            db_bind_imports(db, tree->id, is_module ? kernel_for(&trees, &request, &arena) : 0);
    }
    arena_free(&arena);
    return ok && db_ok(db, err);
}
