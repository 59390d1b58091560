#include "db/file_writer.h"

#include "db/keys.h"
#include "db/packed_file.h"

enum {
    BATCH_ROWS = 2 << 20 /* of mentions and symbols: about 200 MB */
};

static const char STATES[] = "SELECT id - tree_id, state FROM file WHERE tree_id = ?";
static const char LAST_NUMBER[] = "SELECT max(number) FROM file";
static const char BULK_INDEXES[] =
    "SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL"
    "   AND tbl_name IN ('declaration', 'mention', 'symbol')";

static const char INSERT_FILE[] = "INSERT INTO file VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
static const char INSERT_SYMBOL[] = "INSERT OR REPLACE INTO symbol VALUES (?, ?, ?, ?, ?, ?, ?)";
static const char INSERT_NEW_SYMBOL[] = "INSERT OR IGNORE INTO symbol VALUES (?, ?, ?, ?, ?, ?, ?)";
static const char INSERT_DECLARATION[] =
    "INSERT OR IGNORE INTO declaration VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, iif(?, ?, NULL), ?)";
static const char INSERT_MENTION[] = "INSERT INTO mention VALUES (?, ?, ?)";
static const char INSERT_SPAN[] = "INSERT INTO span VALUES (?, ?, ?, ?)";
static const char INSERT_INCLUSION[] = "INSERT INTO inclusion VALUES (?, ?, ?)";
static const char INSERT_BODY[] = "INSERT INTO body VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
static const char INSERT_LAYOUT[] = "INSERT OR IGNORE INTO layout VALUES (?, ?, ?, ?, ?, ?)";
static const char INSERT_BINDING[] = "INSERT INTO binding VALUES (?, ?, ?)";

/* Each returns symbols that may be left without a use. A member may come back under another owner.
 */
#define OF_FILE "file_number = (SELECT number FROM file WHERE id = ?)"
static const char *const DELETE_ROWS[] = {
    "SELECT owner_id FROM def JOIN symbol ON id = symbol_id WHERE file_id = ?",
    ("DELETE FROM mention WHERE " OF_FILE " RETURNING symbol_id"),
    ("DELETE FROM declaration WHERE " OF_FILE " RETURNING symbol_id"),
    ("DELETE FROM span WHERE " OF_FILE),
    "DELETE FROM body WHERE file_id = ? RETURNING symbol_id",
    "DELETE FROM layout WHERE file_id = ? RETURNING symbol_id",
    "DELETE FROM inclusion WHERE file_id = ?",
    "DELETE FROM binding WHERE file_id = ?",
    "DELETE FROM file_marks WHERE file_id = ?",
};
static const char DELETE_FILE[] = "DELETE FROM file WHERE id = ? RETURNING text_id, code_id";
static const char DELETE_ORPHAN[] =
    "DELETE FROM symbol WHERE id = ?1"
    "   AND NOT EXISTS (SELECT 1 FROM declaration WHERE symbol_id = ?1)"
    "   AND NOT EXISTS (SELECT 1 FROM mention WHERE symbol_id = ?1)"
    "   AND NOT EXISTS (SELECT 1 FROM symbol WHERE owner_id = ?1)"
    " RETURNING owner_id";

static int64_t id_of(const struct file_writer *writer, int64_t key)
{
    return id_in_tree(writer->tree_id, key);
}

struct map file_writer_states(const struct file_writer *writer)
{
    struct map states = {0};
    for (struct db_rows *row = db_query(writer->db, STATES, "l", writer->tree_id); db_next(row);)
        map_entry(&states, db_int(row, 0))->number = db_int(row, 1);
    return states;
}

void file_writer_remove(struct file_writer *writer, int64_t key)
{
    struct db *db = writer->db;
    int64_t id = id_of(writer, key);
    for (size_t i = 0; i < COUNT_OF(DELETE_ROWS); i++)
        for (struct db_rows *row = db_query(db, DELETE_ROWS[i], "l", id); db_next(row);)
            map_add(&writer->orphans, db_int(row, 0));
    for (struct db_rows *row = db_query(db, DELETE_FILE, "l", id); db_next(row);) {
        content_release(db, db_int(row, 0));
        content_release(db, db_int(row, 1));
    }
}

/* Sorting all rows once is several times faster than keeping an index in order. */
static void drop_indexes(struct file_writer *writer)
{
    struct arena *arena = &writer->arena;
    string_vec drops = {0};
    for (struct db_rows *row = db_query(writer->db, BULK_INDEXES, ""); db_next(row);) {
        VEC_PUSH_IN(arena, &drops, arena_printf(arena, "DROP INDEX \"%s\"", db_text(row, 0)));
        VEC_PUSH_IN(arena, &writer->indexes, db_copy(row, 1, arena));
    }
    VEC_EACH (drop, &drops)
        db_script(writer->db, *drop);
}

/* SQLite sorts in runs of its cache's size: short ones suit the CPU's cache, and its threads. */
static void create_indexes(struct file_writer *writer, unsigned threads)
{
    struct db *db = writer->db;
    int64_t cache_size = db_scalar(db, "PRAGMA cache_size", "");
    db_script(db, arena_printf(&writer->arena, "PRAGMA cache_size = -4000; PRAGMA threads = %u",
                               threads > 1 ? threads : 0));
    VEC_EACH (statement, &writer->indexes)
        db_script(db, *statement);
    db_script(db, arena_printf(&writer->arena, "PRAGMA cache_size = %lld; PRAGMA threads = 0",
                               (long long)cache_size));
}

static void keep_symbols(struct file_writer *writer, const struct part *part)
{
    VEC_EACH (symbol, &part->symbols) {
        struct map_entry *entry = map_entry(&writer->symbols, symbol->id);
        if (entry->value)
            continue;
        struct part_symbol *copy = arena_copy(&writer->batch, symbol, sizeof *symbol);
        copy->name = arena_strdup(&writer->batch, symbol->name);
        if (symbol->owner_name)
            copy->owner_name = arena_strdup(&writer->batch, symbol->owner_name);
        entry->value = copy;
    }
}

static void write_names(struct file_writer *writer, const struct packed_file *file, int64_t number)
{
    struct db *db = writer->db;
    VEC_EACH (def, &file->rows->part->defs)
        db_run(db, INSERT_DECLARATION, "liiliillsils", number, def->pos.line, def->pos.column,
               id_of(writer, def->symbol), def->kind, !def->is_guessed,
               (int64_t)def->pos.line - def->first_line, (int64_t)def->last_line - def->pos.line,
               def->type, def->has_value, def->value, def->written_name);
    VEC_EACH (mention, &file->mentions)
        VEC_PUSH(&writer->mentions,
                 (struct waiting_mention){id_of(writer, mention->symbol), number,
                                          arena_strdup(&writer->batch, mention->uses)});
    VEC_EACH (span, &file->spans)
        db_run(db, INSERT_SPAN, "llln", number, span->place, id_of(writer, span->symbol),
               id_of(writer, span->function));
}

static void write_ir(struct file_writer *writer, const struct packed_file *file, int64_t id)
{
    struct db *db = writer->db;
    content_store(db, &file->code);
    VEC_EACH (binding, &file->rows->bindings)
        db_run(db, INSERT_BINDING, "lll", id, id_of(writer, binding->from),
               id_of(writer, binding->to));
    VEC_EACH (each, &file->irs) {
        const struct part_ir *ir = each->ir;
        int64_t symbol = id_of(writer, ir->symbol), piece = file->code.id + each->piece;
        if (ir->is_layout)
            db_run(db, INSERT_LAYOUT, "llllil", symbol, id, (int64_t)each->hash, piece, each->start,
                   (int64_t)ir->length);
        else
            db_run(db, INSERT_BODY, "llliillil", id_of(writer, each->key), symbol, id,
                   ir->is_initializer, ir->unknown_count, (int64_t)each->hash, piece, each->start,
                   (int64_t)ir->length);
    }
}

static void write_symbols(struct file_writer *writer)
{
    id_vec keys = {0};
    MAP_EACH (entry, &writer->symbols)
        VEC_PUSH(&keys, (int64_t)entry->key);
    VEC_SORT(&keys, compare_ids);
    VEC_EACH (key, &keys) {
        const struct part_symbol *symbol = map_get(&writer->symbols, *key);
        db_run(writer->db, writer->was_empty ? INSERT_NEW_SYMBOL : INSERT_SYMBOL, "llsinsi",
               id_of(writer, *key), writer->tree_id, symbol->name, symbol->kind,
               id_of(writer, symbol->owner_id), symbol->owner_name, symbol->is_static);
        if (writer->orphans.count)
            VEC_PUSH(&writer->written, id_of(writer, *key));
    }
    VEC_FREE(&keys);
}

static int compare_mentions(const void *left, const void *right)
{
    const struct waiting_mention *a = left, *b = right;
    return a->symbol != b->symbol ? COMPARE(a->symbol, b->symbol) : COMPARE(a->file, b->file);
}

/* In the tables' order, so that each page is visited once. */
static void write_batch(struct file_writer *writer)
{
    write_symbols(writer);
    VEC_SORT(&writer->mentions, compare_mentions);
    VEC_EACH (mention, &writer->mentions)
        db_run(writer->db, INSERT_MENTION, "lls", mention->symbol, mention->file, mention->uses);
    VEC_FREE(&writer->mentions);
    map_free(&writer->symbols);
    arena_free(&writer->batch);
}

void file_writer_add(struct file_writer *writer, const struct packed_file *file)
{
    struct db *db = writer->db;
    const struct file_rows *rows = file->rows;
    int64_t id = id_of(writer, file_key(rows->path)), number = db_scalar(db, LAST_NUMBER, "") + 1;
    writer->was_empty |= number == 1;
    if ((writer->was_empty || writer->is_bulk) && !writer->indexes.count)
        drop_indexes(writer);

    int compiled = !rows->is_compiled ? 0 : rows->is_unanalysed ? 2 : 1;
    db_run(db, INSERT_FILE, "llsssiilllll", id, writer->tree_id, rows->path,
           file_origin_names[rows->origin], rows->location, compiled, file->lines,
           (int64_t)rows->state, number, file->width, file->text.id, file->code.id);
    content_store(db, &file->text);
    file_marks_store(db, id, &rows->part->inactive, &rows->part->locals);
    VEC_EACH (inclusion, &rows->part->inclusions)
        db_run(db, INSERT_INCLUSION, "lil", id, inclusion->line, id_of(writer, inclusion->file_id));
    keep_symbols(writer, rows->part);
    write_names(writer, file, number);
    write_ir(writer, file, id);
    if (writer->mentions.count + writer->symbols.count > BATCH_ROWS)
        write_batch(writer);
}

void file_writer_finish(struct file_writer *writer, unsigned threads)
{
    write_batch(writer);
    if (writer->indexes.count)
        create_indexes(writer, threads);
    VEC_SORT(&writer->written, compare_ids);
    MAP_EACH (entry, &writer->orphans)
        for (symbol_id id = (symbol_id)entry->key;
             id && !VEC_SEARCH(&writer->written, &id, compare_ids);)
            id = db_scalar(writer->db, DELETE_ORPHAN, "l", id);
    map_free(&writer->orphans);
    VEC_FREE(&writer->written);
    arena_free(&writer->arena);
}
