#include "query/matrix.h"

#include <string.h>

#include "base/file.h"

struct entry {
    size_t row;
    const char *column;
    struct filler filler;
};

/* Code of no driver goes by its file. */
static const char *column_of(struct drivers *drivers, const struct filler *filler)
{
    const struct query_file *file = filler->place.file;

    return filler->driver ? driver_name_in(drivers, filler->driver, file->tree) : short_path(file);
}

/* A driver is selected by its own code, also for what it inherits. */
static bool is_selected(struct query *query, const struct filler *filler)
{
    if (!filler->is_inherited || filler->place.file->tree->excluded || !query->areas.count)
        return filler->place.file->selected;
    VEC_EACH (own, &filler->driver->areas)
        VEC_EACH (chosen, &query->areas)
            if (own->tree == chosen->tree &&
                (!*chosen->path || path_below(chosen->path, own->path)))
                return true;
    return false;
}

static bool points_to_function(const struct definition *member)
{
    return member->type && strstr(member->type, "(*") && ends_with(member->type, ")");
}

typedef VEC(struct entry) entry_vec;

/* In a struct that is mostly the drivers', what common code stores is a default and no column. */
static void drop_defaults(entry_vec *entries)
{
    struct strmap columns = {0};
    size_t of_drivers = 0, kept = 0;

    VEC_EACH (entry, entries)
        of_drivers += strmap_add(&columns, entry->column) && entry->filler.driver;
    VEC_EACH (entry, entries)
        if (entry->filler.driver || 2 * of_drivers <= columns.count)
            entries->items[kept++] = *entry;
    entries->count = kept;
    strmap_free(&columns);
}

struct matrix query_matrix(struct drivers *drivers, const struct symbol *record)
{
    struct query *query = drivers->query;
    symbol_vec members = symbols_owned_by(query, record);
    entry_vec entries = {0};
    struct strmap positions = {0};
    struct matrix matrix = {0};

    VEC_EACH (member, &members) {
        const struct definition *definition = main_definition(query, *member);
        const filler_vec *fillers = fillers_of(drivers, *member);
        if (!definition || (!fillers->count && !points_to_function(definition)))
            continue;
        VEC_EACH (filler, fillers)
            if (is_selected(query, filler))
                VEC_PUSH(&entries,
                         (struct entry){matrix.rows.count, column_of(drivers, filler), *filler});
        VEC_PUSH_IN(&query->arena, &matrix.rows, (struct matrix_row){*member, definition->place});
    }
    drop_defaults(&entries);
    VEC_EACH (entry, &entries)
        if (strmap_add(&positions, entry->column))
            VEC_PUSH_IN(&query->arena, &matrix.columns, entry->column);
    VEC_SORT(&matrix.columns, compare_strings);
    VEC_EACH (column, &matrix.columns)
        strmap_entry(&positions, *column)->number = column - matrix.columns.items;
    VEC_EACH (row, &matrix.rows)
        row->cells = ARENA_ARRAY(&query->arena, filler_vec, matrix.columns.count + 1);
    VEC_EACH (entry, &entries) {
        int64_t column = strmap_entry(&positions, entry->column)->number;
        filler_vec *cell = &matrix.rows.items[entry->row].cells[column];
        VEC_PUSH_IN(&query->arena, cell, entry->filler);
    }
    VEC_FREE(&entries);
    strmap_free(&positions);
    return matrix;
}
