#include "query/explain/numbers.h"

#include <string.h>

#include "query/conventions.h"
#include "query/errnos.h"
#include "query/locals.h"
#include "query/lore.h"
#include "query/statements.h"
#include "query/values.h"

enum {
    CALL_LINES = 16 /* that a format's arguments may take */
};

/* The argument `number` after the string at `at`; empty if the call ends before it. */
static struct token_span argument_after(const struct statements *statements, size_t at,
                                        unsigned number)
{
    struct token_span span = {0};

    for (unsigned commas = 0; at < statements->tokens.count; at = skip_brackets(statements, at)) {
        const struct token *token = &statements->tokens.items[at];
        const bool is_last = token_is(token, ")") || token_is(token, ";");

        if (!is_last && !token_is(token, ","))
            continue;
        if (commas++ == number + 1)
            return (struct token_span){span.first, at};
        if (is_last)
            break;
        span.first = at + 1;
    }
    return (struct token_span){0};
}

/* The name that gives an expression its type: its last member, or the function that it calls. NULL
 * if it computes something. */
static const struct token *subject_of(const struct statements *statements, struct token_span span)
{
    const struct token *subject = NULL;

    for (size_t at = span.first; at < span.end; at = skip_brackets(statements, at)) {
        const struct token *token = &statements->tokens.items[at];

        if (token->kind == TOKEN_NAME)
            subject = token;
        else if (subject && !strchr("([.", *token->text) && !token_is(token, "->"))
            return NULL;
    }
    return subject;
}

static symbol_vec enums_at(struct query *query, const struct place *place)
{
    const symbol_vec here = symbols_at(query, place);
    const struct symbol *symbol = here.count ? here.items[0]
                                             : local_at(query, file_names_load(query, place->file),
                                                        place->line, place->column);

    return symbol ? enums_behind(query, symbol) : (symbol_vec){0};
}

static bool is_error_number(struct query *query, const struct query_file *file, const char *name,
                            int64_t value)
{
    const struct lore *lore = query_lore(query);

    if (value > 0)
        return !strcmp(name, "errno") && world_of_tree(query, file->tree) == WORLD_USER;
    /* In user space, -1 only says that a call failed. */
    return value < 0 && (value != -1 || world_of_tree(query, file->tree) == WORLD_KERNEL) &&
           (globs_match(&lore->logged_errors, name) || globs_match(&lore->error_makers, name));
}

static void name_number(struct query *query, const struct place *at, const char *name,
                        struct explanation row, explanation_vec *rows)
{
    const symbol_vec enums = enums_at(query, at);
    const struct error_number *error =
        !enums.count && is_error_number(query, at->file, name, row.value)
            ? errno_of_value(query, row.value)
            : NULL;

    if (error) {
        row.place = error->place;
        row.text = arena_printf(&query->arena, "%s%s", row.value < 0 ? "-" : "", error->name);
        row.meaning = error->message ? arena_printf(&query->arena, "\"%s\"", error->message) : NULL;
        VEC_PUSH_IN(&query->arena, rows, row);
    }
    VEC_EACH (enumeration, &enums) {
        const definition_vec all = enumerators_of(query, *enumeration);
        const struct decoded_value decoded = decode_value(query, &all, row.value);

        VEC_EACH (enumerator, &decoded.enumerators) {
            row.place = enumerator->place;
            row.text = enumerator->symbol->name;
            row.meaning = enumerator_message(query, enumerator->symbol);
            VEC_PUSH_IN(&query->arena, rows, row);
        }
    }
}

explanation_vec name_numbers(struct query *query, const struct message_source *source)
{
    const struct place *place = &source->place;
    explanation_vec rows = {0};

    if (!source->numbers.count)
        return rows;
    const struct statements *statements =
        statements_read(query, place->file, place->line, place->line + CALL_LINES);
    const size_t format = token_at(statements, (struct ir_pos){place->line, place->column});

    VEC_EACH (number, &source->numbers) {
        const struct token_span argument = argument_after(statements, format, number->argument);
        const struct token *subject = subject_of(statements, argument);

        if (subject)
            name_number(
                query, &(struct place){place->file, subject->line, subject->column},
                arena_strndup(&query->arena, subject->text, subject->length),
                (struct explanation){EXPLAINS_VALUE, .value = number->value,
                                     .function = source->function ? source->function->label : NULL,
                                     .argument = span_text(statements, argument)},
                &rows);
    }
    return rows;
}
