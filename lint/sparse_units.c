/* Sparse sees annotations that the compiler does not, so a result is keyed by the text of every
 * file that the unit includes, and not by what was indexed. Each unit has one cache file, whose
 * first line is that key; the cache therefore does not grow. */
#include "lint/sparse_units.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "base/process.h"
#include "base/source.h"
#include "base/temporary_folder.h"
#include "db/files.h"
#include "db/units.h"

enum {
    SECONDS_FOR_A_UNIT = 300
};

static const char *const OWN_FLAGS[] = {"-fmax-warnings=unlimited", "-ftabstop=1", "-Wbitwise",
                                        "-Wno-return-void", "-Wno-unknown-attribute"};
/* Of the compiler's flags, those that Sparse understands. */
static const char *const KEPT_FLAGS[] = {
    "-D", "-U", "-I", "-O", "-nostdinc", "-m32", "-m64", "-fshort-wchar", "-funsigned-char"};
/* Sparse wants their value as a word of its own. */
static const char *const SPLIT_FLAGS[] = {"-include", "-imacros", "-isystem", "-idirafter"};

struct source {
    uint64_t hash;
    bool is_selected;
    bool needs_copy, is_copied; /* Sparse reads no byte-order mark, and counts lines by LF */
    inclusion_row_vec inclusions;
    size_t last_visit;
};

struct planner {
    const struct lint_request *request;
    struct lint_report *report;
    const char *program, *cache_folder;
    uint64_t version;
    struct map sources;
    VEC(int64_t) pending, visited;
    const char *copies; /* a temporary folder, once one is needed */
    struct error *err;
    size_t visit;
};

static struct source *source_of(struct planner *planner, int64_t file_id)
{
    struct lint_report *report = planner->report;
    struct source *source = map_get(&planner->sources, (uint64_t)file_id);
    struct strbuf text = {0};
    struct error ignored;

    if (source)
        return source;
    source = ARENA_NEW(&report->arena, struct source);
    if (file_read(report_file(report, file_id)->location, SOURCE_SIZE_LIMIT, &text, &ignored))
        source->hash = hash_bytes((uint64_t)file_id, text.data, text.length);
    source->needs_copy = !report_file(report, file_id)->is_system && source_normalise(&text);
    strbuf_free(&text);
    source->is_selected = planner->request->is_selected(planner->request->context, file_id);
    source->inclusions = db_inclusions(report->db, file_id, &report->arena);
    map_put(&planner->sources, (uint64_t)file_id, source);
    return source;
}

/* Hashes the pending files and all that they include. False if none of them is selected. */
static bool hash_sources(struct planner *planner, struct sparse_unit *unit)
{
    bool is_selected = false;

    planner->visited.count = 0;
    for (planner->visit++; planner->pending.count;) {
        int64_t file_id = planner->pending.items[--planner->pending.count];
        struct source *source = source_of(planner, file_id);

        if (source->last_visit == planner->visit)
            continue;
        source->last_visit = planner->visit;
        VEC_PUSH(&planner->visited, file_id);
        unit->key += source->hash;
        is_selected |= source->is_selected;
        VEC_EACH (inclusion, &source->inclusions)
            VEC_PUSH(&planner->pending, inclusion->included_id);
    }
    return is_selected;
}

static void add_flag(struct planner *planner, struct sparse_unit *unit, const char *flag)
{
    struct arena *arena = &planner->report->arena;

    unit->is_kernel |= strcmp(flag, "-D__KERNEL__") == 0;
    for (size_t i = 0; i < COUNT_OF(KEPT_FLAGS); i++)
        if (starts_with(flag, KEPT_FLAGS[i]))
            VEC_PUSH_IN(arena, &unit->argv, arena_strdup(arena, flag));
    if (starts_with(flag, "-iquote"))
        VEC_PUSH_IN(arena, &unit->argv, arena_printf(arena, "-I%s", flag + strlen("-iquote")));
    for (size_t i = 0; i < COUNT_OF(SPLIT_FLAGS); i++) {
        if (!starts_with(flag, SPLIT_FLAGS[i]))
            continue;
        const char *path = arena_strdup(arena, flag + strlen(SPLIT_FLAGS[i]));
        const char *real = path_real(arena, path);
        int64_t file_id = real ? report_file_at(planner->report, real) : 0;

        VEC_PUSH_IN(arena, &unit->argv, SPLIT_FLAGS[i]);
        VEC_PUSH_IN(arena, &unit->argv, path);
        if (file_id)
            VEC_PUSH(&planner->pending, file_id);
    }
}

/* False if the unit cannot give a finding that is wanted. */
static bool plan_unit(struct planner *planner, struct sparse_unit *unit, const char *flags_json)
{
    struct arena *arena = &planner->report->arena;
    json_t *flags = json_loads(flags_json, 0, NULL), *flag;
    size_t index;

    VEC_PUSH_IN(arena, &unit->argv, planner->program);
    for (size_t i = 0; i < COUNT_OF(OWN_FLAGS); i++)
        VEC_PUSH_IN(arena, &unit->argv, OWN_FLAGS[i]);
    json_array_foreach (flags, index, flag)
        if (json_is_string(flag))
            add_flag(planner, unit, json_string_value(flag));
    json_decref(flags);
    VEC_PUSH_IN(arena, &unit->argv, report_file(planner->report, unit->file_id)->location);

    unit->key = hash_string(planner->version, SPARSE_SECOND_RUN);
    VEC_EACH (word, &unit->argv)
        unit->key = hash_string(unit->key, *word);
    unit->cache_path = arena_printf(arena, "%s/%016" PRIx64, planner->cache_folder, unit->id);
    VEC_PUSH(&planner->pending, unit->file_id);
    return hash_sources(planner, unit);
}

static bool copy_source(struct planner *planner, int64_t file_id)
{
    struct arena *arena = &planner->report->arena;
    const struct lint_file *file = report_file(planner->report, file_id);
    struct source *source = source_of(planner, file_id);
    struct strbuf text = {0};

    if (source->is_copied || file->is_system || !source->hash)
        return true;
    const char *copy = arena_printf(arena, "%s%s", planner->copies, file->location);

    source->is_copied = source_read(file->location, &text, NULL, planner->err) &&
                        make_folders(path_folder(arena, copy), planner->err) &&
                        file_write(copy, text.data, text.length, planner->err);
    strbuf_free(&text);
    return source->is_copied;
}

/* Each folder of headers is searched among the copies first. */
static void redirect_to_copies(struct sparse_unit *unit, struct arena *arena)
{
    string_vec argv = {0};
    const char *folder = path_folder(arena, VEC_LAST(&unit->argv));

    VEC_EACH (word, &unit->argv) {
        const char *path = word == unit->argv.items ? "" : *word + 2 * starts_with(*word, "-I");
        const char *copy = arena_printf(arena, "%s%s", unit->copies, path);

        if (*path == '/' && path != *word)
            VEC_PUSH_IN(arena, &argv, arena_printf(arena, "-I%s", copy));
        VEC_PUSH_IN(arena, &argv, *path == '/' && is_file(copy) ? copy : *word);
    }
    /* For a header that only Sparse includes. */
    VEC_PUSH_IN(arena, &argv, arena_printf(arena, "-I%s", folder));
    unit->argv = argv;
}

/* A header is found beside its includer, so all of the unit's files are copied if one must be. */
static bool provide_copies(struct planner *planner, struct sparse_unit *unit)
{
    struct arena *arena = &planner->report->arena;
    bool is_needed = false;

    VEC_EACH (file_id, &planner->visited)
        is_needed |= source_of(planner, *file_id)->needs_copy;
    if (!is_needed)
        return true;
    if (!planner->copies) {
        const char *folder = make_temporary_folder(arena, planner->err);

        if (!folder)
            return false;
        planner->copies = path_real(arena, folder);
    }
    VEC_EACH (file_id, &planner->visited)
        if (!copy_source(planner, *file_id))
            return false;
    unit->copies = planner->copies;
    redirect_to_copies(unit, arena);
    return true;
}

/* Appends the diagnostics, under the names of the original files, and returns the exit status. */
static int run_sparse(struct sparse_unit *unit, bool is_second_run)
{
    string_vec argv = {0};
    struct process_result result = {0};
    struct error ignored;

    VEC_EACH (word, &unit->argv)
        VEC_PUSH(&argv, *word);
    if (is_second_run) {
        VEC_PUSH(&argv, "-Wsparse-error");
        VEC_PUSH(&argv, "-fmax-errors=unlimited");
    }
    VEC_PUSH(&argv, NULL);
    struct process_request request = {.argv = argv.items,
                                      .folder = is_folder(unit->directory) ? unit->directory : NULL,
                                      .timeout_seconds = SECONDS_FOR_A_UNIT};
    int status = process_run(&request, &result, &ignored) && !result.timed_out ? result.status : -1;
    const char *text = strbuf_text(&result.err);

    for (const char *at; unit->copies && (at = strstr(text, unit->copies));
         text = at + strlen(unit->copies))
        strbuf_add(&unit->output, text, (size_t)(at - text));
    strbuf_puts(&unit->output, text);
    process_result_free(&result);
    VEC_FREE(&argv);
    return status;
}

static void check_unit(void *context, size_t index, unsigned thread)
{
    struct sparse_unit *unit = &((sparse_unit_vec *)context)->items[index];
    struct error ignored;
    char key_line[32];

    (void)thread;
    snprintf(key_line, sizeof key_line, "%016" PRIx64 "\n", unit->key);
    if (file_read(unit->cache_path, SOURCE_SIZE_LIMIT, &unit->output, &ignored) &&
        starts_with(strbuf_text(&unit->output), key_line))
        return;
    strbuf_truncate(&unit->output, 0);
    strbuf_puts(&unit->output, key_line);
    unit->status = run_sparse(unit, false);
    if (unit->status == 0 && strstr(unit->output.data, ": error: ")) {
        strbuf_puts(&unit->output, SPARSE_SECOND_RUN);
        int status = run_sparse(unit, true);

        unit->status = status == 1 ? 0 : status;
    }
    /* A cache that cannot be written only costs time. */
    if (unit->status == 0)
        file_write(unit->cache_path, unit->output.data, unit->output.length, &ignored);
}

static bool find_sparse(struct planner *planner, struct error *err)
{
    const char *named = getenv("SPARSE");
    const char *const argv[] = {named && *named ? named : "sparse", "--version", NULL};
    struct process_request request = {.argv = argv, .timeout_seconds = SECONDS_FOR_A_UNIT};
    struct process_result result = {0};
    bool works = process_run(&request, &result, err) && result.status == 0;

    planner->program = argv[0];
    planner->version = hash_string(0, strbuf_text(&result.out));
    process_result_free(&result);
    return works || error_set(err,
                              "Sparse is not installed: cannot run '%s'; install the package "
                              "'sparse', or name the program in $SPARSE",
                              argv[0]);
}

bool sparse_units_check(const struct lint_request *request, struct lint_report *report,
                        sparse_unit_vec *units, struct error *err)
{
    struct arena *arena = &report->arena;
    struct planner planner = {.request = request, .report = report, .err = err};
    bool ok = true;
    struct error ignored;

    if (!find_sparse(&planner, err))
        return false;
    planner.cache_folder = path_join(arena, db_work_folder(arena, db_path(report->db)), "sparse");
    make_folders(planner.cache_folder, &ignored);
    unit_row_vec stored = db_units(report->db, arena);
    VEC_EACH (row, &stored) {
        struct sparse_unit unit = {
            .id = row->id, .file_id = row->file_id, .directory = row->directory};

        if (ok && plan_unit(&planner, &unit, row->flags) && (ok = provide_copies(&planner, &unit)))
            VEC_PUSH(units, unit);
    }
    if (ok)
        parallel_for(units->count, request->threads ? request->threads : core_count(), check_unit,
                     units);
    map_free(&planner.sources);
    VEC_FREE(&planner.pending);
    VEC_FREE(&planner.visited);
    if (planner.copies)
        remove_tree(planner.copies, &ignored);
    return ok;
}

void sparse_units_free(sparse_unit_vec *units)
{
    VEC_EACH (unit, units)
        strbuf_free(&unit->output);
    VEC_FREE(units);
}
