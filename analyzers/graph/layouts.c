#include "analyzers/graph/layouts.h"

#include "base/hash.h"
#include "base/languages.h"
#include "db/program_rows.h"

struct record {
    symbol_id symbol;
    const struct program_file *file;
    uint64_t hash;
    _Atomic(const struct ir_layout *) layout;
};

/* The records with one key. */
struct namesakes {
    VEC(struct record *) records;
    uint64_t hash;
};

static uint64_t name_key(int64_t tree_id, const char *name)
{
    return hash_string((uint64_t)tree_id, name);
}

static void add_record(struct program *program, uint64_t key, struct record *record)
{
    struct map_entry *entry = map_entry(&program->layouts, key);

    if (!entry->value)
        entry->value = ARENA_NEW(&program->arena, struct namesakes);
    struct namesakes *namesakes = entry->value;
    VEC_PUSH_IN(&program->arena, &namesakes->records, record);
    namesakes->hash = hash_number(namesakes->hash, record->hash);
}

void layouts_load(struct program *program)
{
    for (struct db_rows *row = program_layout_rows(program->db); db_next(row);) {
        struct record *record = ARENA_NEW(&program->arena, struct record);

        record->symbol = db_int(row, 0);
        record->file = map_get(&program->files, (uint64_t)db_int(row, 1));
        record->hash = hash_number((uint64_t)db_int(row, 1), (uint64_t)db_int(row, 3));
        if (!record->file)
            continue;
        add_record(program, (uint64_t)record->symbol, record);
        add_record(program, name_key(record->file->tree->id, db_text(row, 2)), record);
    }
}

uint64_t layout_key(const struct function *user, const struct ir_type *record)
{
    return record->symbol || !record->name ? (uint64_t)record->symbol
                                           : name_key(user->tree_id, record->name);
}

uint64_t layouts_hash(const struct program *program, uint64_t key)
{
    const struct namesakes *namesakes = map_get(&program->layouts, key);

    return namesakes ? namesakes->hash : 0;
}

/* The user's own file is nearest, then headers by the length of the path that they share. */
static size_t nearness(const struct record *record, const struct function *user)
{
    size_t shared = 1;

    if (record->file->id == user->file_id)
        return SIZE_MAX;
    if (is_source_file(record->file->path))
        return 0;
    for (size_t i = 0; user->path[i] && user->path[i] == record->file->path[i]; i++)
        shared += user->path[i] == '/';
    return shared;
}

static struct record *nearest(const struct namesakes *namesakes, const struct function *user)
{
    struct record *best = NULL;
    bool is_tied = false;

    VEC_EACH (record, &namesakes->records) {
        int order = best ? COMPARE(nearness(*record, user), nearness(best, user)) : 1;

        if (order > 0)
            best = *record;
        if (order >= 0)
            is_tied = (*record)->symbol != best->symbol;
    }
    return is_tied ? NULL : best;
}

const struct ir_layout *layout_find(struct program *program, const struct function *user,
                                    uint64_t key)
{
    const struct namesakes *namesakes = map_get(&program->layouts, key);
    struct record *record = namesakes ? nearest(namesakes, user) : NULL;

    if (record && !record->layout) {
        pthread_mutex_lock(&program->lock);
        if (!record->layout)
            record->layout = ir_read_layout(program->ir, record->symbol, 0, &program->arena);
        pthread_mutex_unlock(&program->lock);
    }
    return record ? record->layout : NULL;
}
