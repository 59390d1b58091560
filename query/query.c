#include "query/query.h"

#include <string.h>

#include "analyzers/solve/stored_program.h"
#include "base/file.h"
#include "db/bodies.h"

static const char TREES[] = "SELECT id, name, root, kind FROM tree ORDER BY name";

#define FILE_COLUMNS "id, tree_id, path, location, origin = 'system', compiled = 2"
static const char FILE_BY_ID[] = "SELECT " FILE_COLUMNS " FROM file WHERE id = ?";
static const char FILES_OF_TREE[] =
    "SELECT " FILE_COLUMNS " FROM file WHERE tree_id = ? ORDER BY path";
static const char FILE_BY_PATH[] = "SELECT id FROM file WHERE tree_id = ? AND path = ?";

/* '0' follows '/', so the range holds what lies below the folder. */
static const char TREE_HOLDS_PATH[] =
    "SELECT EXISTS (SELECT 1 FROM file WHERE tree_id = ?1 AND path = ?2)"
    "    OR EXISTS (SELECT 1 FROM file WHERE tree_id = ?1 AND path > ?2 || '/' AND path < ?2 || "
    "'0')";

/* The paths of the files and folders that end in these components. */
static const char PATHS_BY_ENDING[] =
    "SELECT DISTINCT tree_id, substr(path, 1, instr(path || '/', '/' || ?1 || '/') + length(?1))"
    "  FROM file WHERE instr(path || '/', '/' || ?1 || '/') ORDER BY 2";

static const struct query_tree unknown_tree = {.name = "?", .root = "/", .kind = "?"};
static const struct query_file unknown_file = {.tree = &unknown_tree, .path = "?"};

struct query *query_open(struct db *db)
{
    struct query *query = xcalloc(1, sizeof *query);
    struct arena *arena = &query->lasting;

    query->db = db;
    for (struct db_rows *row = db_query(db, TREES, ""); db_next(row);) {
        struct query_tree tree = {db_int(row, 0), db_copy(row, 1, arena), db_copy(row, 2, arena),
                                  db_copy(row, 3, arena), false};
        VEC_PUSH_IN(arena, &query->trees, tree);
    }
    return query;
}

struct ir_reader *query_ir(struct query *query)
{
    if (!query->ir)
        query->ir = ir_reader_open(query->db, NULL);
    return query->ir;
}

void query_close(struct query *query)
{
    ir_reader_close(query->ir);
    map_free(&query->files);
    map_free(&query->symbols);
    map_free(&query->worlds);
    if (query->program)
        stored_program_close(query->program);
    model_free(query->model);
    arena_free(&query->arena);
    arena_free(&query->lasting);
    free(query);
}

const struct query_tree *query_tree(const struct query *query, int64_t id)
{
    VEC_EACH (tree, &query->trees)
        if (tree->id == id)
            return tree;
    return &unknown_tree;
}

static struct query_tree *tree_named(const struct query *query, const char *name)
{
    VEC_EACH (tree, &query->trees)
        if (!strcmp(tree->name, name))
            return tree;
    return NULL;
}

static void add_area(struct query *query, query_area_vec *areas, const struct query_tree *tree,
                     const char *path)
{
    if (path && (!*path || db_scalar(query->db, TREE_HOLDS_PATH, "ls", tree->id, path)))
        VEC_PUSH_IN(&query->lasting, areas, (struct query_area){tree, path});
}

static const char *tidy_path(struct arena *arena, const char *path)
{
    while (starts_with(path, "./") && path[2])
        path += 2;
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return arena_strndup(arena, path, length);
}

query_area_vec query_areas(struct query *query, const char *path)
{
    query_area_vec areas = {0};

    path = tidy_path(&query->lasting, path);
    VEC_EACH (tree, &query->trees) {
        add_area(query, &areas, tree, path);
        if (!areas.count || VEC_LAST(&areas).tree != tree)
            add_area(query, &areas, tree, path_below(tree->name, path));
    }
    const char *real = areas.count ? NULL : path_real(&query->lasting, path);
    if (real) {
        VEC_EACH (tree, &query->trees)
            add_area(query, &areas, tree,
                     path_below(real, tree->root) ? "" : path_below(tree->root, real));
    }
    if (areas.count)
        return areas;
    for (struct db_rows *row = db_query(query->db, PATHS_BY_ENDING, "s", path); db_next(row);)
        add_area(query, &areas, query_tree(query, db_int(row, 0)),
                 db_copy(row, 1, &query->lasting));
    return areas;
}

bool areas_hold(const query_area_vec *areas, const struct query_file *file)
{
    VEC_EACH (area, areas)
        if (area->tree == file->tree &&
            (*area->path ? path_below(area->path, file->path) != NULL : !file->is_system))
            return true;
    return false;
}

static bool no_such_tree(struct query *query, const char *name, struct error *err)
{
    struct strbuf names = {0};

    VEC_EACH (tree, &query->trees)
        strbuf_printf(&names, "%s%s", names.length ? ", " : "", tree->name);
    return error_set(err, "the index has no tree '%s'; it has: %s", name,
                     strbuf_finish(&names, &query->arena));
}

const struct query_tree *query_tree_named(struct query *query, const char *name, struct error *err)
{
    const struct query_tree *tree = tree_named(query, name);

    if (!tree)
        no_such_tree(query, name, err);
    return tree;
}

bool query_narrow(struct query *query, const string_vec *trees, const string_vec *paths,
                  struct error *err)
{
    VEC_EACH (tree, &query->trees)
        tree->excluded = trees->count > 0;
    VEC_EACH (name, trees) {
        struct query_tree *tree = tree_named(query, *name);
        if (!tree)
            return no_such_tree(query, *name, err);
        tree->excluded = false;
    }
    VEC_EACH (path, paths) {
        query_area_vec areas = query_areas(query, *path);
        if (!areas.count)
            return error_set(err, "the index has no file or folder '%s'", *path);
        VEC_EACH (area, &areas)
            VEC_PUSH_IN(&query->lasting, &query->areas, *area);
    }
    return true;
}

static const struct query_file *read_file(struct query *query, struct db_rows *row)
{
    struct query_file *file = map_get(&query->files, (uint64_t)db_int(row, 0));

    if (file)
        return file;
    file = ARENA_NEW(&query->lasting, struct query_file);
    file->id = db_int(row, 0);
    file->tree = query_tree(query, db_int(row, 1));
    file->path = db_copy(row, 2, &query->lasting);
    file->location = db_copy(row, 3, &query->lasting);
    file->is_system = db_int(row, 4);
    file->is_unanalysed = db_int(row, 5);
    file->selected =
        !file->tree->excluded && (!query->areas.count || areas_hold(&query->areas, file));
    map_put(&query->files, (uint64_t)file->id, file);
    return file;
}

const struct query_file *query_file(struct query *query, int64_t id)
{
    const struct query_file *file = map_get(&query->files, (uint64_t)id);

    if (!file)
        for (struct db_rows *row = db_query(query->db, FILE_BY_ID, "l", id); db_next(row);)
            file = read_file(query, row);
    return file ? file : &unknown_file;
}

void query_unselect(struct query *query, const struct query_file *file)
{
    struct query_file *own = map_get(&query->files, (uint64_t)file->id);

    if (own)
        own->selected = false;
}

const struct query_file *query_file_at(struct query *query, const char *tree, const char *path)
{
    const struct query_tree *named = tree_named(query, tree);
    int64_t id = named ? db_scalar(query->db, FILE_BY_PATH, "ls", named->id, path) : 0;

    return id ? query_file(query, id) : NULL;
}

query_file_vec query_files(struct query *query)
{
    query_file_vec files = {0};

    VEC_EACH (tree, &query->trees)
        for (struct db_rows *row = db_query(query->db, FILES_OF_TREE, "l", tree->id);
             db_next(row);) {
            const struct query_file *file = read_file(query, row);
            if (file->selected)
                VEC_PUSH_IN(&query->lasting, &files, file);
        }
    return files;
}

const char *query_shown_path(struct query *query, const struct query_file *file, bool absolute)
{
    if (absolute && file->location)
        return file->location;
    if (file->path[0] == '/' || (!absolute && query->trees.count == 1))
        return file->path;
    return path_join(&query->arena, absolute ? file->tree->root : file->tree->name, file->path);
}

const char *short_path(const struct query_file *file)
{
    const char *tail = path_base(file->path);

    if (tail > file->path)
        for (tail--; tail > file->path && tail[-1] != '/';)
            tail--;
    return tail;
}

int compare_files(const struct query_file *a, const struct query_file *b)
{
    if (a == b)
        return 0;
    return a->tree == b->tree ? strcmp(a->path, b->path) : strcmp(a->tree->name, b->tree->name);
}

int compare_places(const struct place *a, const struct place *b)
{
    if (a->file != b->file)
        return compare_files(a->file, b->file);
    return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(a->column, b->column);
}
