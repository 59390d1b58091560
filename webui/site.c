/* Two rounds of parts, each shared among threads with a connection of their own. The first writes
 * the overviews and reads every file once; the second writes what that gave about each symbol, and
 * asks query/ its questions. */
#include "webui/site.h"

#include <string.h>

#include "base/assets.h"
#include "base/file.h"
#include "base/parallel.h"
#include "webui/answers/answers.h"
#include "webui/changes.h"
#include "webui/page.h"
#include "webui/search/search.h"

typedef void overview_writer(struct writer *writer);

/* The slowest first. */
static overview_writer *const OVERVIEWS[] = {
    write_front_page,   write_message_index, write_locks,     write_matrix_pages,
    write_folder_pages, write_findings_page, write_site_data, hash_stored_rows,
};
static overview_writer *const INDEXES[] = {write_name_index, write_line_index, write_flow_list};

struct site {
    struct catalog catalog;
    struct comparisons comparisons;
    struct writer *writers;
    /* The subjects of the second round. */
    verb_vec verbs;
    site_symbol_vec values;
    site_symbol_vec *record_shards, *symbol_shards;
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

/* Whether the index lies among the next `count` parts; if not, it moves past them. */
static bool is_among(size_t *index, size_t count)
{
    if (*index < count)
        return true;
    *index -= count;
    return false;
}

static size_t parts_in_second_round(const struct site *site)
{
    return COUNT_OF(INDEXES) + site->verbs.count + site->values.count +
           site->catalog.shards.records + site->catalog.shards.symbols;
}

static void write_second_round(void *context, size_t index, unsigned thread)
{
    struct site *site = context;
    struct writer *writer = &site->writers[thread];
    if (is_among(&index, COUNT_OF(INDEXES)))
        INDEXES[index](writer);
    else if (is_among(&index, site->verbs.count))
        write_verb(writer, &site->verbs.items[index]);
    else if (is_among(&index, site->values.count))
        write_flow(writer, site->values.items[index]);
    else if (is_among(&index, site->catalog.shards.records))
        write_record_shard(writer, (uint32_t)index, &site->record_shards[index]);
    else
        write_symbol_shard(writer, (uint32_t)index, &site->symbol_shards[index]);
    end_part(writer);
}

static void deal_out_symbols(struct site *site)
{
    struct catalog *catalog = &site->catalog;
    struct arena *arena = &catalog->arena;
    site->symbol_shards = ARENA_ARRAY(arena, site_symbol_vec, catalog->shards.symbols);
    site->record_shards = ARENA_ARRAY(arena, site_symbol_vec, catalog->shards.records);
    VEC_EACH (symbol, &catalog->symbols) {
        uint32_t hash = browser_hash((*symbol)->label);
        VEC_PUSH_IN(arena, &site->symbol_shards[hash % catalog->shards.symbols], *symbol);
        if (is_laid_out(*symbol))
            VEC_PUSH_IN(arena, &site->record_shards[hash % catalog->shards.records], *symbol);
        if (has_flow(*symbol))
            VEC_PUSH_IN(arena, &site->values, *symbol);
    }
}

/* The scripts that every page needs go into one file, in this order. */
static const char *const COMMON_SCRIPTS[] = {"core.js",   "data.js",   "view.js",  "names.js",
                                             "pasted.js", "search.js", "facts.js", "card.js"};

static void write_assets(struct writer *writer)
{
    static const char folder[] = "webui/";
    const string_vec common = {(const char **)COMMON_SCRIPTS, COUNT_OF(COMMON_SCRIPTS)};
    strbuf_truncate(&writer->buffer, 0);
    VEC_EACH (name, &common)
        strbuf_puts(&writer->buffer,
                    asset_find(arena_printf(&writer->scratch, "%sassets/%s", folder, *name))->text);
    output_put(writer->output, "assets/common.js", writer->buffer.data, writer->buffer.length);
    for (const struct asset *asset = assets; asset->path; asset++)
        if (starts_with(asset->path, folder) && !strings_include(&common, path_base(asset->path)))
            output_put(writer->output, asset->path + strlen(folder), asset->text,
                       (size_t)(asset->end - asset->text));
    output_put(writer->output, ".nojekyll", "", 0); /* or GitHub Pages leaves out names with `_` */
    write_script_page(writer, "symbol.html", "Symbol",
                      "graph filters references answers layout classes symbol");
    write_script_page(writer, "search.html", "Search", "results");
}

static bool write_all_parts(struct site *site, const struct site_request *request,
                            struct error *err)
{
    struct writer *first = &site->writers[0];
    struct catalog *catalog = &site->catalog;
    catalog_load(first->drivers, catalog);
    if (!choose_flows(first, catalog, err) || !choose_comparisons(first, &site->comparisons, err) ||
        !write_changes(first, err))
        return false;
    if (request->report)
        place_findings(catalog, request->report);
    write_assets(first);
    parallel_for(COUNT_OF(OVERVIEWS) + catalog->files.count, request->threads, write_first_round,
                 site);

    catalog_link(catalog);
    hash_symbols(catalog);
    deal_out_symbols(site);
    site->verbs = choose_verbs(first, &catalog->arena);
    struct answer_store *answers = answer_store_open(first);
    for (unsigned i = 0; i < request->threads; i++)
        site->writers[i].answers = answers;
    parallel_for(parts_in_second_round(site), request->threads, write_second_round, site);
    write_verb_list(first, &site->verbs);

    bool is_sound = true;
    for (unsigned i = 0; i < request->threads; i++)
        is_sound &= db_ok(site->writers[i].db, err);
    return answer_store_close(answers, is_sound, err) && is_sound;
}

static bool open_writer(struct writer *writer, const struct conventions *conventions,
                        struct error *err)
{
    writer->db = db_open(writer->request->db_path, err);
    if (!writer->db)
        return false;
    db_map_file(writer->db);
    writer->query = query_open(writer->db);
    writer->drivers = drivers_load(writer->query, conventions);
    return true;
}

static void close_writer(struct writer *writer)
{
    if (!writer->db)
        return;
    drivers_free(writer->drivers);
    query_close(writer->query);
    db_close(writer->db);
    arena_free(&writer->scratch);
    arena_free(&writer->lasting);
    strbuf_free(&writer->buffer);
}

bool site_write(const struct site_request *request, struct site_totals *totals, struct error *err)
{
    struct arena arena = {0};
    struct site site = {.writers = ARENA_ARRAY(&arena, struct writer, request->threads)};
    struct output *output = output_open(request->folder, request->work_folder);
    const struct conventions *conventions = conventions_load(NULL, &arena, err);
    bool ok = conventions != NULL;
    for (unsigned i = 0; ok && i < request->threads; i++) {
        site.writers[i] = (struct writer){&site.catalog, request, &site.comparisons, output};
        ok = open_writer(&site.writers[i], conventions, err);
    }
    ok = ok && write_all_parts(&site, request, err);
    for (unsigned i = 0; i < request->threads; i++)
        close_writer(&site.writers[i]);
    ok &= output_close(output, ok, totals, err);
    catalog_free(&site.catalog);
    arena_free(&arena);
    return ok;
}
