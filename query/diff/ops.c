/* What each driver puts into the members of its tables. Code of no driver goes by its folder. */
#include <string.h>

#include "base/file.h"
#include "query/diff/comparison.h"

/* Stores that name their function: those of a static table, and any into the drivers' ops. */
static const char STORES[] =
    "SELECT m.owner_name || '.' || m.name, held.name, b.file_id, h.line, h.col"
    "  FROM holding AS h"
    " CROSS JOIN body AS b ON b.id = h.body_id CROSS JOIN file AS f ON f.id = b.file_id"
    " CROSS JOIN symbol AS m ON m.id = h.member_id"
    " CROSS JOIN symbol AS held ON held.id = h.function_id"
    " WHERE f.tree_id = ? AND h.origin_body_id = h.body_id AND m.owner_name IS NOT NULL"
    "   AND (b.is_initializer OR m.owner_name = ?)"
    " ORDER BY f.path, h.line, h.col, 2";

struct store {
    const char *function;
    struct place place;
};

/* One member of one driver. */
struct cell {
    const char *member, *driver;
    VEC(struct store) stores[2]; /* old and new */
};

static const char *owner_of(struct side *side, const struct query_file *file)
{
    const struct driver *driver = driver_of_file(side->drivers, file);

    return driver ? driver_name_in(side->drivers, driver, file->tree)
                  : path_folder(side->arena, file->path);
}

static void load_stores(struct comparison *comparison, bool is_new, struct strmap *cells)
{
    struct side *side = is_new ? &comparison->new : &comparison->old;
    const struct side *other = is_new ? &comparison->old : &comparison->new;
    struct arena *arena = comparison->arena;

    for (struct db_rows *row = db_query(side->query->db, STORES, "ls", side->tree->id,
                                        comparison->diff->conventions->operations_struct);
         db_next(row);) {
        const struct query_file *file = query_file(side->query, db_int(row, 2));
        const struct side_file *own = strmap_get(&side->files, file->path);

        if (!own || (!own->differs && !strmap_find(&other->files, file->path)))
            continue;
        const char *driver = owner_of(side, file), *function = db_copy(row, 1, arena);
        struct strmap_entry *entry =
            strmap_entry(cells, arena_printf(arena, "%s %s", db_text(row, 0), driver));

        if (!entry->value)
            entry->value = arena_copy(arena, &(struct cell){db_copy(row, 0, arena), driver},
                                      sizeof(struct cell));
        VEC_PUSH_IN(arena, &((struct cell *)entry->value)->stores[is_new],
                    (struct store){is_new ? function : present_name(comparison, function),
                                   {file, (uint32_t)db_int(row, 3), (uint32_t)db_int(row, 4)}});
    }
}

/* The functions that only one version stores, or NULL; and the place of the first. */
static const char *only_in(const struct cell *cell, bool is_new, struct place *place,
                           struct arena *arena)
{
    struct strmap known = {0};
    struct strbuf names = {0};

    VEC_EACH (store, &cell->stores[!is_new])
        strmap_add(&known, store->function);
    VEC_EACH (store, &cell->stores[is_new]) {
        if (!strmap_add(&known, store->function))
            continue;
        if (!names.length)
            *place = store->place;
        strbuf_printf(&names, "%s%s", names.length ? ", " : "", store->function);
    }
    strmap_free(&known);
    return names.length ? strbuf_finish(&names, arena) : NULL;
}

void diff_ops(struct comparison *comparison)
{
    struct strmap cells = {0};

    load_stores(comparison, false, &cells);
    load_stores(comparison, true, &cells);
    STRMAP_EACH (entry, &cells) {
        const struct cell *cell = entry->value;
        struct change change = {CHANGE_OPS, .symbol = cell->member, .driver = cell->driver};

        change.before = only_in(cell, false, &change.place, comparison->arena);
        change.after = only_in(cell, true, &change.place, comparison->arena);
        change.way = !change.before ? ADDED : !change.after ? REMOVED : CHANGED;
        if (change.before || change.after)
            add_change(comparison, change);
    }
    strmap_free(&cells);
}
