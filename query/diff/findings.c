/* Findings that came or went. Both versions are linted in the files that a change can bear on. */
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "query/call_graph.h"
#include "query/diff/comparison.h"

struct selection {
    struct query *query;
    const struct comparison *comparison;
    const struct strmap *paths;
};

struct found {
    const struct lint_finding *finding;
    struct place place;
    const char *function; /* by its present name */
    uint64_t line;        /* a hash of its tokens */
    bool is_paired;
};

typedef VEC(struct found) found_vec;

/* From the strictest to the most lenient. */
enum likeness {
    SAME_MESSAGE_AND_LINE,
    SAME_MESSAGE,
    SAME_LINE,
    LIKENESS_COUNT
};

/* At any depth, since a function's summary goes into those of all its callers. */
static void add_callers(struct side *side, const struct map *changed, struct strmap *paths)
{
    VEC(const struct symbol *) queue = {0};
    struct map seen = {0};

    MAP_EACH (entry, changed) {
        map_add(&seen, entry->key);
        VEC_PUSH(&queue, query_symbol(side->query, (symbol_id)entry->key));
    }
    for (size_t i = 0; i < queue.count; i++) {
        const call_edge_vec edges =
            queue.items[i] ? call_edges(side->query, queue.items[i], UPWARDS) : (call_edge_vec){0};

        VEC_EACH (edge, &edges) {
            strmap_add(paths, edge->site.file->path);
            if (edge->function && map_add(&seen, (uint64_t)edge->function->id))
                VEC_PUSH(&queue, edge->function);
        }
    }
    VEC_FREE(&queue);
    map_free(&seen);
}

static void add_edited_files(const struct side *side, const struct side *other,
                             struct strmap *paths)
{
    STRMAP_EACH (entry, &side->files) {
        const struct side_file *file = entry->value, *twin = strmap_get(&other->files, entry->key);

        if (file->differs && (!twin || twin->text_id != file->text_id))
            strmap_add(paths, entry->key);
    }
}

/* Those that were edited, that hold a change, or whose calls lead to a changed function. */
static struct strmap paths_near_changes(struct comparison *comparison)
{
    struct strmap paths = {0};

    add_edited_files(&comparison->old, &comparison->new, &paths);
    add_edited_files(&comparison->new, &comparison->old, &paths);
    VEC_EACH (change, &comparison->diff->changes)
        strmap_add(&paths, change->place.file->path);
    add_callers(&comparison->new, &comparison->changed, &paths);
    return paths;
}

/* A file that both versions have, and only one has indexed, is not. */
static bool is_compared(const struct side *old, const struct side *new, const char *path)
{
    const struct side_file *before = strmap_get(&old->files, path);
    const struct side_file *after = strmap_get(&new->files, path);

    return (before && (after || before->differs)) || (after && after->differs);
}

static bool is_selected(void *context, int64_t file_id)
{
    const struct selection *selection = context;
    const struct query_file *file = query_file(selection->query, file_id);

    const struct side *old = &selection->comparison->old, *new = &selection->comparison->new;

    return (file->tree == old->tree || file->tree == new->tree) &&
           strmap_find(selection->paths, file->path) && is_compared(old, new, file->path);
}

/* One run serves both versions, if they lie in one database. */
static bool lint_side(struct comparison *comparison, const struct side *side,
                      const struct strmap *paths, struct lint_report *report, struct error *err)
{
    struct selection selection = {side->query, comparison, paths};
    struct lint_request request = *comparison->diff->lint;

    request.is_selected = is_selected;
    request.context = &selection;
    request.keeps_memos =
        !(side == &comparison->old ? &comparison->diff->old : &comparison->diff->new)->is_past;
    report->db = side->query->db;
    return lint_check(&request, report, err);
}

static found_vec findings_of(struct comparison *comparison, struct side *side,
                             const struct lint_report *report)
{
    found_vec all = {0};

    VEC_EACH (finding, &report->findings) {
        const struct code_place *at = &finding->place;
        struct found found = {finding,
                              {query_file(side->query, at->file_id), at->line, at->column}};

        if (found.place.file->tree != side->tree)
            continue;
        found.function =
            side == &comparison->old ? present_name(comparison, at->function) : at->function;
        found.line =
            diff_hash_tokens(0, diff_tokens_of(side, found.place.file, at->line, at->line), NULL);
        VEC_PUSH_IN(comparison->arena, &all, found);
    }
    return all;
}

/* A function may have moved, but hardly out of its folder. */
static uint64_t key_of(const struct found *found, enum likeness likeness)
{
    const char *path = found->place.file->path;
    uint64_t key = hash_string(0, found->finding->rule->id);

    key = found->function ? hash_string(hash_bytes(key, path, (size_t)(path_base(path) - path)),
                                        found->function)
                          : hash_string(key, path);
    if (likeness != SAME_LINE)
        key = hash_string(key, found->finding->message);
    return likeness == SAME_MESSAGE ? key : hash_number(key, found->line);
}

static void pair_findings(found_vec *olds, found_vec *news, enum likeness likeness)
{
    VEC_EACH (new, news) {
        const struct lint_rule *rule = new->finding->rule;
        uint64_t key = key_of(new, likeness);

        for (size_t i = 0; i < olds->count && !new->is_paired; i++)
            if (!olds->items[i].is_paired && olds->items[i].finding->rule == rule &&
                key_of(&olds->items[i], likeness) == key)
                olds->items[i].is_paired = new->is_paired = true;
    }
}

static bool passes_through(const struct found *found, const struct found *other)
{
    const char *function = other->finding->place.function;

    VEC_EACH (step, &found->finding->steps)
        if (function && step->place.function && strcmp(step->place.function, function) == 0)
            return true;
    return false;
}

/* A fault with two ends, as an inversion has, may be reported at either. */
static void pair_opposite_ends(found_vec *olds, found_vec *news)
{
    VEC_EACH (now, news)
        VEC_EACH (then, olds)
            if (!now->is_paired && !then->is_paired && now->finding->rule == then->finding->rule &&
                now->function && then->function && strcmp(now->function, then->function) != 0 &&
                passes_through(now, then) && passes_through(then, now))
                now->is_paired = then->is_paired = true;
}

static void add_unpaired(struct comparison *comparison, const found_vec *all, enum change_way way)
{
    struct arena *arena = comparison->arena;

    VEC_EACH (found, all) {
        if (found->is_paired)
            continue;
        const char *message = arena_strdup(arena, found->finding->message);

        add_change(comparison,
                   (struct change){
                       CHANGE_FINDING, way, found->place, found->finding->rule->id,
                       way == ADDED ? NULL : message, way == ADDED ? message : NULL,
                       .detail = severity_names[finding_severity(found->finding)],
                       .function = found->function ? arena_strdup(arena, found->function) : NULL});
    }
}

bool diff_findings(struct comparison *comparison, struct error *err)
{
    struct strmap paths = paths_near_changes(comparison);
    struct lint_report old = {0}, new = {0};
    bool is_shared = comparison->old.query == comparison->new.query;
    bool ok =
        !paths.count || (lint_side(comparison, &comparison->new, &paths, &new, err) &&
                         (is_shared || lint_side(comparison, &comparison->old, &paths, &old, err)));

    if (ok) {
        found_vec olds = findings_of(comparison, &comparison->old, is_shared ? &new : &old);
        found_vec news = findings_of(comparison, &comparison->new, &new);

        for (enum likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++)
            pair_findings(&olds, &news, likeness);
        pair_opposite_ends(&olds, &news);
        add_unpaired(comparison, &olds, REMOVED);
        add_unpaired(comparison, &news, ADDED);
        VEC_EACH (remark, &new.remarks)
            VEC_PUSH_IN(comparison->arena, &comparison->diff->remarks,
                        arena_printf(comparison->arena, "lint: %s", *remark));
    }
    report_free(&old);
    report_free(&new);
    strmap_free(&paths);
    return ok;
}
