/* Each section takes some of the changes, and groups them into entries; a score orders those. */
#include "query/review.h"

#include <string.h>

#include "base/file.h"

enum {
    SCREEN_LINES = 100,
    NAMES_SHOWN = 5,
    NAMES_WIDTH = 70,
    DETAIL_WIDTH = 120,
};

typedef VEC(const struct change *) change_list;

struct entry {
    change_list changes; /* by place */
    int64_t score;
    size_t number;
};

struct writer {
    struct diff *diff;
    struct arena *arena;
    bool is_whole;
    struct strmap by_function; /* a change_list: the calls, facts, orders and findings in it */
};

struct topic {
    const char *title;
    bool (*takes)(const struct writer *writer, const struct change *change);
    /* What the changes of one entry share; NULL if each is its own. */
    const char *(*group)(struct writer *writer, const struct change *change);
    int64_t (*score)(struct writer *writer, const change_list *changes);
    struct review_item (*describe)(struct writer *writer, const change_list *changes);
    unsigned share; /* of the screen: items in each round */
};

const char *review_code(struct arena *arena, const char *text)
{
    char *marked = arena_printf(arena, "%c%s%c", REVIEW_CODE, text, REVIEW_PROSE);

    for (unsigned char *c = (unsigned char *)marked + 1; c[1]; c++) {
        if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0) /* C1 controls, in UTF-8 */
            c[0] = c[1] = '?';
        else if (*c < ' ' || *c == 0x7f)
            *c = *c == '\t' ? ' ' : '?';
    }
    return marked;
}

static const char *code(const struct writer *writer, const char *text)
{
    return review_code(writer->arena, text ? text : "?");
}

static const char *short_code(const struct writer *writer, const char *text)
{
    size_t length = DETAIL_WIDTH;

    if (writer->is_whole || strlen(text) <= length)
        return code(writer, text);
    while (length && (text[length] & 0xc0) == 0x80)
        length--;
    return code(writer, arena_printf(writer->arena, "%.*s...", (int)length, text));
}

/* Each once, and as many as fit a line. NULL for none. */
static const char *name_list(const struct writer *writer, const string_vec *names)
{
    struct strbuf text = {0};
    struct strmap seen = {0};
    size_t shown = 0;

    VEC_EACH (name, names) {
        if (!strmap_add(&seen, *name) || shown + 1 < seen.count ||
            (!writer->is_whole && shown &&
             (shown == NAMES_SHOWN || text.length + strlen(*name) > NAMES_WIDTH)))
            continue;
        strbuf_printf(&text, "%s%s", shown++ ? ", " : "", code(writer, *name));
    }
    if (shown < seen.count)
        strbuf_printf(&text, " and %zu more", seen.count - shown);
    strmap_free(&seen);
    return shown ? strbuf_finish(&text, writer->arena) : NULL;
}

static void add_note(const struct writer *writer, struct review_item *item, const char *label,
                     const char *text)
{
    if (text)
        VEC_PUSH_IN(writer->arena, &item->notes,
                    arena_printf(writer->arena, "%s: %s", label, text));
}

#define ITEM(writer, change, ...) \
    ((struct review_item){arena_printf((writer)->arena, __VA_ARGS__), (change)->place})

static const char *function_key(const struct writer *writer, const struct change *change)
{
    return arena_printf(writer->arena, "%s %s", change->function, change->place.file->path);
}

static change_list changes_within(const struct writer *writer, const struct change *function)
{
    const change_list *within = strmap_get(&writer->by_function, function_key(writer, function));

    return within ? *within : (change_list){0};
}

static bool is_code(const struct change *change)
{
    return change->kind == CHANGE_FUNCTION || change->kind == CHANGE_VARIABLE;
}

static bool is_type(const struct change *change)
{
    return change->kind == CHANGE_LAYOUT || change->kind == CHANGE_ENUMERATOR;
}

static bool is_header(const struct change *change)
{
    return !ends_with(change->place.file->path, ".c");
}

static int64_t bit_length(size_t count)
{
    int64_t length = 0;

    for (; count; count /= 2)
        length++;
    return length;
}

/* Findings and lock orders. */

static bool is_new_finding(const struct writer *writer, const struct change *change)
{
    (void)writer;
    return change->kind == CHANGE_FINDING && change->way == ADDED;
}

static bool is_gone_finding(const struct writer *writer, const struct change *change)
{
    (void)writer;
    return change->kind == CHANGE_FINDING && change->way == REMOVED;
}

static int64_t score_finding(struct writer *writer, const change_list *changes)
{
    (void)writer;
    return strcmp(changes->items[0]->detail, severity_names[SEVERITY_ERROR]) == 0;
}

static struct review_item describe_finding(struct writer *writer, const change_list *changes)
{
    const struct change *change = changes->items[0];
    struct review_item item = ITEM(writer, change, "%s %s%s%s", change->detail,
                                   code(writer, change->symbol), change->function ? " in " : "",
                                   change->function ? code(writer, change->function) : "");

    VEC_PUSH_IN(writer->arena, &item.notes,
                code(writer, change->after ? change->after : change->before));
    return item;
}

static bool is_new_order(const struct writer *writer, const struct change *change)
{
    (void)writer;
    return change->kind == CHANGE_LOCK_ORDER && change->way == ADDED;
}

/* An inversion stands alone. */
static const char *by_outer_lock(struct writer *writer, const struct change *change)
{
    (void)writer;
    return change->is_inversion && change->after ? change->after : change->key;
}

static int64_t score_order(struct writer *writer, const change_list *changes)
{
    (void)writer;
    return changes->items[0]->is_inversion;
}

static struct review_item describe_order(struct writer *writer, const change_list *changes)
{
    const struct change *first = changes->items[0];
    string_vec inner = {0};

    VEC_EACH (change, changes)
        VEC_PUSH_IN(writer->arena, &inner, (*change)->symbol);
    struct review_item item =
        ITEM(writer, first, "%s then %s%s", code(writer, first->key), name_list(writer, &inner),
             first->is_inversion ? ", and elsewhere the other way round" : "");

    add_note(writer, &item, "through", short_code(writer, first->detail));
    return item;
}

/* Facts. */

static bool is_context(const struct writer *writer, const struct change *change)
{
    (void)writer;
    return change->kind == CHANGE_FACT && change->is_context;
}

static bool is_certain(const struct change *change)
{
    return change->fact != FACT_HALF_LOCKED2;
}

/* A lock that was held on some paths, and now is on all, counts as taken. */
static bool is_gained(const struct change *change)
{
    return change->way == ADDED || (change->way == CHANGED && is_certain(change));
}

static const char *by_context(struct writer *writer, const struct change *change)
{
    return arena_printf(writer->arena, "%d %s", is_gained(change),
                        change->key ? change->key : fact_type_names[change->fact]);
}

static bool is_in_edit(const struct writer *writer, const struct change *change)
{
    const change_list within = changes_within(writer, change);

    VEC_EACH (other, &within)
        if ((*other)->is_edited)
            return true;
    return false;
}

static int64_t score_context(struct writer *writer, const change_list *changes)
{
    int64_t score = 0;

    VEC_EACH (change, changes) {
        bool is_sure = (*change)->key && (is_certain(*change) || (*change)->way == CHANGED);
        int64_t own = 4 * is_in_edit(writer, *change) + 2 * is_sure + !is_gained(*change);

        score = own > score ? own : score;
    }
    return 16 * score + bit_length(changes->count);
}

static struct review_item describe_context(struct writer *writer, const change_list *changes)
{
    const struct change *first = changes->items[0];
    string_vec own = {0}, below = {0}, in_headers = {0};

    VEC_EACH (each, changes) {
        const struct change *change = *each;
        bool is_own = is_in_edit(writer, change);

        if (is_own && !own.count)
            first = change;
        VEC_PUSH_IN(writer->arena,
                    is_own              ? &own
                    : is_header(change) ? &in_headers
                                        : &below,
                    change->written_as);
    }
    VEC_EACH (name, &in_headers)
        VEC_PUSH_IN(writer->arena, &below, *name);

    const char *how = !is_gained(first) ? (first->way == CHANGED ? "no longer always" : "no longer")
                      : first->key && is_certain(first) ? "now"
                                                        : "now on some paths";
    struct review_item item = ITEM(writer, first, "%s %s %s", how, first->key ? "under" : "in",
                                   first->key     ? code(writer, first->key)
                                   : first->after ? first->after
                                                  : first->before);

    add_note(writer, &item, "calls in edited functions", name_list(writer, &own));
    add_note(writer, &item, "calls in unedited functions", name_list(writer, &below));
    return item;
}

static bool is_value(const struct writer *writer, const struct change *change)
{
    (void)writer;
    return change->kind == CHANGE_FACT && !change->is_context;
}

static const char *by_call(struct writer *writer, const struct change *change)
{
    return arena_printf(writer->arena, "%s %u %s", change->place.file->path, change->place.line,
                        change->written_as);
}

static bool is_user_data(const struct change *change)
{
    return change->fact == FACT_USER_DATA;
}

/* What follows from a changed header is a size, as a rule. */
static int64_t score_value(struct writer *writer, const change_list *changes)
{
    const struct change *first = changes->items[0];
    bool is_tainted = false;

    VEC_EACH (change, changes)
        is_tainted |= is_user_data(*change) && (*change)->after;
    return 8 * is_tainted + 4 * !first->cause + 2 * !is_header(first) + is_in_edit(writer, first);
}

static struct review_item describe_value(struct writer *writer, const change_list *changes)
{
    const struct change *first = changes->items[0];
    struct review_item item = ITEM(writer, first, "%s in %s", code(writer, first->written_as),
                                   code(writer, first->function));

    VEC_EACH (each, changes) {
        const struct change *change = *each;
        const char *none = is_user_data(change) ? "none" : "any";

        if (!writer->is_whole && item.notes.count == 2) {
            VEC_LAST(&item.notes) = arena_printf(writer->arena, "%s; and %zu more",
                                                 VEC_LAST(&item.notes), changes->count - 2);
            break;
        }
        add_note(writer, &item,
                 arena_printf(writer->arena, "%s%s", code(writer, change->key),
                              is_user_data(change) ? ", from user space" : ""),
                 arena_printf(writer->arena, "was %s, is %s",
                              change->before ? short_code(writer, change->before) : none,
                              change->after ? short_code(writer, change->after) : none));
    }
    return item;
}

/* Interfaces. */

static bool is_abi(const struct writer *writer, const struct change *change)
{
    return is_type(change) &&
           globs_match(&writer->diff->conventions->abi_paths, change->place.file->path);
}

static bool is_other_type(const struct writer *writer, const struct change *change)
{
    return is_type(change) && !is_abi(writer, change);
}

/* A file's new enumerators are one entry, and so are those that were renumbered. */
static const char *by_file_and_way(struct writer *writer, const struct change *change)
{
    return arena_printf(
        writer->arena, "%d %d %s %s", change->kind, change->way, change->place.file->path,
        change->kind == CHANGE_LAYOUT && change->way == CHANGED ? change->symbol : "");
}

static int64_t score_interface(struct writer *writer, const change_list *changes)
{
    const struct change *first = changes->items[0];

    (void)writer;
    return 4 * first->is_near_sources + (first->way == CHANGED ? 2 : first->way == REMOVED);
}

static const char *symbol_list(const struct writer *writer, const change_list *changes)
{
    string_vec names = {0};

    VEC_EACH (change, changes)
        VEC_PUSH_IN(writer->arena, &names, (*change)->symbol);
    return name_list(writer, &names);
}

static struct review_item describe_type(struct writer *writer, const change_list *changes)
{
    const struct change *first = changes->items[0];
    const char *names = symbol_list(writer, changes);

    if (first->way != CHANGED)
        return ITEM(writer, first, "%s %s", change_way_names[first->way], names);
    if (changes->count > 1)
        return ITEM(writer, first, "renumbered %s", names);
    struct review_item item =
        strcmp(first->before, first->after) == 0
            ? ITEM(writer, first, "%s is still %s", names, first->after)
            : ITEM(writer, first, "%s was %s, is %s", names, first->before, first->after);

    if (first->detail)
        VEC_PUSH_IN(writer->arena, &item.notes, short_code(writer, first->detail));
    return item;
}

static bool is_ops(const struct writer *writer, const struct change *change)
{
    (void)writer;
    return change->kind == CHANGE_OPS;
}

static const char *by_driver(struct writer *writer, const struct change *change)
{
    return arena_printf(writer->arena, "%d %s", change->way, change->driver);
}

static bool is_drivers_member(const struct writer *writer, const struct change *change)
{
    const char *dot = strrchr(change->symbol, '.');

    return dot && is_operations_struct(
                      writer->diff->conventions,
                      arena_strndup(writer->arena, change->symbol, (size_t)(dot - change->symbol)));
}

static int64_t score_ops(struct writer *writer, const change_list *changes)
{
    bool has_verb = false;

    VEC_EACH (change, changes)
        has_verb |= is_drivers_member(writer, *change);
    return 2 * has_verb + (changes->items[0]->way == REMOVED);
}

static struct review_item describe_ops(struct writer *writer, const change_list *changes)
{
    static const char *const VERBS[] = {
        [ADDED] = "gained", [REMOVED] = "lost", [CHANGED] = "has another function for"};
    const struct change *first = changes->items[0];

    return ITEM(writer, first, "%s %s %s", code(writer, first->driver), VERBS[first->way],
                symbol_list(writer, changes));
}

static bool is_signature(const struct writer *writer, const struct change *change)
{
    (void)writer;
    return change->kind == CHANGE_SIGNATURE;
}

static int64_t score_signature(struct writer *writer, const change_list *changes)
{
    const struct change *first = changes->items[0];

    return 4 * is_drivers_member(writer, first) + 2 * first->is_near_sources + is_header(first);
}

static struct review_item describe_signature(struct writer *writer, const change_list *changes)
{
    const struct change *change = changes->items[0];
    struct review_item item = ITEM(writer, change, "%s", code(writer, change->symbol));

    add_note(writer, &item, "was", code(writer, change->before));
    add_note(writer, &item, "now", code(writer, change->after));
    return item;
}

/* Functions and variables. */

static bool is_edit(const struct writer *writer, const struct change *change)
{
    (void)writer;
    return is_code(change) && change->is_edited;
}

/* What it does to findings and locks weighs most, and then how many verbs reach it. */
static int64_t score_edit(struct writer *writer, const change_list *changes)
{
    const struct change *edit = changes->items[0];
    const change_list within = edit->function ? changes_within(writer, edit) : (change_list){0};
    bool has_finding = false, has_locks = false;
    size_t calls = 0;

    if (edit->is_same_code)
        return -1;
    VEC_EACH (change, &within) {
        has_finding |= is_new_finding(writer, *change);
        has_locks |= is_new_order(writer, *change) || is_context(writer, *change);
        calls += (*change)->kind == CHANGE_CALL;
    }
    return 1000 * has_finding + 100 * has_locks + 50 * edit->is_near_sources + bit_length(calls) +
           (edit->reach
                ? 2 * bit_length(edit->reach->verbs.count) + bit_length(edit->reach->callers.count)
                : 0);
}

static void add_call_notes(struct writer *writer, const struct change *edit,
                           struct review_item *item)
{
    const change_list within = changes_within(writer, edit);
    string_vec callees[REMOVED + 1] = {0};

    VEC_EACH (change, &within)
        if ((*change)->kind == CHANGE_CALL)
            VEC_PUSH_IN(writer->arena, &callees[(*change)->way], (*change)->symbol);
    add_note(writer, item, "calls added", name_list(writer, &callees[ADDED]));
    add_note(writer, item, "calls removed", name_list(writer, &callees[REMOVED]));
}

static void add_sibling_notes(struct writer *writer, const struct reach *reach,
                              struct review_item *item)
{
    string_vec drivers = {0};
    size_t operations = 0;

    VEC_EACH (sibling, &reach->siblings) {
        VEC_PUSH_IN(writer->arena, &drivers, sibling->driver);
        if (sibling < &VEC_LAST(&reach->siblings) &&
            strcmp(sibling[1].operation, sibling->operation) == 0)
            continue;
        if (writer->is_whole || operations++ < 2)
            add_note(
                writer, item,
                arena_printf(writer->arena, "%s is unchanged in", code(writer, sibling->operation)),
                name_list(writer, &drivers));
        drivers.count = 0;
    }
}

static struct review_item describe_edit(struct writer *writer, const change_list *changes)
{
    const struct change *edit = changes->items[0];
    struct review_item item =
        ITEM(writer, edit, "%s%s%s%s", code(writer, edit->symbol), edit->detail ? " (" : "",
             edit->detail ? edit->detail : "", edit->detail ? ")" : "");

    if (edit->before)
        add_note(writer, &item, "from", code(writer, edit->before));
    if (edit->function)
        add_call_notes(writer, edit, &item);
    if (edit->reach && !edit->is_same_code) {
        add_note(writer, &item, "callers", name_list(writer, &edit->reach->callers));
        add_note(writer, &item, "verbs", name_list(writer, &edit->reach->verbs));
        add_sibling_notes(writer, edit->reach, &item);
    }
    return item;
}

static bool has_come_or_gone(const struct writer *writer, const struct change *change)
{
    (void)writer;
    return is_code(change) && !change->is_edited && (change->way != CHANGED || change->before);
}

static const char *by_file_and_fate(struct writer *writer, const struct change *change)
{
    return arena_printf(writer->arena, "%d %d %s %s", change->way, change->cause != NULL,
                        change->place.file->path, change->before ? change->before : "");
}

static int64_t score_fate(struct writer *writer, const change_list *changes)
{
    (void)writer;
    return 2 * changes->items[0]->is_near_sources + (changes->items[0]->way != CHANGED);
}

static struct review_item describe_fate(struct writer *writer, const change_list *changes)
{
    const struct change *first = changes->items[0];
    const char *names = symbol_list(writer, changes);

    if (first->way == CHANGED)
        return ITEM(writer, first, "%s %s from %s", names, first->detail,
                    code(writer, first->before));
    if (first->cause)
        return ITEM(writer, first, "%s compiled: %s", first->way == ADDED ? "now" : "no longer",
                    names);
    return ITEM(writer, first, "%s %s", change_way_names[first->way], names);
}

static bool is_indirect(const struct writer *writer, const struct change *change)
{
    (void)writer;
    return is_code(change) && change->way == CHANGED && change->cause;
}

static const char *by_cause(struct writer *writer, const struct change *change)
{
    (void)writer;
    return change->cause;
}

static int64_t score_cause(struct writer *writer, const change_list *changes)
{
    int64_t near = 0;

    (void)writer;
    VEC_EACH (change, changes)
        near += (*change)->is_near_sources;
    return near;
}

static struct review_item describe_cause(struct writer *writer, const change_list *changes)
{
    return ITEM(writer, changes->items[0], "%s: %s", code(writer, changes->items[0]->cause),
                symbol_list(writer, changes));
}

static bool is_gone_order(const struct writer *writer, const struct change *change)
{
    (void)writer;
    return change->kind == CHANGE_LOCK_ORDER && change->way == REMOVED;
}

/* Those of an edited function stand with it. */
static bool is_other_call(const struct writer *writer, const struct change *change)
{
    return change->kind == CHANGE_CALL && !is_in_edit(writer, change);
}

static const char *by_callee(struct writer *writer, const struct change *change)
{
    return arena_printf(writer->arena, "%d %s", change->way, change->symbol);
}

static struct review_item describe_call(struct writer *writer, const change_list *changes)
{
    const struct change *first = changes->items[0];
    string_vec callers = {0};

    VEC_EACH (change, changes)
        VEC_PUSH_IN(writer->arena, &callers, (*change)->function);
    return ITEM(writer, first, "%s %s in %s", change_way_names[first->way],
                code(writer, first->symbol), name_list(writer, &callers));
}

static const struct topic TOPICS[] = {
    {"New findings", is_new_finding, NULL, score_finding, describe_finding, 3},
    {"New lock orders", is_new_order, by_outer_lock, score_order, describe_order, 1},
    {"Locks and context", is_context, by_context, score_context, describe_context, 1},
    {"Interface to user space", is_abi, by_file_and_way, score_interface, describe_type, 1},
    {"Operations", is_ops, by_driver, score_ops, describe_ops, 1},
    {"Signatures", is_signature, NULL, score_signature, describe_signature, 1},
    {"Edited", is_edit, NULL, score_edit, describe_edit, 4},
    {"Values at calls", is_value, by_call, score_value, describe_value, 1},
    {"Added, removed, moved", has_come_or_gone, by_file_and_fate, score_fate, describe_fate, 1},
    {"Layouts and enumerators", is_other_type, by_file_and_way, score_interface, describe_type, 1},
    {"Changed without an edit", is_indirect, by_cause, score_cause, describe_cause, 1},
    {"Other calls", is_other_call, by_callee, score_cause, describe_call, 1},
    {"Findings that went", is_gone_finding, NULL, score_finding, describe_finding, 1},
    {"Lock orders that went", is_gone_order, by_outer_lock, score_order, describe_order, 1},
};

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;

    return a->score != b->score ? COMPARE(b->score, a->score) : COMPARE(a->number, b->number);
}

static struct review_section write_section(struct writer *writer, const struct topic *topic)
{
    struct review_section section = {topic->title};
    VEC(struct entry) entries = {0};
    struct strmap numbers = {0}; /* of each group's entry, from 1 */

    VEC_EACH (change, &writer->diff->changes) {
        int64_t own = 0;

        if (!topic->takes(writer, change))
            continue;
        int64_t *number =
            topic->group ? &strmap_entry(&numbers, topic->group(writer, change))->number : &own;
        if (!*number) {
            VEC_PUSH_IN(writer->arena, &entries, (struct entry){.number = entries.count});
            *number = (int64_t)entries.count;
        }
        VEC_PUSH_IN(writer->arena, &entries.items[*number - 1].changes, change);
    }
    strmap_free(&numbers);
    VEC_EACH (entry, &entries)
        entry->score = topic->score(writer, &entry->changes);
    VEC_SORT(&entries, compare_entries);
    VEC_EACH (entry, &entries)
        VEC_PUSH_IN(writer->arena, &section.items, topic->describe(writer, &entry->changes));
    return section;
}

/* Every section shows its first item. Then they take turns while there is room. */
static void share_screen(struct review *review, const unsigned *shares)
{
    size_t lines = 3 * review->sections.count; /* a blank, the title, and "N more" */

    for (bool is_first = true, has_grown = true; has_grown; is_first = false) {
        has_grown = false;
        VEC_EACH (section, &review->sections)
            for (unsigned i = shares[section - review->sections.items];
                 i && section->shown < section->items.count; i--) {
                size_t height = 1 + section->items.items[section->shown].notes.count;

                if (!is_first && lines + height > SCREEN_LINES)
                    break;
                lines += height;
                section->shown++;
                has_grown = true;
            }
    }
}

static const char *summarise(const struct writer *writer)
{
    enum {
        EDITS,
        NEW,
        GONE,
        INDIRECT,
        CONTEXTS,
        FINDINGS,
        TALLY_COUNT
    };
    static const char *const WORDS[TALLY_COUNT] = {
        "edited",
        "added",
        "removed",
        "changed without an edit",
        "with calls under other locks or in another context",
        "with new findings"};
    struct strmap functions[TALLY_COUNT] = {0};
    struct strbuf text = {0};

    VEC_EACH (change, &writer->diff->changes) {
        bool is_function = change->kind == CHANGE_FUNCTION;
        const bool counts[TALLY_COUNT] = {is_function && change->is_edited,
                                          is_function && change->way == ADDED,
                                          is_function && change->way == REMOVED,
                                          is_function && is_indirect(writer, change),
                                          is_context(writer, change),
                                          is_new_finding(writer, change)};

        for (size_t i = 0; i < TALLY_COUNT; i++)
            if (counts[i] && change->function)
                strmap_add(&functions[i], function_key(writer, change));
    }
    for (size_t i = 0; i < TALLY_COUNT; i++) {
        if (functions[i].count)
            strbuf_printf(&text, "%s%zu %s", text.length ? ", " : "Functions: ", functions[i].count,
                          WORDS[i]);
        strmap_free(&functions[i]);
    }
    return text.length ? strbuf_finish(&text, writer->arena) : NULL;
}

struct review review_of(struct diff *diff, bool is_whole)
{
    struct writer writer = {diff, &diff->arena, is_whole};
    unsigned shares[COUNT_OF(TOPICS)] = {0};
    struct review review = {0};

    VEC_EACH (change, &diff->changes) {
        if (!change->function)
            continue;
        struct strmap_entry *entry =
            strmap_entry(&writer.by_function, function_key(&writer, change));

        if (!entry->value)
            entry->value = ARENA_NEW(writer.arena, change_list);
        VEC_PUSH_IN(writer.arena, (change_list *)entry->value, change);
    }
    review.summary = summarise(&writer);
    for (size_t i = 0; i < COUNT_OF(TOPICS); i++) {
        struct review_section section = write_section(&writer, &TOPICS[i]);

        section.shown = is_whole ? section.items.count : 0;
        shares[review.sections.count] = TOPICS[i].share;
        if (section.items.count)
            VEC_PUSH_IN(writer.arena, &review.sections, section);
    }
    share_screen(&review, shares);
    strmap_free(&writer.by_function);
    return review;
}
