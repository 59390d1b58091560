/* data/traces/VERB.js and data/errors/VERB.js: what `trace` and `returns` say of a public function
 * of the libraries, for each provider. */
#include <string.h>

#include "base/hash.h"
#include "base/languages.h"
#include "query/errnos.h"
#include "query/returns.h"
#include "query/trace.h"
#include "webui/answers/inquiry.h"
#include "webui/page.h"

static const char ALL_PROVIDERS[] = "all";

struct verb_question {
    const char *name;
    const struct driver *driver; /* or NULL */
};

static void write_text_if_any(struct json_writer *json, const char *key, const char *text)
{
    if (text)
        jw_string(json, key, text);
}

static void write_hop(struct inquiry *inquiry, const struct hop *hop)
{
    struct json_writer json = begin_row(inquiry, hop->depth);
    jw_object(&json, NULL);
    write_symbol_in_row(inquiry, &json, "key", hop->function);
    write_place_in_row(inquiry, &json, "place", &hop->place);
    write_place_in_row(inquiry, &json, "site", &hop->site);
    write_text_if_any(&json, "edge", hop->edge);
    write_text_if_any(&json, "through", hop->through);
    write_text_if_any(&json, "driver", hop->driver);
    write_text_if_any(&json, "note", hop->note);
    if (hop->end == END_REPEATED)
        jw_string(&json, "goesOn", hop->continues_below ? "below" : "above");
    if (hop->kind == HOP_COMMAND || hop->kind == HOP_SYSTEM_CALL)
        jw_bool(&json, "crosses", true);
    jw_end(&json);
}

static void ask_trace(struct inquiry *inquiry, const void *context)
{
    const struct verb_question *question = context;
    struct drivers *drivers = inquiry->writer->drivers;
    const struct lookup lookup = {question->name, symbols_named(drivers->query, question->name)};
    const hop_vec hops =
        query_trace(drivers, &lookup, &(struct trace_request){DOWNWARDS, question->driver});
    if (hops.count > 1 || question->driver)
        VEC_EACH (hop, &hops)
            write_hop(inquiry, hop);
}

static void write_result(struct inquiry *inquiry, const struct result_row *row)
{
    const struct error_number *error =
        row->symbolic
            ? errno_named(inquiry->writer->query, row->symbolic + (row->symbolic[0] == '-'))
            : NULL;
    struct json_writer json = begin_row(inquiry, row->depth + 1);
    jw_object(&json, NULL);
    jw_int(&json, "kind", row->kind);
    write_symbol_in_row(inquiry, &json, "key", row->callee ? row->callee : row->function);
    write_place_in_row(inquiry, &json, "place", &row->place);
    write_text_if_any(&json, "text", row->callee ? NULL : row->text);
    write_text_if_any(&json, "error", error ? error->name : NULL);
    write_text_if_any(&json, "condition", row->condition);
    write_text_if_any(&json, "message", row->message);
    write_text_if_any(&json, "through", row->through);
    if (row->within.count)
        jw_strings(&json, "within", &row->within);
    if (row->is_in_errno)
        jw_bool(&json, "isInErrno", true);
    if (row->is_command)
        jw_bool(&json, "crosses", true);
    if (row->is_repeated)
        jw_bool(&json, "isRepeated", true);
    jw_end(&json);
}

/* Each function of the name heads its results with a summary. */
static void ask_results(struct inquiry *inquiry, const void *context)
{
    const struct verb_question *question = context;
    struct drivers *drivers = inquiry->writer->drivers;
    struct query *query = drivers->query;
    const struct lookup lookup = {question->name, symbols_named(query, question->name)};
    const symbol_vec functions = returning_functions(query, &lookup);
    VEC_EACH (function, &functions) {
        if (is_kernel_tree(drivers, (*function)->tree))
            continue;
        const result_row_vec rows =
            query_returns(drivers, *function, &(struct returns_request){question->driver});
        const struct place place = place_of_symbol(query, *function);
        struct json_writer json = begin_row(inquiry, 0);
        jw_object(&json, NULL);
        jw_int(&json, "kind", RESULT_CALL);
        write_symbol_in_row(inquiry, &json, "key", *function);
        write_place_in_row(inquiry, &json, "place", &place);
        const char *brief = results_in_brief(query, &rows);
        jw_string(&json, "brief", brief ? brief : "no number or pointer");
        jw_end(&json);
        VEC_EACH (row, &rows)
            write_result(inquiry, row);
    }
}

/* Whether it has rows. */
static bool add_answer(struct inquiry *inquiry, struct sheet *sheet, asker *ask,
                       const struct verb_question *question)
{
    const char *provider = question->driver ? shown_driver_name(question->driver) : ALL_PROVIDERS;
    const char *title = arena_printf(&inquiry->writer->scratch, "%s %s",
                                     ask == ask_trace ? "trace" : "results", provider);
    const char *rows = inquiry_answer(inquiry, title, question->driver, ask, question);
    sheet_add(sheet, provider, rows);
    return *rows;
}

static const char *data_name(struct arena *arena, const char *folder, const char *verb)
{
    struct strbuf path = {0};
    strbuf_puts(&path, folder);
    put_safe_path(&path, verb);
    return strbuf_finish(&path, arena);
}

void write_verb(struct writer *writer, struct verb *verb)
{
    struct drivers *drivers = writer->drivers;
    struct inquiry inquiry =
        inquiry_begin(writer, "verb", hash_string(0, verb->name), SEES_CALLEES);
    struct trace_cache cache = {0};
    struct sheet traces = {0}, errors = {0};
    struct verb_question question = {verb->name};
    drivers->for_traces = &cache;
    if (add_answer(&inquiry, &traces, ask_trace, &question)) {
        if (!drivers->all.count)
            add_answer(&inquiry, &errors, ask_results, &question);
        VEC_EACH (driver, &drivers->all) {
            question.driver = driver;
            if (add_answer(&inquiry, &traces, ask_trace, &question))
                add_answer(&inquiry, &errors, ask_results, &question);
        }
        verb->data = data_name(&writer->lasting, "", verb->name);
        sheet_write(&traces, writer, data_name(&writer->scratch, "traces/", verb->name));
        sheet_write(&errors, writer, data_name(&writer->scratch, "errors/", verb->name));
    }
    drivers->for_traces = NULL;
    map_free(&cache.steps);
    map_free(&cache.handlers);
    inquiry_end(&inquiry);
}

static bool is_public_function(const struct writer *writer, const struct site_symbol *symbol)
{
    if ((symbol->kind != KIND_FUNCTION && symbol->kind != KIND_MACRO) ||
        is_kernel_tree(writer->drivers, query_tree(writer->query, symbol->tree->id)) ||
        !name_set_has(&writer->drivers->conventions->public_functions, symbol->name))
        return false;
    VEC_EACH (definition, &symbol->definitions)
        if ((*definition)->is_resolved && (*definition)->file->page &&
            is_header_file((*definition)->file->path))
            return true;
    return false;
}

verb_vec choose_verbs(struct writer *writer, struct arena *arena)
{
    verb_vec verbs = {0};
    VEC_EACH (symbol, &writer->catalog->symbols)
        if (is_public_function(writer, *symbol) &&
            (!verbs.count || strcmp(VEC_LAST(&verbs).name, (*symbol)->name) != 0))
            VEC_PUSH_IN(arena, &verbs, (struct verb){(*symbol)->name});
    return verbs;
}

void write_verb_list(struct writer *writer, const verb_vec *verbs)
{
    struct json_writer json = data_begin(&writer->buffer, "verbs");
    jw_object(&json, NULL);
    jw_array(&json, "functions");
    VEC_EACH (verb, verbs) {
        if (!verb->data)
            continue;
        jw_array(&json, NULL);
        jw_string(&json, NULL, verb->name);
        jw_string(&json, NULL, verb->data);
        jw_end(&json);
    }
    jw_end(&json);
    jw_array(&json, "trees");
    VEC_EACH (tree, &writer->catalog->trees)
        if (!is_kernel_tree(writer->drivers, query_tree(writer->query, tree->id)))
            jw_int(&json, NULL, (int64_t)tree->index);
    jw_end(&json);
    jw_end(&json);
    data_end(writer->output, &writer->buffer, "verbs");
    write_script_page(writer, "traces.html", "Traces", "answers verbs traces");
    write_script_page(writer, "errors.html", "Errors", "filters answers verbs errors");
}
