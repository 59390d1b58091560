/* Inlay hints: the names of constants that the code does not name, and the locks held at calls. */
#include <string.h>

#include "lsp/call_page.h"
#include "lsp/methods.h"
#include "query/arguments.h"
#include "query/values.h"

enum {
    LONGEST_NAMES = 60,
    LOCKS_SHOWN = 3,
};

struct hint {
    struct point point;
    const char *label;
};

struct hints {
    struct view *view;
    struct query *query;
    const struct file_names *names;
    uint32_t first, last; /* indexed lines */
    VEC(struct hint) found;
};

/* Only on lines that are as they were indexed: what has changed may have changed the answer. */
static void add_hint(struct hints *hints, uint32_t line, size_t offset, const char *label)
{
    size_t length;
    struct point point;

    file_text_line(hints->names->text, line, &length);
    /* The end of a line is no name, so it has a place only if the line is the same. */
    if (!view_point(hints->view, &(struct place){hints->names->file, line, length + 1}, &point))
        return;
    point.offset = offset < length ? offset : length;
    VEC_PUSH(&hints->found, (struct hint){point, label});
}

static void name_value(struct hints *hints, const struct token *last, const char *names,
                       bool is_assumed)
{
    if (strlen(names) <= LONGEST_NAMES)
        add_hint(hints, last->line, last->column - 1 + last->length,
                 arena_printf(&hints->query->arena, "= %s%s", names, is_assumed ? "*" : ""));
}

static bool spells_out(const char *text, const char *names)
{
    struct lexer lexer = lexer_of(names, strlen(names));

    for (struct token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;)
        if (token.kind == TOKEN_NAME && memmem(text, strlen(text), token.text, token.length))
            return true;
    return false;
}

static void name_arguments(struct hints *hints, const struct call_site *site,
                           const flow_fact_vec *facts)
{
    argument_vec arguments = {0};

    VEC_EACH (fact, facts) {
        if (fact->type != FACT_PARAM_VALUE || !fact->symbolic || strpbrk(fact->key, "-.[*") ||
            strstr(fact->value, "ptr_max") || strcmp(fact->symbolic, "false,true") == 0)
            continue;
        if (!arguments.count)
            arguments = arguments_of(hints->query, hints->names, site);
        const struct argument *argument =
            (size_t)fact->param < arguments.count ? &arguments.items[fact->param] : NULL;
        if (argument && argument->text && !argument->is_from_macro &&
            !spells_out(argument->text, fact->symbolic))
            name_value(hints, &argument->last, fact->symbolic, fact->assumes_indexed_callers);
    }
}

static bool holds(const flow_fact_vec *facts, const char *lock)
{
    VEC_EACH (fact, facts)
        if (fact->type == FACT_LOCK2 && strcmp(fact->key, lock) == 0)
            return true;
    return false;
}

static void keep_common_locks(flow_fact_vec *held, const flow_fact_vec *facts)
{
    size_t kept = 0;

    VEC_EACH (fact, held)
        if (fact->type == FACT_LOCK2 && holds(facts, fact->key))
            held->items[kept++] = *fact;
    held->count = kept;
}

static void show_locks(struct hints *hints, uint32_t line, const flow_fact_vec *held)
{
    struct strbuf label = {0};

    for (size_t i = 0; i < held->count && i < LOCKS_SHOWN; i++)
        strbuf_printf(&label, "%s %s%s", i ? "," : "holds", lock_as_written(&held->items[i]),
                      held->items[i].assumes_indexed_callers ? "*" : "");
    if (held->count > LOCKS_SHOWN)
        strbuf_printf(&label, " and %zu more", held->count - LOCKS_SHOWN);
    if (held->count)
        add_hint(hints, line, SIZE_MAX, strbuf_finish(&label, &hints->query->arena));
}

/* A line shows the locks that are held at all of its calls. */
static void hint_calls(struct hints *hints, const struct symbol *function)
{
    flow_fact_vec held = {0};
    uint32_t line = 0;

    VEC_EACH (site, view_calls_in(hints->view, function)) {
        if (site->place.file != hints->names->file || site->place.line > hints->last)
            continue;
        flow_fact_vec facts =
            flow_facts(hints->query->db, &site->flow, false, &hints->query->arena);
        name_arguments(hints, site, &facts);
        if (site->place.line != line) {
            show_locks(hints, line, &held);
            line = site->place.line;
            held = facts;
        }
        keep_common_locks(&held, &facts);
    }
    show_locks(hints, line, &held);
}

static const char *names_of_number(struct query *query, const struct symbol *holder, int64_t number)
{
    symbol_vec enums = enums_behind(query, holder);
    struct strbuf names = {0};

    if (enums.count != 1)
        return NULL;
    definition_vec enumerators = enumerators_of(query, enums.items[0]);
    struct decoded_value value = decode_value(query, &enumerators, number);
    if (!value.enumerators.count || value.unnamed_bits)
        return NULL;
    VEC_EACH (enumerator, &value.enumerators)
        if (value.is_mask || !names.length)
            strbuf_printf(&names, "%s%s", names.length ? "|" : "", enumerator->symbol->name);
    return strbuf_finish(&names, &query->arena);
}

/* `attr.qp_state = 3` and `wc->status == 12`, where the member or variable is of an enum. */
static void hint_number(struct hints *hints, const struct written_name *name)
{
    struct lexer lexer = lexer_from(hints->names->text, name->line, name->column);
    struct token tokens[4];

    for (size_t i = 0; i < COUNT_OF(tokens); i++)
        tokens[i] = lexer_next_code(&lexer);
    const struct token *sign = &tokens[1], *number = &tokens[2], *after = &tokens[3];
    if (number->kind != TOKEN_NUMBER ||
        !(token_is(sign, "=") || token_is(sign, "==") || token_is(sign, "!=")) ||
        !((after->length == 1 && strchr(";,)}?", *after->text)) || token_is(after, "&&") ||
          token_is(after, "||")))
        return;
    const struct symbol *holder = query_symbol(hints->query, name->symbol_id);
    if (!holder || (holder->kind != KIND_MEMBER && holder->kind != KIND_VARIABLE))
        return;
    const char *names = names_of_number(hints->query, holder, strtoll(number->text, NULL, 0));
    if (names)
        name_value(hints, number, names, false);
}

static int compare_hints(const void *left, const void *right)
{
    const struct hint *a = left, *b = right;

    if (a->point.line != b->point.line)
        return COMPARE(a->point.line, b->point.line);
    return a->point.offset != b->point.offset ? COMPARE(a->point.offset, b->point.offset)
                                              : strcmp(a->label, b->label);
}

static void find_hints(struct hints *hints)
{
    VEC_EACH (definition, &hints->names->definitions)
        if (definition->kind == KIND_FUNCTION && definition->first_line <= hints->last &&
            definition->last_line >= hints->first)
            hint_calls(hints, definition->symbol);
    VEC_EACH (name, &hints->names->written)
        if (hints->first <= name->line && name->line <= hints->last)
            hint_number(hints, name);
    VEC_SORT(&hints->found, compare_hints);
    VEC_UNIQUE(&hints->found, compare_hints);
}

void answer_hints(struct question *question)
{
    struct view *view = question->view;
    struct source *source = question->source;
    const struct range *range = &question->range;
    struct json_writer *json = question->json;
    struct hints hints = {view, question->query};

    if (source->file) {
        hints.names = view_names(view, source->file);
        hints.first = view_indexed_line(view, source, range->start.line);
        hints.last = view_indexed_line(view, source, range->end.line);
        find_hints(&hints);
    }
    jw_array(json, NULL);
    VEC_EACH (hint, &hints.found) {
        if (hint->point.line < range->start.line || hint->point.line > range->end.line)
            continue;
        jw_object(json, NULL);
        write_position(json, "position", view_position(view, source, hint->point));
        jw_string(json, "label", hint->label);
        jw_bool(json, "paddingLeft", true);
        jw_end(json);
    }
    jw_end(json);
    VEC_FREE(&hints.found);
}
