/* data/traces/: the ways down from each public function of the libraries, for all providers at
 * once. The page picks one provider's way from them. */
#include <string.h>

#include "query/trace.h"
#include "webui/page.h"

static void write_place_of(struct json_writer *json, const char *key, const struct catalog *catalog,
                           const struct place *place)
{
    const struct site_file *file = place->file ? catalog_file(catalog, place->file->id) : NULL;
    if (!file)
        return;
    jw_array(json, key);
    jw_string(json, NULL, file->key);
    jw_int(json, NULL, place->line);
    jw_end(json);
}

static void write_hop(struct json_writer *json, const struct catalog *catalog,
                      const struct hop *hop)
{
    const struct {
        const char *key, *text;
    } texts[] = {{"edge", hop->edge},
                 {"through", hop->through},
                 {"driver", hop->driver},
                 {"note", hop->note}};
    jw_object(json, NULL);
    jw_int(json, "id", (int64_t)hop->identity);
    jw_int(json, "depth", hop->depth);
    if (hop->function)
        write_symbol_key(json, "key", catalog_symbol(catalog, hop->function->id));
    write_place_of(json, "place", catalog, &hop->place);
    write_place_of(json, "site", catalog, &hop->site);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i].text)
            jw_string(json, texts[i].key, texts[i].text);
    if (hop->kind == HOP_COMMAND || hop->kind == HOP_SYSTEM_CALL)
        jw_bool(json, "crosses", true);

    jw_end(json);
}

/* The name of its data, or NULL if the function leads nowhere. */
static const char *write_trace(struct writer *writer, struct drivers *drivers, const char *function)
{
    struct lookup lookup = {function, symbols_named(writer->query, function)};
    hop_vec hops = query_trace(drivers, &lookup, &(struct trace_request){DOWNWARDS});
    if (hops.count < 2)
        return NULL;
    struct strbuf path = {0};
    strbuf_puts(&path, "traces/");
    put_safe_path(&path, function);
    const char *name = strbuf_finish(&path, &writer->scratch);
    struct json_writer json = data_begin(&writer->buffer, name);
    jw_array(&json, NULL);
    VEC_EACH (hop, &hops)
        write_hop(&json, writer->catalog, hop);
    jw_end(&json);
    data_end(writer->output, &writer->buffer, name);
    return name;
}

static bool is_public_function(const struct writer *writer, const struct drivers *drivers,
                               const struct site_symbol *symbol)
{
    if (symbol->kind != KIND_FUNCTION ||
        is_kernel_tree(drivers, query_tree(writer->query, symbol->tree->id)) ||
        !name_set_has(&writer->conventions->public_functions, symbol->name))
        return false;
    VEC_EACH (definition, &symbol->definitions)
        if ((*definition)->is_resolved && (*definition)->file->page &&
            ends_with((*definition)->file->path, ".h"))
            return true;
    return false;
}

void write_traces(struct writer *writer)
{
    struct drivers *drivers = drivers_load(writer->query, writer->conventions);
    struct strbuf buffer = {0};
    struct json_writer json = data_begin(&buffer, "traces");
    jw_object(&json, NULL);
    jw_array(&json, "functions");
    const char *last = "";
    VEC_EACH (symbol, &writer->catalog->symbols) {
        if (!strcmp(last, (*symbol)->name) || !is_public_function(writer, drivers, *symbol))
            continue;
        last = (*symbol)->name;
        const char *name = write_trace(writer, drivers, last);
        if (name) {
            jw_array(&json, NULL);
            jw_string(&json, NULL, last);
            jw_string(&json, NULL, name);
            jw_end(&json);
        }
    }
    jw_end(&json);
    jw_array(&json, "trees");
    VEC_EACH (tree, &writer->catalog->trees)
        if (!is_kernel_tree(drivers, query_tree(writer->query, tree->id)))
            jw_int(&json, NULL, (int64_t)tree->index);
    jw_end(&json);
    jw_array(&json, "drivers");
    VEC_EACH (driver, &drivers->all) {
        jw_array(&json, NULL);
        jw_string(&json, NULL, driver->provider ? driver->provider : driver->name);
        jw_string(&json, NULL, driver->name ? driver->name : driver->provider);
        jw_end(&json);
    }
    jw_end(&json);
    jw_end(&json);
    data_end(writer->output, &buffer, "traces");
    strbuf_free(&buffer);
    drivers_free(drivers);
    write_script_page(writer, "traces.html", "Traces", "facts card traces");
}
