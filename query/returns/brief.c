/* What `returns` is asked about, and its answer in one line. */
#include <string.h>

#include "query/returns.h"

static void add_function(struct query *query, const struct symbol *function, symbol_vec *functions)
{
    function = function ? implementation_of(query, function) : NULL;
    if (function && !function->tree->excluded && has_body(query, function) &&
        !symbols_include(functions, function))
        VEC_PUSH_IN(&query->arena, functions, function);
}

symbol_vec returning_functions(struct query *query, const struct lookup *lookup)
{
    const symbol_vec all = lookup_of_kind(query, lookup, KIND_FUNCTION);
    const symbol_vec macros = lookup_of_kind(query, lookup, KIND_MACRO);
    symbol_vec functions = {0};

    /* A public name stands for its newest version alone. */
    VEC_EACH (function, &all)
        if (lookup->name && !strcmp((*function)->name, lookup->name))
            add_function(query, *function, &functions);
    if (!functions.count)
        VEC_EACH (function, &all)
            add_function(query, *function, &functions);
    if (!functions.count)
        VEC_EACH (macro, &macros) {
            const call_site_vec sites = calls_to(query, *macro);

            VEC_EACH (site, &sites)
                if (!site->flow.is_plumbing)
                    add_function(query, query_symbol(query, site->flow.callee_id), &functions);
        }
    sort_by_definition(query, &functions);
    return functions;
}

/* Zero first, then by size. */
static int compare_values(const void *left, const void *right)
{
    const struct result_row *a = left, *b = right;
    uint64_t first = a->value < 0 ? -(uint64_t)a->value : (uint64_t)a->value;
    uint64_t second = b->value < 0 ? -(uint64_t)b->value : (uint64_t)b->value;

    return first != second ? COMPARE(first, second) : strcmp(a->text, b->text);
}

const char *results_in_brief(struct query *query, const result_row_vec *rows)
{
    result_row_vec constants = {0};
    struct strbuf text = {0};
    bool has_kind[RESULT_KIND_COUNT] = {0};

    VEC_EACH (row, rows) {
        has_kind[row->kind] = true;
        if (row->kind == RESULT_CONSTANT)
            VEC_PUSH_IN(&query->arena, &constants, *row);
    }
    VEC_SORT(&constants, compare_values);
    VEC_UNIQUE(&constants, compare_values);
    VEC_EACH (row, &constants)
        strbuf_printf(&text, "%s%s", text.length ? ", " : "", row->text);
    if (has_kind[RESULT_COMPUTED])
        strbuf_printf(&text, "%sa computed value", text.length ? ", " : "");
    if (has_kind[RESULT_UNKNOWN])
        strbuf_printf(&text, "%sthe result of code that was not followed", text.length ? ", " : "");
    return text.length ? strbuf_finish(&text, &query->arena) : NULL;
}
