/* data/site.js: what the numbers and keys in all other data stand for. */
#include <string.h>

#include "db/accesses.h"
#include "query/flow.h"
#include "query/returns.h"
#include "webui/writer.h"

static void write_names(struct json_writer *json, const char *key, const char *const *names,
                        size_t count)
{
    jw_array(json, key);
    for (size_t i = 0; i < count; i++)
        jw_string(json, NULL, names[i]);
    jw_end(json);
}

/* [tree, path, lines before it, lines, driver], and its page unless that is the path: null if it
 * has none. */
static void write_file_entry(struct json_writer *json, const struct site_file *file)
{
    jw_array(json, file->key);
    jw_int(json, NULL, (int64_t)file->tree->index);
    jw_string(json, NULL, file->path);
    jw_int(json, NULL, file->lines_before);
    jw_int(json, NULL, file->page ? file->lines : 0);
    jw_int(json, NULL, file->driver);
    if (!file->page || strchr(file->page + strlen(file->tree->folder), '~'))
        jw_string(json, NULL, file->page);
    jw_end(json);
}

static void write_shard_counts(struct json_writer *json, const struct shard_counts *shards)
{
    jw_object(json, "shards");
    jw_int(json, "symbols", shards->symbols);
    jw_int(json, "records", shards->records);
    jw_int(json, "locks", shards->locks);
    jw_int(json, "messages", shards->messages);
    jw_int(json, "lines", shards->lines);
    jw_end(json);
}

/* Each has the names that driver_named() takes, the one that the site shows first. */
static void write_drivers(struct json_writer *json, const struct drivers *drivers)
{
    jw_array(json, "drivers");
    VEC_EACH (driver, &drivers->all)
        write_names(json, NULL,
                    (const char *[]){shown_driver_name(driver),
                                     driver->name ? driver->name : driver->provider, driver->id},
                    3);
    jw_end(json);
}

void write_site_data(struct writer *writer)
{
    const struct catalog *catalog = writer->catalog;
    struct json_writer json = data_begin(&writer->buffer, "site");
    jw_object(&json, NULL);
    write_shard_counts(&json, &catalog->shards);
    jw_int(&json, "linesInCallData", LINES_IN_CALL_DATA);
    write_names(&json, "kinds", symbol_kind_names, KIND_COUNT);
    write_names(&json, "roles", ref_role_names, ROLE_COUNT);
    write_names(&json, "edges", edge_kind_names, EDGE_KIND_COUNT);
    write_names(&json, "factTypes", fact_type_names, FACT_TYPE_COUNT);
    write_names(&json, "accessRoles", access_role_names, ACCESS_ROLE_COUNT);
    write_names(&json, "valueSteps", value_step_names, VALUE_STEP_KIND_COUNT);
    write_names(&json, "resultKinds", result_kind_names, RESULT_KIND_COUNT);
    write_drivers(&json, writer->drivers);
    jw_array(&json, "trees");
    VEC_EACH (tree, &catalog->trees)
        write_names(&json, NULL, (const char *[]){tree->name, tree->folder}, 2);
    jw_end(&json);
    jw_object(&json, "files");
    VEC_EACH (file, &catalog->files)
        write_file_entry(&json, file);
    jw_end(&json);
    jw_end(&json);
    data_end(writer->output, &writer->buffer, "site");
}
