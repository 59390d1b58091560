/* The topics of functions and variables, and of the calls in them. */
#include <string.h>

#include "base/hash.h"
#include "query/review/topic.h"

enum {
    OPERATIONS_SHOWN = 2
};

static bool is_code(const struct change *change)
{
    return change->kind == CHANGE_FUNCTION || change->kind == CHANGE_VARIABLE;
}

static bool is_edit(const struct change *change)
{
    return is_code(change) && change->is_edited;
}

static change_list changes_within(const struct entry *entry)
{
    const change_list *within =
        entry->first->function ? map_get(&entry->writer->by_function, function_key(entry->first))
                               : NULL;

    return within ? *within : (change_list){0};
}

/* What it does to findings and locks weighs most; then its calls, and how many verbs reach it. */
static int64_t score_edit(const struct entry *entry)
{
    const struct change *edit = entry->first;
    const change_list within = changes_within(entry);
    bool has_finding = false, has_locks = false;
    size_t calls = 0;

    if (edit->is_same_code)
        return -1;
    VEC_EACH (change, &within) {
        has_finding |= new_findings_topic.takes(*change);
        has_locks |= new_orders_topic.takes(*change) ||
                     (contexts_topic.takes(*change) && (*change)->fact == FACT_LOCK2);
        calls += (*change)->kind == CHANGE_CALL;
    }
    return 400 * has_finding + 200 * has_locks + 100 * edit->is_near_sources +
           2 * magnitude(calls) +
           (edit->reach
                ? magnitude(edit->reach->verbs.count) + magnitude(edit->reach->callers.count)
                : 0);
}

static void note_calls(const struct entry *entry, struct review_item *item)
{
    const change_list within = changes_within(entry);
    string_vec added = {0}, removed = {0};

    VEC_EACH (change, &within)
        if ((*change)->kind == CHANGE_CALL)
            VEC_PUSH_IN(entry->writer->arena, (*change)->way == ADDED ? &added : &removed,
                        (*change)->symbol);
    item_note(entry, item, "calls added", as_list(entry, &added));
    item_note(entry, item, "calls removed", as_list(entry, &removed));
}

static void note_reach(const struct entry *entry, const struct reach *reach,
                       struct review_item *item)
{
    struct arena *arena = entry->writer->arena;
    string_vec drivers = {0};
    size_t operations = 0;

    item_note(entry, item, "callers", as_list(entry, &reach->callers));
    item_note(entry, item, "verbs", as_list(entry, &reach->verbs));
    VEC_EACH (sibling, &reach->siblings) {
        VEC_PUSH_IN(arena, &drivers, sibling->driver);
        if (sibling < &VEC_LAST(&reach->siblings) &&
            strcmp(sibling[1].operation, sibling->operation) == 0)
            continue;
        if (entry->writer->is_whole || operations++ < OPERATIONS_SHOWN)
            item_note(entry, item,
                      arena_printf(arena, "%s is unchanged in", as_code(entry, sibling->operation)),
                      as_list(entry, &drivers));
        drivers.count = 0;
    }
}

static struct review_item describe_edit(const struct entry *entry)
{
    const struct change *edit = entry->first;
    const char *name = as_code(entry, edit->symbol);
    struct review_item item = edit->detail ? item_at(entry, edit, "%s (%s)", name, edit->detail)
                                           : item_at(entry, edit, "%s", name);

    item_note(entry, &item, "from", edit->before ? as_code(entry, edit->before) : NULL);
    note_calls(entry, &item);
    if (edit->reach && !edit->is_same_code)
        note_reach(entry, edit->reach, &item);
    return item;
}

const struct topic edits_topic = {"Edited", is_edit, NULL, score_edit, describe_edit, 4};

static bool has_come_or_gone(const struct change *change)
{
    return is_code(change) && !change->is_edited && (change->way != CHANGED || change->before);
}

static uint64_t by_file_and_fate(struct writer *writer, const struct change *change)
{
    (void)writer;
    return hash_string(
        hash_string(hash_number(change->way, !change->cause), change->place.file->path),
        change->before ? change->before : "");
}

static int64_t score_fate(const struct entry *entry)
{
    return 64 * entry->first->is_near_sources + 32 * (entry->first->way != CHANGED) +
           magnitude(entry->changes.count);
}

static struct review_item describe_fate(const struct entry *entry)
{
    const struct change *first = entry->first;
    const char *names = symbols_as_list(entry);

    if (first->way == CHANGED)
        return item_at(entry, first, "%s %s from %s", names, first->detail,
                       as_code(entry, first->before));
    if (first->cause)
        return item_at(entry, first, "%s compiled: %s", first->way == ADDED ? "now" : "no longer",
                       names);
    return item_at(entry, first, "%s %s", change_way_names[first->way], names);
}

const struct topic fates_topic = {
    "Added, removed, moved", has_come_or_gone, by_file_and_fate, score_fate, describe_fate, 1};

static bool has_cause(const struct change *change)
{
    return is_code(change) && change->way == CHANGED && change->cause;
}

static uint64_t by_cause(struct writer *writer, const struct change *change)
{
    (void)writer;
    return hash_string(0, change->cause);
}

static int64_t count_near(const struct entry *entry)
{
    int64_t count = 0;

    VEC_EACH (change, &entry->changes)
        count += (*change)->is_near_sources;
    return count;
}

/* That members moved is the least that a header can do to its users. */
static int64_t score_cause(const struct entry *entry)
{
    int64_t near = count_near(entry);

    return near + (near && !starts_with(entry->first->cause, "layout") ? INT32_MAX : 0);
}

static struct review_item describe_cause(const struct entry *entry)
{
    return item_at(entry, entry->first, "by %s: %s", as_code(entry, entry->first->cause),
                   symbols_as_list(entry));
}

const struct topic causes_topic = {
    "Changed without an edit", has_cause, by_cause, score_cause, describe_cause, 1};

/* Those of an edited function stand with it. */
static bool is_other_call(const struct change *change)
{
    return change->kind == CHANGE_CALL && !change->is_in_edit;
}

static uint64_t by_callee(struct writer *writer, const struct change *call)
{
    (void)writer;
    return hash_string(call->way, call->symbol);
}

static struct review_item describe_call(const struct entry *entry)
{
    const struct change *first = entry->first;
    string_vec callers = {0};

    VEC_EACH (call, &entry->changes)
        VEC_PUSH_IN(entry->writer->arena, &callers, (*call)->function);
    return item_at(entry, first, "%s %s in %s", change_way_names[first->way],
                   as_code(entry, first->symbol), as_list(entry, &callers));
}

const struct topic calls_topic = {"Other calls", is_other_call, by_callee,
                                  count_near,    describe_call, 1};
