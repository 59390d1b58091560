/* Reads each file's rows back into the form in which the indexer hands them over, and stores them
 * as it would. The statements here are for the old tables. */
#include "db/version1/migrate.h"

#include "base/hash.h"
#include "db/file_writer.h"
#include "db/settings.h"
#include "db/tree_writer.h"
#include "db/version1/rekey.h"
#include "ir/codec.h"

static const char TREES[] = "SELECT id, name FROM tree ORDER BY id";
static const char FILES[] = "SELECT id, path, location, compiled, state,"
                            "       origin = 'generated', origin = 'system'"
                            "  FROM file WHERE tree_id = ? ORDER BY path";
static const char TEXT_PIECE[] = "SELECT text FROM text_piece WHERE id = ?";
static const char DEFS[] = "SELECT line, col, symbol_id, kind, first_line, last_line, type,"
                           "       written_name, value, resolved FROM def WHERE file_id = ?";
static const char REFS[] =
    "SELECT line, col, symbol_id, function_id, role, implied FROM ref WHERE file_id = ?";
static const char INCLUSIONS[] = "SELECT line, included_id FROM inclusion WHERE file_id = ?";
static const char BINDINGS[] = "SELECT from_id, to_id FROM binding WHERE file_id = ?";
static const char IRS[] =
    "SELECT symbol_id, 0, is_initializer, unknown_count, ir FROM body WHERE file_id = ?1"
    " UNION ALL SELECT symbol_id, 1, 0, 0, ir FROM layout WHERE file_id = ?1";
static const char UNITS[] = "SELECT u.id, f.path, directory, flags, target, error_count, result"
                            "  FROM unit AS u JOIN file AS f ON f.id = u.file_id"
                            " WHERE u.tree_id = ?";
static const char UNIT_ERRORS[] =
    "SELECT unit_id, sequence, path, line, col, message FROM unit_error";

struct migration {
    struct db *old;
    struct rekeying rekeying;
    struct file_writer writer;
    struct arena arena; /* for one file */
};

static int64_t key_in(const struct migration *migration, struct db_rows *row, int column)
{
    return rekey(&migration->rekeying, db_int(row, column));
}

static void read_text(struct db *old, int64_t file_id, struct strbuf *text)
{
    for (uint32_t number = 0;; number++) {
        struct db_rows *row =
            db_query(old, TEXT_PIECE, "l", hash_to_id(hash_number(file_id, number)));
        if (!db_next(row))
            return;
        size_t length;
        const void *bytes = db_blob(row, 0, &length);
        strbuf_add(text, bytes, length);
        db_stop(row);
    }
}

static void read_names(struct migration *migration, int64_t file_id, struct part *part)
{
    struct db *old = migration->old;
    struct arena *arena = &migration->arena;
    for (struct db_rows *row = db_query(old, DEFS, "l", file_id); db_next(row);)
        VEC_PUSH_IN(arena, &part->defs,
                    (struct part_def){.pos = {db_int(row, 0), db_int(row, 1)},
                                      .symbol = key_in(migration, row, 2),
                                      .kind = symbol_kind_named(db_text(row, 3)),
                                      .first_line = db_int(row, 4),
                                      .last_line = db_int(row, 5),
                                      .type = db_copy(row, 6, arena),
                                      .written_name = db_copy(row, 7, arena),
                                      .value = db_int(row, 8),
                                      .has_value = !db_is_null(row, 8),
                                      .is_guessed = !db_int(row, 9)});
    for (struct db_rows *row = db_query(old, REFS, "l", file_id); db_next(row);)
        VEC_PUSH_IN(arena, &part->refs,
                    (struct part_ref){.pos = {db_int(row, 0), db_int(row, 1)},
                                      .symbol = key_in(migration, row, 2),
                                      .function = key_in(migration, row, 3),
                                      .role = (uint64_t)db_int(row, 4) % ROLE_COUNT,
                                      .is_implied = db_int(row, 5)});
    for (struct db_rows *row = db_query(old, INCLUSIONS, "l", file_id); db_next(row);)
        VEC_PUSH_IN(arena, &part->inclusions,
                    (struct part_inclusion){db_int(row, 0), key_in(migration, row, 1)});
    /* Their table has not changed. */
    part->inactive = file_inactive_lines(old, file_id, arena);
    part->locals = file_local_uses(old, file_id, arena);
}

static symbol_id rekey_in_ir(const void *rekeying, symbol_id old_id, bool is_object)
{
    (void)is_object;
    return rekey(rekeying, old_id);
}

static void recode(struct migration *migration, struct part_ir *ir)
{
    const struct ir_binder binder = {rekey_in_ir, &migration->rekeying, .is_version_1 = true};
    struct arena scratch = {0};
    struct error damage;
    struct strbuf bytes = {0};
    const struct ir_layout *layout =
        ir->is_layout ? ir_decode_layout(ir->bytes, ir->length, &binder, &scratch, &damage) : NULL;
    const struct ir_body *body =
        ir->is_layout ? NULL : ir_decode_body(ir->bytes, ir->length, &binder, &scratch, &damage);
    if (layout)
        ir_encode_layout(layout, &bytes);
    else if (body)
        ir_encode_body(body, &bytes);
    else
        db_note_damage(migration->old);
    ir->length = bytes.length;
    ir->bytes = strbuf_finish(&bytes, &migration->arena);
    arena_free(&scratch);
}

static void read_irs(struct migration *migration, int64_t file_id, struct part *part)
{
    for (struct db_rows *row = db_query(migration->old, IRS, "l", file_id); db_next(row);) {
        struct part_ir ir = {key_in(migration, row, 0), db_int(row, 1), db_int(row, 2),
                             db_int(row, 3)};
        ir.bytes = db_blob(row, 4, &ir.length);
        recode(migration, &ir);
        VEC_PUSH_IN(&migration->arena, &part->irs, ir);
    }
}

static void migrate_file(struct migration *migration, struct db_rows *file, struct part part)
{
    int64_t id = db_int(file, 0);
    struct strbuf text = {0};
    struct file_rows rows = {.path = db_text(file, 1),
                             .location = db_text(file, 2),
                             .is_compiled = db_int(file, 3),
                             .state = db_int(file, 4),
                             .origin = db_int(file, 5)   ? ORIGIN_GENERATED
                                       : db_int(file, 6) ? ORIGIN_SYSTEM
                                                         : ORIGIN_SOURCE,
                             .text = &text,
                             .part = &part};
    read_text(migration->old, id, &text);
    read_names(migration, id, &part);
    read_irs(migration, id, &part);
    for (struct db_rows *row = db_query(migration->old, BINDINGS, "l", id); db_next(row);)
        VEC_PUSH_IN(&migration->arena, &rows.bindings,
                    (struct ir_binding){key_in(migration, row, 0), key_in(migration, row, 1)});

    if (!db_is_damaged(migration->old))
        file_writer_add(&migration->writer, file_rows_pack(&rows, &migration->arena));
    strbuf_free(&text);
    arena_reset(&migration->arena);
}

static void migrate_tree(struct db *old, int64_t old_id, struct db *db, int64_t id)
{
    struct migration migration = {.old = old, .writer = {db, id}};
    rekey_tree(&migration.rekeying, old, old_id);
    /* The first file brings all the symbols. */
    struct part part = migration.rekeying.symbols;
    for (struct db_rows *file = db_query(old, FILES, "l", old_id); db_next(file);) {
        migrate_file(&migration, file, part);
        part = (struct part){0};
    }
    file_writer_finish(&migration.writer, 1);
    rekeying_free(&migration.rekeying);
    arena_free(&migration.arena);

    for (struct db_rows *row = db_query(old, UNITS, "l", old_id); db_next(row);)
        db_add_unit(db, &(struct new_unit){db_int(row, 0), id, db_text(row, 1), db_text(row, 2),
                                           db_text(row, 3), db_text(row, 4), db_int(row, 5),
                                           db_int(row, 6)});
}

bool migrate_version1(struct db *old, struct db *db, struct error *err)
{
    /* Without checksums, this is all that tells a sound file. It also vouches for NOT NULL. */
    db_script(old, "PRAGMA cache_size = -8000");
    db_check_structure(old);
    settings_copy(old, db);
    for (struct db_rows *row = db_query(old, TREES, ""); db_next(row);)
        migrate_tree(old, db_int(row, 0), db, db_tree_id_for(db, db_text(row, 1)));
    for (struct db_rows *row = db_query(old, UNIT_ERRORS, ""); db_next(row);)
        db_add_unit_error(db, &(struct new_unit_error){db_int(row, 0), db_int(row, 1),
                                                       db_text(row, 2), db_int(row, 3),
                                                       db_int(row, 4), db_text(row, 5)});
    return db_ok(old, err) && db_ok(db, err);
}
