/* A file's rows. A symbol's row lasts as long as some other row names it. */
#include "base/hash.h"
#include "indexer/publish/files.h"

static const char INSERT_FILE[] = "INSERT INTO file VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
static const char INSERT_SYMBOL[] = "INSERT OR REPLACE INTO symbol VALUES (?, ?, ?, ?, ?, ?, ?)";
static const char INSERT_DEF[] =
    "INSERT OR IGNORE INTO def VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, iif(?, ?, NULL), ?)";
static const char INSERT_REF[] = "INSERT OR IGNORE INTO ref VALUES (?, ?, ?, ?, ?, ?, ?)";
static const char INSERT_INCLUSION[] = "INSERT INTO inclusion VALUES (?, ?, ?)";
static const char INSERT_BODY[] = "INSERT INTO body VALUES (?, ?, ?, ?, ?, ?)";
static const char INSERT_LAYOUT[] = "INSERT OR IGNORE INTO layout VALUES (?, ?, ?)";
static const char INSERT_BINDING[] = "INSERT INTO binding VALUES (?, ?, ?)";

/* Each returns symbols that may be left without a use. A member may come back under another owner.
 */
static const char *const DELETE_ROWS[] = {
    "SELECT owner_id FROM def JOIN symbol ON id = symbol_id WHERE file_id = ?",
    "DELETE FROM ref WHERE file_id = ? RETURNING symbol_id",
    "DELETE FROM def WHERE file_id = ? RETURNING symbol_id",
    "DELETE FROM body WHERE file_id = ? RETURNING symbol_id",
    "DELETE FROM layout WHERE file_id = ? RETURNING symbol_id",
    "DELETE FROM inclusion WHERE file_id = ?",
    "DELETE FROM binding WHERE file_id = ?",
    "DELETE FROM file WHERE id = ?",
};
static const char DELETE_ORPHAN[] = "DELETE FROM symbol WHERE id = ?1"
                                    "   AND NOT EXISTS (SELECT 1 FROM def WHERE symbol_id = ?1)"
                                    "   AND NOT EXISTS (SELECT 1 FROM ref WHERE symbol_id = ?1)"
                                    "   AND NOT EXISTS (SELECT 1 FROM symbol WHERE owner_id = ?1)"
                                    " RETURNING owner_id";

static const char *const ORIGIN_NAMES[] = {"source", "generated", "system"};

static const struct binding *binding_of(const struct tree_file *file, symbol_id id)
{
    return VEC_SEARCH(&file->bindings, &(struct binding){.from = id}, compare_bindings);
}

static symbol_id bound(const struct tree_file *file, symbol_id id)
{
    const struct binding *binding = binding_of(file, id);
    return binding ? binding->in_rows : id;
}

static void keep_symbols(struct row_writer *writer, const struct tree_file *file,
                         const struct part *part)
{
    VEC_EACH (symbol, &part->symbols) {
        symbol_id id = bound(file, symbol->id);
        struct map_entry *entry = map_entry(&writer->written, id);
        if (entry->value)
            continue;
        struct part_symbol *copy = arena_copy(&writer->arena, symbol, sizeof *symbol);
        copy->id = id;
        copy->owner_id = bound(file, symbol->owner_id);
        copy->name = arena_strdup(&writer->arena, symbol->name);
        if (symbol->owner_name)
            copy->owner_name = arena_strdup(&writer->arena, symbol->owner_name);
        entry->value = copy;
    }
}

static void write_names(struct db *db, const struct tree_file *file, const struct part *part)
{
    VEC_EACH (def, &part->defs)
        db_run(db, INSERT_DEF, "liilsiiisils", file->id, def->pos.line, def->pos.column,
               bound(file, def->symbol), symbol_kind_names[def->kind], !def->is_guessed,
               def->first_line, def->last_line, def->type, def->has_value, def->value,
               def->written_name);
    VEC_EACH (ref, &part->refs)
        db_run(db, INSERT_REF, "liiliin", file->id, ref->pos.line, ref->pos.column,
               bound(file, ref->symbol), ref->role, ref->is_implied, bound(file, ref->function));
    VEC_EACH (inclusion, &part->inclusions)
        db_run(db, INSERT_INCLUSION, "lil", file->id, inclusion->line, inclusion->file_id);
}

static void write_ir(struct db *db, const struct tree_file *file, const struct part *part)
{
    VEC_EACH (binding, &file->bindings)
        if (binding->in_ir != binding->from)
            db_run(db, INSERT_BINDING, "lll", file->id, binding->from, binding->in_ir);

    uint64_t seed = hash_number(file->id, file->bindings_hash);
    VEC_EACH (ir, &part->irs) {
        if (ir->is_layout)
            db_run(db, INSERT_LAYOUT, "llb", ir->symbol, file->id, ir->bytes, ir->length);
        else
            db_run(db, INSERT_BODY, "llliib", hash_to_id(hash_bytes(seed, ir->bytes, ir->length)),
                   bound(file, ir->symbol), file->id, ir->is_initializer, ir->unknown_count,
                   ir->bytes, ir->length);
    }
}

static uint32_t count_lines(const struct strbuf *text)
{
    uint32_t lines = 0;
    for (size_t i = 0; i < text->length; i++)
        lines += text->data[i] == '\n' || i + 1 == text->length;
    return lines;
}

void write_file_rows(struct row_writer *writer, const struct tree_file *file, struct part *part,
                     const struct strbuf *text)
{
    db_run(writer->db, INSERT_FILE, "llsssiil", file->id, writer->tree_id, file->path,
           ORIGIN_NAMES[file->origin], file->origin == ORIGIN_GENERATED ? file->location : NULL,
           file->parts.count > 0, count_lines(text), (int64_t)file->state);
    file_text_store(writer->db, file->id, text, &part->inactive, &part->locals);
    keep_symbols(writer, file, part);
    write_names(writer->db, file, part);
    write_ir(writer->db, file, part);
}

void remove_file_rows(struct row_writer *writer, int64_t file_id)
{
    for (size_t i = 0; i < COUNT_OF(DELETE_ROWS); i++)
        for (struct db_rows *row = db_query(writer->db, DELETE_ROWS[i], "l", file_id);
             db_next(row);)
            map_add(&writer->orphans, db_int(row, 0));
    file_text_remove(writer->db, file_id);
}

void write_symbols(struct row_writer *writer)
{
    id_vec ids = {0};
    MAP_EACH (entry, &writer->written)
        VEC_PUSH(&ids, (int64_t)entry->key);
    VEC_SORT(&ids, compare_ids);
    VEC_EACH (id, &ids) {
        const struct part_symbol *symbol = map_get(&writer->written, *id);
        db_run(writer->db, INSERT_SYMBOL, "llssnsi", symbol->id, writer->tree_id, symbol->name,
               symbol_kind_names[symbol->kind], symbol->owner_id, symbol->owner_name,
               symbol->is_static);
    }
    VEC_FREE(&ids);
}

void remove_orphans(struct row_writer *writer)
{
    MAP_EACH (entry, &writer->orphans)
        for (symbol_id id = (symbol_id)entry->key; id && !map_find(&writer->written, id);)
            id = db_scalar(writer->db, DELETE_ORPHAN, "l", id);
    map_free(&writer->orphans);
    map_free(&writer->written);
    arena_free(&writer->arena);
}
