#include "query/errnos.h"

#include <string.h>

#include "base/lexer.h"
#include "db/file_text.h"
#include "query/conventions.h"
#include "query/lore.h"

enum {
    LAST_LIBRARY_ERRNO = 255
};

static const char ERRNO_FILES[] = "SELECT id FROM file WHERE path GLOB ? AND tree_id = ?"
                                  " ORDER BY path";

struct errno_table {
    error_number_vec numbers, aliases;
};

static const struct error_number *with_value(const error_number_vec *numbers, int64_t value)
{
    VEC_EACH (number, numbers)
        if (number->value == value)
            return number;
    return NULL;
}

static const struct error_number *with_name(const error_number_vec *numbers, const char *name)
{
    VEC_EACH (number, numbers)
        if (!strcasecmp(number->name, name))
            return number;
    return NULL;
}

static const char *comment_text(struct arena *arena, const struct token *comment)
{
    const char *text = comment->text + 2, *end = comment->text + comment->length;

    text += strspn(text, " \t");
    while (end > text && strchr("*/ \t", end[-1]))
        end--;
    return end > text && !memchr(text, '\n', (size_t)(end - text))
               ? arena_strndup(arena, text, (size_t)(end - text))
               : NULL;
}

/* `#define EINVAL 22`, with a comment that is its message; or `#define EWOULDBLOCK EAGAIN`. */
static void read_header(struct query *query, const struct query_file *file,
                        struct errno_table *table)
{
    struct arena *arena = &query->lasting;
    const struct file_text *text = file_text_load(query->db, file->id, &query->arena);
    struct lexer lexer = lexer_of(text->text, text->length);

    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (!token_is_directive(&token, "define"))
            continue;
        struct lexer ahead = lexer;
        const struct token name = lexer_next(&ahead), value = lexer_next(&ahead);
        const struct token comment = lexer_next(&ahead);
        struct error_number number = {arena_strndup(arena, name.text, name.length),
                                      .place = {file, name.line, name.column}};
        const char *digits = arena_strndup(&query->arena, value.text, value.length);
        const struct error_number *same = with_name(&table->numbers, digits);

        number.value = same ? same->value : strtol(digits, NULL, 10);
        if (comment.kind == TOKEN_COMMENT && comment.line == name.line)
            number.message = comment_text(arena, &comment);
        if (value.line == name.line && number.value > 0 && *number.name == 'E')
            VEC_PUSH_IN(arena,
                        with_value(&table->numbers, number.value) ? &table->aliases
                                                                  : &table->numbers,
                        number);
    }
}

static int compare_numbers(const void *a, const void *b)
{
    return COMPARE(((const struct error_number *)a)->value,
                   ((const struct error_number *)b)->value);
}

const error_number_vec *error_numbers(struct query *query)
{
    if (query->errnos)
        return &query->errnos->numbers;
    struct errno_table *table = ARENA_NEW(&query->lasting, struct errno_table);

    VEC_EACH (tree, &query->trees)
        VEC_EACH (glob, &query_lore(query)->errno_headers)
            for (struct db_rows *row = db_query(query->db, ERRNO_FILES, "sl", *glob, tree->id);
                 db_next(row);)
                read_header(query, query_file(query, db_int(row, 0)), table);
    for (int value = 1; value <= LAST_LIBRARY_ERRNO; value++)
        if (strerrorname_np(value) && !with_value(&table->numbers, value))
            VEC_PUSH_IN(
                &query->lasting, &table->numbers,
                (struct error_number){strerrorname_np(value), value, strerrordesc_np(value)});
    VEC_SORT(&table->numbers, compare_numbers);
    query->errnos = table;
    return &table->numbers;
}

const struct error_number *errno_of_value(struct query *query, int64_t value)
{
    return with_value(error_numbers(query), value < 0 && value != INT64_MIN ? -value : value);
}

const struct error_number *errno_named(struct query *query, const char *name)
{
    const struct error_number *number = with_name(error_numbers(query), name + (*name == '-'));

    return number ? number : with_name(&query->errnos->aliases, name + (*name == '-'));
}
