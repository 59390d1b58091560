/* Runs the steps of a comparison, and puts their changes in order. */
#include <string.h>

#include "base/file.h"
#include "base/languages.h"
#include "query/diff/comparison.h"

static const char FAILED_UNITS[] = "SELECT count(*) FROM unit WHERE tree_id = ? AND error_count";

const char *const change_kind_names[CHANGE_KIND_COUNT] = {
    "function", "variable", "signature", "layout",     "enumerator",
    "ops",      "call",     "fact",      "lock-order", "finding"};
const char *const change_way_names[CHANGED + 1] = {"added", "removed", "changed"};

static int compare_texts(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "");
}

static int compare_changes(const void *left, const void *right)
{
    const struct change *a = left, *b = right;
    const int orders[] = {compare_places(&a->place, &b->place),
                          COMPARE(a->kind, b->kind),
                          compare_texts(a->symbol, b->symbol),
                          COMPARE(a->way, b->way),
                          COMPARE(a->fact, b->fact),
                          compare_texts(a->key, b->key),
                          compare_texts(a->after, b->after),
                          compare_texts(a->before, b->before)};

    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i])
            return orders[i];
    return 0;
}

static bool is_wanted(const struct diff *diff, const struct change *change)
{
    bool is_inside = !diff->areas->count;

    VEC_EACH (area, diff->areas)
        is_inside |= !*area->path || path_below(area->path, change->place.file->path);
    return is_inside && diff->kinds >> change->kind & 1;
}

static void settle_changes(struct diff *diff)
{
    size_t kept = 0;

    VEC_EACH (change, &diff->changes)
        if (is_wanted(diff, change))
            diff->changes.items[kept++] = *change;
    diff->changes.count = kept;
    VEC_SORT(&diff->changes, compare_changes);
}

static const char *function_path(const struct change *change, struct arena *arena)
{
    return arena_printf(arena, "%s %s", change->function, change->place.file->path);
}

/* Most of a kernel's headers are read by the way, and a change in them is the least news. */
static void mark_places(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    struct strmap folders = {0}, edited = {0};

    STRMAP_EACH (entry, &comparison->new.files)
        if (is_source_file(entry->key))
            strmap_add(&folders, path_folder(&diff->arena, entry->key));
    VEC_EACH (change, &diff->changes)
        if (change->kind == CHANGE_FUNCTION && change->is_edited)
            strmap_add(&edited, function_path(change, &diff->arena));
    VEC_EACH (change, &diff->changes) {
        const char *path = change->place.file->path;

        change->is_in_edit =
            change->function && strmap_find(&edited, function_path(change, &diff->arena));
        change->is_near_sources = is_source_file(path) ||
                                  strmap_find(&folders, path_folder(&diff->arena, path)) ||
                                  globs_match(&diff->conventions->own_headers, path);
        change->is_abi = globs_match(&diff->conventions->abi_paths, path);
    }
    strmap_free(&folders);
    strmap_free(&edited);
}

static void remark_on_side(struct diff *diff, const struct side *side, const struct side *other,
                           const char *which)
{
    int64_t failed = db_scalar(side->query->db, FAILED_UNITS, "l", side->tree->id);
    const char *first = NULL;
    size_t alone = 0;

    STRMAP_EACH (entry, &side->files) {
        const struct side_file *file = entry->value;

        if (file->differs || !is_source_file(entry->key) || strmap_find(&other->files, entry->key))
            continue;
        alone++;
        first = !first || strcmp(entry->key, first) < 0 ? entry->key : first;
    }
    if (alone)
        VEC_PUSH_IN(&diff->arena, &diff->remarks,
                    arena_printf(&diff->arena,
                                 "source files that are indexed only in the %s version, and not "
                                 "compared: %zu, first %s",
                                 which, alone, first));
    if (failed)
        VEC_PUSH_IN(&diff->arena, &diff->remarks,
                    arena_printf(&diff->arena,
                                 "files with parse errors in the %s version, whose calls and facts "
                                 "are incomplete: %lld",
                                 which, (long long)failed));
}

static bool wants(const struct diff *diff, enum change_kind kind)
{
    return diff->kinds >> kind & 1;
}

static bool run_steps(struct comparison *comparison, struct error *err)
{
    struct diff *diff = comparison->diff;

    mark_differing_files(&comparison->old, &comparison->new);
    mark_differing_files(&comparison->new, &comparison->old);
    remark_on_side(diff, &comparison->old, &comparison->new, "old");
    remark_on_side(diff, &comparison->new, &comparison->old, "new");
    comparison->olds = load_declared(&comparison->old);
    comparison->news = load_declared(&comparison->new);
    pair_declared(&comparison->old, &comparison->olds, &comparison->new, &comparison->news);

    diff_functions(comparison);
    diff_types(comparison);
    diff_ops(comparison);
    if (wants(diff, CHANGE_CALL) || wants(diff, CHANGE_FACT) || wants(diff, CHANGE_FINDING))
        diff_calls(comparison);
    diff_lock_orders(comparison);
    if (wants(diff, CHANGE_FUNCTION))
        diff_add_reaches(comparison);
    return !diff->lint || !wants(diff, CHANGE_FINDING) || diff_findings(comparison, err);
}

bool query_diff(struct diff *diff, struct error *err)
{
    struct comparison comparison = {.diff = diff, .arena = &diff->arena};

    side_open(&comparison.old, &diff->old, diff->conventions, &diff->arena);
    side_open(&comparison.new, &diff->new, diff->conventions, &diff->arena);
    bool ok = run_steps(&comparison, err);

    settle_changes(diff);
    mark_places(&comparison);
    side_close(&comparison.old);
    side_close(&comparison.new);
    map_free(&comparison.changed);
    strmap_free(&comparison.renamed);
    return ok && db_ok(diff->old.query->db, err) && db_ok(diff->new.query->db, err);
}

void diff_free(struct diff *diff)
{
    arena_free(&diff->arena);
}
