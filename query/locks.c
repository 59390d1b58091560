#include "query/locks.h"

#include <string.h>

static const char CLASSES[] = "SELECT DISTINCT class, key FROM acquisition ORDER BY class";
static const char HEIRS[] = "SELECT b.symbol_id, caller.symbol_id, caller.file_id, i.via_line"
                            "  FROM inherited AS i CROSS JOIN body AS b ON b.id = i.body_id"
                            " CROSS JOIN body AS caller ON caller.id = i.via_body_id"
                            " WHERE i.key = ? AND i.type IN (?, ?)";

/* `(struct a)->b.c` becomes `a.b.c`, and `global &lock` becomes `lock`. */
static char *plain_name(struct arena *arena, const char *text)
{
    static const char *const noise[] = {"global ", "struct ", "union ", "&", "(", ")", " "};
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

/* A class or a lock of exactly that name; failing that, those whose name ends so. */
static string_vec classes_named(struct query *query, const char *text)
{
    struct arena *arena = &query->arena;
    const char *wanted = plain_name(arena, text), *ending = arena_printf(arena, ".%s", wanted);
    const char *last_part = strrchr(ending, '.') + 1;
    string_vec by_rank[3] = {0};

    for (struct db_rows *row = db_query(query->db, CLASSES, ""); db_next(row);) {
        if (!strstr(db_text(row, 0), last_part) && !strstr(db_text(row, 1), last_part))
            continue;
        const char *class = plain_name(arena, db_text(row, 0));
        const bool fits[3] = {!strcmp(class, wanted),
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
    struct strmap positions = {0};

    VEC_EACH (taken, &all) {
        const struct query_file *file = query_file(query, taken->place.file_id);
        if (!file->selected)
            continue;
        struct strmap_entry *position = strmap_entry(
            &positions, arena_printf(&query->arena, "%s %s", file->tree->name, taken->class));
        if (!position->number) {
            VEC_PUSH_IN(&query->arena, classes,
                        (struct lock_class){file->tree, taken->class, taken->kind});
            position->number = (int64_t)classes->count;
        }
        VEC_PUSH_IN(&query->arena, &classes->items[position->number - 1].acquisitions, *taken);
    }
    strmap_free(&positions);
}

static int compare_classes(const void *left, const void *right)
{
    const struct lock_class *a = left, *b = right;

    return a->tree == b->tree ? strcmp(a->name, b->name) : strcmp(a->tree->name, b->tree->name);
}

lock_class_vec query_lock_classes(struct query *query, const char *text)
{
    string_vec names = text ? classes_named(query, text) : (string_vec){0};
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

static void find_heirs(struct query *query, const struct lock_class *class,
                       struct lock_report *report)
{
    size_t kept = 0;

    for (struct db_rows *row =
             db_query(query->db, HEIRS, "sii", class->name, FACT_TYPE_LOCK, FACT_LOCK2);
         db_next(row);) {
        struct lock_heir heir = {
            .function = query_symbol(query, db_int(row, 0)),
            .caller = query_symbol(query, db_int(row, 1)),
            .call = {query_file(query, db_int(row, 2)), (uint32_t)db_int(row, 3), 1},
        };
        heir.place = place_of_symbol(query, heir.function);
        if (heir.caller && counts(class, heir.place.file))
            VEC_PUSH_IN(&query->arena, &report->heirs, heir);
    }
    VEC_SORT(&report->heirs, compare_heirs);
    VEC_EACH (heir, &report->heirs)
        if (!kept || report->heirs.items[kept - 1].function != heir->function)
            report->heirs.items[kept++] = *heir;
    report->heirs.count = kept;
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
    find_heirs(query, class, &report);
    find_orders(query, class, &report);
    return report;
}
