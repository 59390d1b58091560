/* Brings a tree's rows in line with its units' outcomes. A file's rows depend on its text, its
 * parts and its bindings alone, and are written again only when the hash of those changes. */
#include "base/hash.h"
#include "fingerprint.h"
#include "indexer/publish/files.h"

static const char STORED_FILES[] = "SELECT id, state FROM file WHERE tree_id = ?";
static const char ANY_FILE[] = "SELECT 1 FROM file LIMIT 1";
static const char WRITE_TREE[] = "INSERT OR REPLACE INTO tree VALUES (?, ?, ?, ?, ?, ?)";
static const char BULK_INDEXES[] =
    "SELECT name, sql FROM sqlite_schema"
    " WHERE type = 'index' AND sql IS NOT NULL AND tbl_name IN ('ref', 'def', 'symbol')";
static const char *const DELETE_TREE[] = {
    "DELETE FROM unit_error WHERE unit_id IN (SELECT id FROM unit WHERE tree_id = ?)",
    "DELETE FROM unit WHERE tree_id = ?",
    "DELETE FROM tree WHERE id = ?",
};

struct publication {
    struct run *run;
    struct map files_by_id, files_by_part;
    tree_file_vec files;
    struct map stored; /* states by file id */
    struct row_writer writer;
};

static struct tree_file *file_at(struct publication *publication, const char *location)
{
    struct run *run = publication->run;
    struct tree_file file = {.location = location};
    file.origin = tree_path_of(&run->naming, location, &file.path);
    file.id = tree_file_id(&run->naming, file.path);
    struct map_entry *entry = map_entry(&publication->files_by_id, file.id);
    if (!entry->value) {
        file.content = cache_file(&run->cache, location)->content;
        entry->value = arena_copy(run->arena, &file, sizeof file);
        VEC_PUSH(&publication->files, entry->value);
    }
    return entry->value;
}

static void add_part(struct publication *publication, int64_t part_id,
                     const struct link_target *target)
{
    struct run *run = publication->run;
    struct tree_file *file = map_get(&publication->files_by_part, part_id);
    if (!file) {
        const struct cached_part *part = map_get(&run->cache.parts, part_id);
        if (!part)
            return;
        file = file_at(publication, part->file->location);
        map_put(&publication->files_by_part, part_id, file);
        /* One that changed meanwhile goes by its tokens until the next run. */
        if (part->content == file->content)
            VEC_PUSH_IN(run->arena, &file->parts, part_id);
    }
    VEC_EACH (known, &file->targets)
        if (*known == target)
            return;
    if (target)
        VEC_PUSH_IN(run->arena, &file->targets, target);
}

static int compare_files(const void *a, const void *b)
{
    return COMPARE((*(struct tree_file *const *)a)->id, (*(struct tree_file *const *)b)->id);
}

static void gather_files(struct publication *publication)
{
    struct run *run = publication->run;
    VEC_EACH (unit, &run->units) {
        file_at(publication, unit->command->path);
        VEC_EACH (part, &unit->outcome.parts)
            add_part(publication, *part, unit->command->target);
    }
    VEC_EACH (location, &run->project.other_files)
        file_at(publication, *location);

    /* In the tables' order, so that rows are appended. */
    VEC_SORT(&publication->files, compare_files);
    VEC_EACH (file, &publication->files)
        VEC_SORT(&(*file)->parts, compare_ids);
    bind_names(run, &publication->files);
    VEC_EACH (each, &publication->files) {
        struct tree_file *file = *each;
        file->state = hash_number(hash_number(file->state, file->content), file->bindings_hash);
        file->state = hash_number(file->state, INDEXER_FINGERPRINT);
        if (file->origin == ORIGIN_GENERATED)
            file->state = hash_string(file->state, file->location);
        VEC_EACH (part, &file->parts)
            file->state = hash_number(file->state, *part);
    }
}

/* Sorting all rows once is several times faster than keeping an index in order. Returns the
 * statements that make the indexes again. */
static string_vec drop_indexes(struct db *db, struct arena *arena)
{
    string_vec drops = {0}, creates = {0};
    for (struct db_rows *row = db_query(db, BULK_INDEXES, ""); db_next(row);) {
        VEC_PUSH_IN(arena, &drops, arena_printf(arena, "DROP INDEX \"%s\"", db_text(row, 0)));
        VEC_PUSH_IN(arena, &creates, db_copy(row, 1, arena));
    }
    VEC_EACH (drop, &drops)
        db_script(db, *drop);
    return creates;
}

/* SQLite sorts in runs of its cache's size: short ones suit the CPU's cache, and its threads. */
static void create_indexes(struct run *run, struct db *db, const string_vec *statements)
{
    if (!statements->count)
        return;
    int64_t cache_size = db_scalar(db, "PRAGMA cache_size", "");
    db_script(db, arena_printf(run->arena, "PRAGMA cache_size = -4000; PRAGMA threads = %u",
                               run->options->jobs > 1 ? run->options->jobs : 0));
    VEC_EACH (statement, statements)
        db_script(db, *statement);
    db_script(db, arena_printf(run->arena, "PRAGMA cache_size = %lld; PRAGMA threads = 0",
                               (long long)cache_size));
}

static void write_changed_files(struct publication *publication, struct db *db)
{
    struct run *run = publication->run;
    MAP_EACH (entry, &publication->stored) {
        const struct tree_file *file = map_get(&publication->files_by_id, entry->key);
        if (!file || file->state != (uint64_t)entry->number)
            remove_file_rows(&publication->writer, (int64_t)entry->key);
    }

    string_vec indexes =
        db_scalar(db, ANY_FILE, "") ? (string_vec){0} : drop_indexes(db, run->arena);
    tree_file_vec changed = {0};
    VEC_EACH (file, &publication->files) {
        const struct map_entry *old = map_find(&publication->stored, (*file)->id);
        if (!old || (*file)->state != (uint64_t)old->number)
            VEC_PUSH_IN(run->arena, &changed, *file);
    }
    write_files(run, &publication->writer, &changed);
    write_symbols(&publication->writer);
    create_indexes(run, db, &indexes);
    remove_orphans(&publication->writer);
}

bool publish_tree(struct run *run, struct db *db, struct error *err)
{
    int64_t tree_id = run->naming.tree_id;
    struct publication publication = {.run = run, .writer = {.db = db, .tree_id = tree_id}};
    for (struct db_rows *row = db_query(db, STORED_FILES, "l", tree_id); db_next(row);)
        map_entry(&publication.stored, db_int(row, 0))->number = db_int(row, 1);

    gather_files(&publication);
    run->report->files = publication.files.count;
    write_changed_files(&publication, db);
    write_units(run, db);
    db_run(db, WRITE_TREE, "lssssl", tree_id, run->request->name, run->project.root,
           run->project.kind, tree_request_to_json(run->request, run->arena),
           (int64_t)run->report->units_parsed);

    map_free(&publication.stored);
    map_free(&publication.files_by_id);
    map_free(&publication.files_by_part);
    VEC_FREE(&publication.files);
    return db_ok(run->cache.db, err) && db_ok(db, err);
}

void unpublish_tree(struct db *db, int64_t tree_id)
{
    struct row_writer writer = {.db = db, .tree_id = tree_id};
    id_vec files = {0};
    for (struct db_rows *row = db_query(db, STORED_FILES, "l", tree_id); db_next(row);)
        VEC_PUSH(&files, db_int(row, 0));
    VEC_EACH (file, &files)
        remove_file_rows(&writer, *file);
    VEC_FREE(&files);
    remove_orphans(&writer);
    for (size_t i = 0; i < COUNT_OF(DELETE_TREE); i++)
        db_run(db, DELETE_TREE[i], "l", tree_id);
}
