/* Two rounds of parts, each shared among threads with a connection of their own. The first writes
 * the overviews and reads every file once; the second writes what that gave about each symbol. */
#include "webui/site.h"

#include <string.h>

#include "base/assets.h"
#include "base/parallel.h"
#include "db/bodies.h"
#include "webui/page.h"

enum {
    SYMBOLS_IN_SHARD = 128 /* at most, on average */
};

typedef void overview_writer(struct writer *writer);

/* The slowest first. */
static overview_writer *const OVERVIEWS[] = {
    write_traces,       write_locks,      write_matrix_pages,
    write_folder_pages, write_front_page, write_findings_page,
};

struct site {
    struct catalog catalog;
    struct writer *writers;
    site_symbol_vec *shards;
    uint32_t shard_count;
};

static void end_part(struct writer *writer)
{
    arena_reset(&writer->scratch);
    arena_reset(&writer->query->arena);
}

static void write_first_round(void *context, size_t index, unsigned thread)
{
    struct site *site = context;
    struct writer *writer = &site->writers[thread];
    if (index < COUNT_OF(OVERVIEWS))
        OVERVIEWS[index](writer);
    else
        write_file(writer, &site->catalog.files.items[index - COUNT_OF(OVERVIEWS)]);
    end_part(writer);
}

static void write_second_round(void *context, size_t index, unsigned thread)
{
    struct site *site = context;
    struct writer *writer = &site->writers[thread];
    if (index == 0)
        write_search_data(writer);
    else
        write_symbol_shard(writer, (uint32_t)index - 1, &site->shards[index - 1]);
    end_part(writer);
}

static void fill_shards(struct site *site)
{
    struct catalog *catalog = &site->catalog;
    for (site->shard_count = 1;
         (size_t)site->shard_count * SYMBOLS_IN_SHARD < catalog->symbols.count;)
        site->shard_count *= 2;
    site->shards = ARENA_ARRAY(&catalog->arena, site_symbol_vec, site->shard_count);
    VEC_EACH (symbol, &catalog->symbols) {
        site_symbol_vec *shard = &site->shards[shard_of((*symbol)->label, site->shard_count)];
        VEC_PUSH_IN(&catalog->arena, shard, *symbol);
    }
}

static void place_findings(struct catalog *catalog, const struct lint_report *report)
{
    VEC_EACH (finding, &report->findings) {
        struct site_file *file = catalog_file(catalog, finding->place.file_id);
        if (file)
            VEC_PUSH_IN(&catalog->arena, &file->findings, finding);
    }
}

static void write_names(struct json_writer *json, const char *key, const char *const *names,
                        size_t count)
{
    jw_array(json, key);
    for (size_t i = 0; i < count; i++)
        jw_string(json, NULL, names[i]);
    jw_end(json);
}

/* [tree, path], and its page unless that is the path: null if it has none. */
static void write_file_entry(struct json_writer *json, const struct site_file *file)
{
    jw_array(json, file->key);
    jw_int(json, NULL, (int64_t)file->tree->index);
    jw_string(json, NULL, file->path);
    if (!file->page || strchr(file->page + strlen(file->tree->folder), '~'))
        jw_string(json, NULL, file->page);
    jw_end(json);
}

/* What the numbers and keys in all other data stand for. */
static void write_site_data(const struct site *site, struct writer *writer)
{
    struct json_writer json = data_begin(&writer->buffer, "site");
    jw_object(&json, NULL);
    jw_int(&json, "symbolShards", site->shard_count);
    jw_int(&json, "lockShards", LOCK_SHARDS);
    jw_int(&json, "linesInCallData", LINES_IN_CALL_DATA);
    write_names(&json, "kinds", symbol_kind_names, KIND_COUNT);
    write_names(&json, "roles", ref_role_names, ROLE_COUNT);
    write_names(&json, "edges", edge_kind_names, EDGE_KIND_COUNT);
    write_names(&json, "factTypes", fact_type_names, FACT_TYPE_COUNT);
    jw_array(&json, "trees");
    VEC_EACH (tree, &site->catalog.trees)
        write_names(&json, NULL, (const char *[]){tree->name, tree->folder}, 2);
    jw_end(&json);
    jw_object(&json, "files");
    VEC_EACH (file, &site->catalog.files)
        write_file_entry(&json, file);
    jw_end(&json);
    jw_end(&json);
    data_end(writer->output, &writer->buffer, "site");
}

static void write_assets(struct writer *writer)
{
    static const char folder[] = "webui/";
    for (const struct asset *asset = assets; asset->path; asset++)
        if (starts_with(asset->path, folder))
            output_put(writer->output, asset->path + strlen(folder), asset->text,
                       (size_t)(asset->end - asset->text));
    output_put(writer->output, ".nojekyll", "", 0); /* or GitHub Pages leaves out names with `_` */
    write_script_page(writer, "symbol.html", "Symbol", "facts card graph references symbol");
}

static void write_all_parts(struct site *site, const struct site_request *request)
{
    struct writer *first = &site->writers[0];
    catalog_load(first->db, &site->catalog);
    if (request->report)
        place_findings(&site->catalog, request->report);
    fill_shards(site);
    write_assets(first);
    write_site_data(site, first);
    parallel_for(COUNT_OF(OVERVIEWS) + site->catalog.files.count, request->threads,
                 write_first_round, site);
    catalog_link(&site->catalog);
    parallel_for(1 + site->shard_count, request->threads, write_second_round, site);
}

/* False if its connection failed at any time. */
static bool close_writer(struct writer *writer, struct error *err)
{
    if (!writer->db)
        return true;
    bool ok = db_ok(writer->db, err);
    ir_reader_close(writer->ir);
    query_close(writer->query);
    db_close(writer->db);
    arena_free(&writer->scratch);
    arena_free(&writer->lasting);
    strbuf_free(&writer->buffer);
    return ok;
}

bool site_write(const struct site_request *request, struct site_totals *totals, struct error *err)
{
    struct arena arena = {0};
    struct site site = {.writers = ARENA_ARRAY(&arena, struct writer, request->threads)};
    struct output *output = output_open(request->folder);
    const struct conventions *conventions = conventions_load(NULL, &arena, err);
    bool ok = conventions != NULL;
    for (unsigned i = 0; ok && i < request->threads; i++) {
        struct db *db = db_open(request->db_path, err);
        ok = db != NULL;
        if (!ok)
            break;
        db_map_file(db);
        site.writers[i] =
            (struct writer){&site.catalog,  request->report,         conventions, output, db,
                            query_open(db), ir_reader_open(db, NULL)};
    }
    if (ok)
        write_all_parts(&site, request);
    for (unsigned i = 0; i < request->threads; i++)
        ok &= close_writer(&site.writers[i], err);
    ok &= output_close(output, ok, totals, err);
    catalog_free(&site.catalog);
    arena_free(&arena);
    return ok;
}
