#include "query/locks.h"

#include <string.h>

#include "db/stored_facts.h"
#include "query/call_graph.h"
#include "query/log_syntax.h"

static const char CLASSES[] =
    "SELECT DISTINCT class, key FROM acquisition WHERE class <> '' ORDER BY class";
static const char INHERITED[] = "SELECT i.data"
                                "  FROM body AS b CROSS JOIN inherited AS i ON i.body_id = b.id"
                                " WHERE b.symbol_id = ?";

/* In the class of a global whose name is not its alone, before the path of its file. */
static const char IN_FILE[] = " in ";

static char *plain_name(struct arena *arena, const char *text)
{
    static const char *const noise[] = {"global ", "struct ", "union ", "&", "*", "(", ")", " "};
    struct strbuf plain = {0};

    while (*text) {
        size_t skipped = 0;
        for (size_t i = 0; i < COUNT_OF(noise) && !skipped; i++)
            skipped = starts_with(text, noise[i]) ? strlen(noise[i]) : 0;
        if (!skipped) {
            skipped = starts_with(text, "->") ? 2 : 1;
            strbuf_putc(&plain, (char)(skipped == 2 ? '.' : *text));
        }
        text += skipped;
    }
    return strbuf_finish(&plain, arena);
}

const char *plain_lock_name(struct arena *arena, const char *lock)
{
    const char *file = strstr(lock, IN_FILE);

    return plain_name(arena, file ? arena_strndup(arena, lock, (size_t)(file - lock)) : lock);
}

static bool has_path(const char *path, const char *ending)
{
    size_t extra = strlen(path) - strlen(ending);

    return ends_with(path, ending) && (!extra || path[extra - 1] == '/');
}

/* Whether the class is that of the global `name` in the file whose path ends in `path`. */
static bool lies_in(struct query *query, const char *class, const char *name, const char *path)
{
    const char *file = strstr(class, IN_FILE);

    if (file) {
        file += strlen(IN_FILE);
        return has_path(arena_strndup(&query->arena, file, strcspn(file, ":")), path);
    }
    const symbol_vec symbols = symbols_named(query, name);

    VEC_EACH (symbol, &symbols)
        if ((*symbol)->kind == KIND_VARIABLE && place_of_symbol(query, *symbol).file &&
            has_path(place_of_symbol(query, *symbol).file->path, path))
            return starts_with(class, "global ");
    return false;
}

/* A class or a lock of exactly that name; failing that, those whose name ends so. */
static string_vec classes_named(struct query *query, const char *text)
{
    struct arena *arena = &query->arena;
    const char *colon = strrchr(text, ':');
    const char *path = colon ? arena_strndup(arena, text, (size_t)(colon - text)) : NULL;
    const char *wanted = plain_name(arena, colon && !strstr(text, IN_FILE) ? colon + 1 : text),
               *ending = arena_printf(arena, ".%s", wanted);
    const char *last_part = strrchr(ending, '.') + 1;
    string_vec by_rank[3] = {0};

    for (struct db_rows *row = db_query(query->db, CLASSES, ""); db_next(row);) {
        if (!strstr(text, IN_FILE) && !strstr(db_text(row, 0), last_part) &&
            !strstr(db_text(row, 1), last_part))
            continue;
        const char *whole = db_text(row, 0), *class = plain_lock_name(arena, whole);
        if (path && strcmp(whole, text) != 0 && !lies_in(query, whole, wanted, path))
            continue;
        const bool fits[3] = {!strcmp(class, wanted) || !strcmp(whole, text),
                              !strcmp(plain_name(arena, db_text(row, 1)), wanted),
                              ends_with(class, ending)};
        for (size_t rank = 0; rank < COUNT_OF(fits); rank++) {
            string_vec *names = &by_rank[rank];
            if (fits[rank] && (!names->count || strcmp(VEC_LAST(names), db_text(row, 0)) != 0))
                VEC_PUSH_IN(arena, names, db_copy(row, 0, arena));
        }
    }
    return by_rank[by_rank[0].count ? 0 : by_rank[1].count ? 1 : 2];
}

static void add_acquisitions(struct query *query, const char *name, lock_class_vec *classes)
{
    flow_acquisition_vec all = flow_acquisitions(query->db, name, &query->arena);
    struct strmap by_name = {0};

    VEC_EACH (taken, &all) {
        const struct query_file *file = query_file(query, taken->place.file_id);
        if (!file->selected || !*taken->class)
            continue;
        struct strmap_entry *known = strmap_entry(
            &by_name, arena_printf(&query->arena, "%s %s", file->tree->name, taken->class));
        struct lock_class *class = known->value;
        if (!class) {
            known->value = class = ARENA_NEW(&query->arena, struct lock_class);
            *class = (struct lock_class){file->tree, taken->class, taken->kind};
        }
        VEC_PUSH_IN(&query->arena, &class->acquisitions, *taken);
    }
    STRMAP_EACH (entry, &by_name)
        VEC_PUSH_IN(&query->arena, classes, *(struct lock_class *)entry->value);
    strmap_free(&by_name);
}

static int compare_classes(const void *left, const void *right)
{
    const struct lock_class *a = left, *b = right;

    return a->tree == b->tree ? strcmp(a->name, b->name) : strcmp(a->tree->name, b->tree->name);
}

lock_class_vec query_lock_classes(struct query *query, const char *text)
{
    string_vec names =
        text ? classes_named(query, lock_as_logged(&query->arena, text)) : (string_vec){0};
    lock_class_vec classes = {0};

    if (!text)
        add_acquisitions(query, NULL, &classes);
    VEC_EACH (name, &names)
        add_acquisitions(query, *name, &classes);
    VEC_SORT(&classes, compare_classes);
    return classes;
}

static bool counts(const struct lock_class *class, const struct query_file *file)
{
    return file && file->selected && file->tree == class->tree;
}

static int compare_heirs(const void *left, const void *right)
{
    const struct lock_heir *a = left, *b = right;
    int order = compare_places(&a->place, &b->place);

    if (!order)
        order = strcmp(a->function->name, b->function->name);
    return order ? order : compare_places(&a->call, &b->call);
}

static bool starts_with_lock(struct query *query, const struct symbol *function, const char *class)
{
    bool holds = false;

    for (struct db_rows *row = db_query(query->db, INHERITED, "l", function->id); db_next(row);) {
        size_t length;
        const void *bytes = db_blob(row, 0, &length);
        struct inherited inherited = inherited_decode(bytes, length, &query->arena);
        VEC_EACH (one, &inherited.circumstances)
            holds |= one->kind == HELD_ALWAYS && one->class && !strcmp(one->class, class);
    }
    return holds;
}

/* Each heir is called by a function that takes the lock, or by another heir. */
static void find_heirs(struct query *query, const struct lock_class *class,
                       const flow_locked_call_vec *calls, struct lock_report *report)
{
    struct map queued = {0}, judged = {0};
    symbol_vec holders = {0};

    VEC_EACH (under, calls) {
        const struct symbol *taker = query_symbol(query, under->call.place.function_id);
        if (taker && taker->tree == class->tree && map_add(&queued, (uint64_t)taker->id))
            VEC_PUSH_IN(&query->arena, &holders, taker);
    }
    for (size_t i = 0; i < holders.count; i++) {
        call_edge_vec edges = call_edges(query, holders.items[i], DOWNWARDS);
        VEC_EACH (edge, &edges) {
            const struct symbol *callee = edge->function;
            if (!callee || !map_add(&judged, (uint64_t)callee->id) ||
                !starts_with_lock(query, callee, class->name))
                continue;
            struct lock_heir heir = {callee, place_of_symbol(query, callee), holders.items[i],
                                     edge->site};
            if (counts(class, heir.place.file))
                VEC_PUSH_IN(&query->arena, &report->heirs, heir);
            if (map_add(&queued, (uint64_t)callee->id))
                VEC_PUSH_IN(&query->arena, &holders, callee);
        }
    }
    VEC_SORT(&report->heirs, compare_heirs);
    map_free(&queued);
    map_free(&judged);
}

static void find_orders(struct query *query, const struct lock_class *class,
                        struct lock_report *report)
{
    flow_lock_order_vec orders = flow_lock_orders(query->db, class->name, &query->arena);

    VEC_EACH (order, &orders) {
        flow_lock_order_vec *side =
            strcmp(order->held, class->name) == 0 ? &report->inner : &report->outer;
        bool is_wanted = false;
        VEC_EACH (step, &order->witness)
            is_wanted |= counts(class, query_file(query, step->file_id));
        if (is_wanted)
            VEC_PUSH_IN(&query->arena, side, *order);
    }
}

struct lock_report query_lock(struct query *query, const struct lock_class *class)
{
    flow_locked_call_vec calls = flow_calls_under(query->db, class->name, &query->arena);
    struct lock_report report = {0};

    VEC_EACH (under, &calls)
        if (!under->call.is_plumbing && counts(class, query_file(query, under->call.place.file_id)))
            VEC_PUSH_IN(&query->arena, &report.calls, *under);
    find_heirs(query, class, &calls, &report);
    find_orders(query, class, &report);
    return report;
}
