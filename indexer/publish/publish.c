/* Brings a tree's rows in line with its units' outcomes. A file's rows depend on its text, its
 * parts and its bindings alone, and are written again only when the hash of those changes. */
#include "base/hash.h"
#include "db/tree_writer.h"
#include "fingerprint.h"
#include "indexer/ledger/ledger.h"
#include "indexer/publish/files.h"

struct tree_file *publication_file(struct publication *publication, const char *location)
{
    struct run *run = publication->run;
    struct tree_file file = {.location = location};
    file.origin = tree_path_of(&run->naming, location, &file.path);
    file.key = file_key(file.path);
    struct map_entry *entry = map_entry(&publication->files_by_key, file.key);
    if (!entry->value) {
        file.content = cache_file(&run->cache, location)->content;
        entry->value = arena_copy(run->arena, &file, sizeof file);
        VEC_PUSH(&publication->files, entry->value);
    }
    return entry->value;
}

static void add_part(struct publication *publication, int64_t part_id, const struct run_unit *unit)
{
    const struct link_target *target = unit->command->target;
    struct run *run = publication->run;
    struct tree_file *file = map_get(&publication->files_by_part, part_id);
    if (!file) {
        const struct cached_part *part = map_get(&run->cache.parts, part_id);
        if (!part)
            return;
        file = publication_file(publication, part->file->location);
        map_put(&publication->files_by_part, part_id, file);
        /* One that changed meanwhile goes by its tokens until the next run. */
        if (part->content == file->content)
            VEC_PUSH_IN(run->arena, unit->outcome.error_count ? &file->failed_parts : &file->parts,
                        part_id);
        else
            publication->is_unsettled = true;
    }
    uint32_t reader = unit - run->units.items;
    if (!file->readers.count || VEC_LAST(&file->readers) != reader)
        VEC_PUSH(&file->readers, reader);
    VEC_EACH (known, &file->targets)
        if (*known == target)
            return;
    if (target)
        VEC_PUSH_IN(run->arena, &file->targets, target);
}

void publication_add_unit(struct publication *publication, const struct run_unit *unit)
{
    publication_file(publication, unit->command->path);
    VEC_EACH (part, &unit->outcome.parts)
        add_part(publication, *part, unit);
}

static int compare_files(const void *a, const void *b)
{
    return COMPARE((*(struct tree_file *const *)a)->key, (*(struct tree_file *const *)b)->key);
}

/* In the tables' order, so that rows are appended. */
void publication_sort(struct publication *publication)
{
    VEC_SORT(&publication->files, compare_files);
    VEC_EACH (each, &publication->files) {
        struct tree_file *file = *each;
        if (!file->parts.count) {
            file->parts = file->failed_parts;
            file->failed_parts = (id_vec){0};
        }
        VEC_SORT(&file->parts, compare_ids);
        VEC_SORT(&file->failed_parts, compare_ids);
    }
}

static void complete_state(struct tree_file *file)
{
    file->state = hash_number(hash_number(file->state, file->content), file->bindings_hash);
    file->state = hash_number(hash_number(file->state, INDEXER_FINGERPRINT), file->is_unanalysed);
    if (file->origin == ORIGIN_GENERATED)
        file->state = hash_string(file->state, file->location);
    VEC_EACH (part, &file->parts)
        file->state = hash_number(file->state, *part);
    VEC_EACH (part, &file->failed_parts)
        file->state = hash_number(file->state, *part);
}

void publication_write(struct publication *publication, struct file_writer *writer,
                       const tree_file_vec *files, const struct map *states)
{
    struct run *run = publication->run;
    tree_file_vec changed = {0};
    VEC_EACH (file, files) {
        const struct map_entry *old = map_find(states, (*file)->key);
        complete_state(*file);
        if (old && (*file)->state == (uint64_t)old->number)
            continue;
        if (old)
            file_writer_remove(writer, (*file)->key);
        VEC_PUSH_IN(run->arena, &changed, *file);
    }
    writer->is_bulk = changed.count > large_tree_units() && changed.count > states->count;
    write_files(run, writer, &changed);
    file_writer_finish(writer, run->options->jobs);
    VEC_EACH (file, &changed)
        publication->is_unsettled |= !(*file)->state;
}

void publication_free(struct publication *publication)
{
    VEC_EACH (file, &publication->files) {
        VEC_FREE(&(*file)->readers);
        VEC_FREE(&(*file)->links);
    }
    map_free(&publication->files_by_key);
    map_free(&publication->files_by_part);
    VEC_FREE(&publication->files);
}

void write_tree(struct run *run, struct db *db, int64_t tree_id)
{
    db_put_tree(db, &(struct new_tree){tree_id, run->request->name, run->project.root,
                                       run->project.kind,
                                       tree_request_to_json(run->request, run->arena),
                                       (int64_t)run->report->units_parsed});
}

static void gather_files(struct publication *publication)
{
    struct run *run = publication->run;
    VEC_EACH (unit, &run->units)
        publication_add_unit(publication, unit);
    VEC_EACH (location, &run->project.other_files)
        publication_file(publication, *location);
    publication_sort(publication);

    struct arena arena = {0};
    struct map names = {0};
    mark_focus(&run->project, &publication->files);
    bind_names(run, &publication->files, &names, &arena);
    mark_unanalysed(run, &publication->files);
    ledger_begin(run, &publication->files, &names);
    map_free(&names);
    arena_free(&arena);
    VEC_EACH (file, &publication->files)
        VEC_FREE(&(*file)->readers);
}

bool publish_tree(struct run *run, struct db *db, struct error *err)
{
    int64_t tree_id = db_tree_id_for(db, run->request->name);
    struct publication publication = {.run = run};
    gather_files(&publication);
    run->report->files = publication.files.count;

    struct file_writer writer = {db, tree_id};
    struct map states = file_writer_states(&writer);
    MAP_EACH (entry, &states)
        if (!map_find(&publication.files_by_key, entry->key))
            file_writer_remove(&writer, (int64_t)entry->key);
    publication_write(&publication, &writer, &publication.files, &states);
    map_free(&states);
    write_units(run, db, tree_id);
    write_tree(run, db, tree_id);
    if (!publication.is_unsettled)
        ledger_finish(run, &publication.files, db, tree_id);

    publication_free(&publication);
    return db_ok(run->cache.db, err) && db_ok(db, err);
}
