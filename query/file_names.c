#include "query/file_names.h"

static const char NAMES_USED[] =
    "SELECT line, col, symbol_id FROM ref WHERE file_id = ? AND NOT implied";

static int compare_written(const void *left, const void *right)
{
    const struct written_name *a = left, *b = right;

    if (a->line != b->line)
        return COMPARE(a->line, b->line);
    return a->column != b->column ? COMPARE(a->column, b->column)
                                  : COMPARE(a->symbol_id, b->symbol_id);
}

const struct file_names *file_names_load(struct query *query, const struct query_file *file)
{
    struct arena *arena = &query->arena;
    struct file_names *names = ARENA_NEW(arena, struct file_names);

    names->file = file;
    names->text = file_text_load(query->db, file->id, arena);
    names->definitions = definitions_in_file(query, file);
    names->locals = file_local_uses(query->db, file->id, arena);
    VEC_EACH (definition, &names->definitions)
        VEC_PUSH_IN(arena, &names->written,
                    (struct written_name){definition->place.line, definition->place.column,
                                          definition->symbol->id});
    for (struct db_rows *row = db_query(query->db, NAMES_USED, "l", file->id); db_next(row);)
        VEC_PUSH_IN(arena, &names->written,
                    (struct written_name){db_int(row, 0), db_int(row, 1), db_int(row, 2)});
    VEC_SORT(&names->written, compare_written);
    VEC_UNIQUE(&names->written, compare_written);
    return names;
}

symbol_vec names_at(struct query *query, const struct file_names *names, uint32_t line,
                    uint32_t column)
{
    const struct written_name *all = names->written.items, wanted = {line, column, INT64_MIN};
    size_t low = 0, high = names->written.count;
    symbol_vec symbols = {0};

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_written(&all[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < names->written.count && all[low].line == line && all[low].column == column;
         low++) {
        const struct symbol *symbol = query_symbol(query, all[low].symbol_id);
        if (symbol)
            VEC_PUSH_IN(&query->arena, &symbols, symbol);
    }
    return symbols;
}

const struct definition *definition_around(const struct file_names *names, uint32_t line)
{
    const struct definition *innermost = NULL;

    VEC_EACH (definition, &names->definitions)
        if ((definition->kind == KIND_FUNCTION || definition->kind == KIND_MACRO) &&
            definition->first_line <= line && line <= definition->last_line)
            innermost = definition;
    return innermost;
}

struct lexer lexer_from(const struct file_text *text, uint32_t line, uint32_t column)
{
    size_t length;
    const char *start = file_text_line(text, line, &length);
    bool exists = line && line <= text->line_starts.count;
    struct lexer lexer = lexer_of(start, exists ? (size_t)(text->text + text->length - start) : 0);

    lexer.line = line;
    if (column > 1) {
        lexer.next += column - 1 < length ? column - 1 : length;
        lexer.line_has_code = true;
    }
    return lexer;
}
