/* The topics of what other code relies on: layouts, enumerators, operations and signatures. */
#include <string.h>

#include "base/hash.h"
#include "base/languages.h"
#include "query/review/topic.h"

static bool is_type(const struct change *change)
{
    return change->kind == CHANGE_LAYOUT || change->kind == CHANGE_ENUMERATOR;
}

static bool is_abi_type(const struct change *change)
{
    return is_type(change) && change->is_abi;
}

static bool is_other_type(const struct change *change)
{
    return is_type(change) && !change->is_abi;
}

/* A file's new enumerators are one entry, and so are those that were renumbered. */
static uint64_t by_file_and_way(struct writer *writer, const struct change *change)
{
    (void)writer;
    if (change->kind == CHANGE_LAYOUT && change->way == CHANGED)
        return (uintptr_t)change;
    return hash_string(hash_number(change->kind, change->way), change->place.file->path);
}

static int64_t score_type(const struct entry *entry)
{
    const struct change *first = entry->first;

    return 8 * first->is_near_sources + 4 * first->is_edited +
           (first->way == CHANGED ? 2 : first->way == REMOVED);
}

static struct review_item describe_type(const struct entry *entry)
{
    const struct change *first = entry->first;
    const char *names = symbols_as_list(entry);

    if (first->way != CHANGED)
        return item_at(entry, first, "%s %s", change_way_names[first->way], names);
    if (entry->changes.count > 1)
        return item_at(entry, first, "renumbered %s", names);
    struct review_item item =
        strcmp(first->before, first->after) == 0
            ? item_at(entry, first, "%s is still %s", names, first->after)
            : item_at(entry, first, "%s was %s, is %s", names, first->before, first->after);

    item_note(entry, &item, NULL, first->detail ? as_short_code(entry, first->detail) : NULL);
    return item;
}

const struct topic abi_topic = {
    "Interface to user space", is_abi_type, by_file_and_way, score_type, describe_type, 1};
const struct topic types_topic = {
    "Layouts and enumerators", is_other_type, by_file_and_way, score_type, describe_type, 1};

static bool is_ops(const struct change *change)
{
    return change->kind == CHANGE_OPS;
}

static uint64_t by_driver(struct writer *writer, const struct change *change)
{
    (void)writer;
    return hash_string(change->way, change->driver);
}

static bool is_operation(const struct entry *entry, const struct change *change)
{
    const char *dot = strrchr(change->symbol, '.');

    return dot && is_operations_struct(entry->writer->diff->conventions,
                                       arena_strndup(entry->writer->arena, change->symbol,
                                                     (size_t)(dot - change->symbol)));
}

static int64_t score_ops(const struct entry *entry)
{
    bool has_operation = false;

    VEC_EACH (change, &entry->changes)
        has_operation |= is_operation(entry, *change);
    return 2 * has_operation + (entry->first->way == REMOVED);
}

static struct review_item describe_ops(const struct entry *entry)
{
    static const char *const WORDS[] = {
        [ADDED] = "gained", [REMOVED] = "lost", [CHANGED] = "has another function for"};
    const struct change *first = entry->first;

    return item_at(entry, first, "%s %s %s", as_code(entry, first->driver), WORDS[first->way],
                   symbols_as_list(entry));
}

const struct topic ops_topic = {"Operations", is_ops, by_driver, score_ops, describe_ops, 1};

static bool is_signature(const struct change *change)
{
    return change->kind == CHANGE_SIGNATURE;
}

static int64_t score_signature(const struct entry *entry)
{
    const struct change *change = entry->first;

    return 4 * is_operation(entry, change) + 2 * change->is_near_sources +
           !is_source_file(change->place.file->path);
}

static struct review_item describe_signature(const struct entry *entry)
{
    const struct change *change = entry->first;
    struct review_item item = item_at(entry, change, "%s", as_code(entry, change->symbol));

    item_note(entry, &item, "was", as_code(entry, change->before));
    item_note(entry, &item, "now", as_code(entry, change->after));
    return item;
}

const struct topic signatures_topic = {"Signatures",    is_signature,       NULL,
                                       score_signature, describe_signature, 1};
