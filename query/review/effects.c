/* The topics of what a change does: findings, lock orders, and the facts at calls. */
#include <string.h>

#include "base/hash.h"
#include "base/languages.h"
#include "query/review/topic.h"

enum {
    VALUES_SHOWN = 2
};

static bool is_new_finding(const struct change *change)
{
    return change->kind == CHANGE_FINDING && change->way == ADDED;
}

static bool is_gone_finding(const struct change *change)
{
    return change->kind == CHANGE_FINDING && change->way == REMOVED;
}

static int64_t score_finding(const struct entry *entry)
{
    return strcmp(entry->first->detail, severity_names[SEVERITY_ERROR]) == 0;
}

static struct review_item describe_finding(const struct entry *entry)
{
    const struct change *finding = entry->first;
    struct review_item item =
        item_at(entry, finding, "%s %s%s%s", finding->detail, as_code(entry, finding->symbol),
                finding->function ? " in " : "",
                finding->function ? as_code(entry, finding->function) : "");

    item_note(entry, &item, NULL,
              as_code(entry, finding->after ? finding->after : finding->before));
    return item;
}

const struct topic new_findings_topic = {"New findings", is_new_finding,   NULL,
                                         score_finding,  describe_finding, 4};
const struct topic gone_findings_topic = {"Findings that went", is_gone_finding,  NULL,
                                          score_finding,        describe_finding, 1};

static bool is_new_order(const struct change *change)
{
    return change->kind == CHANGE_LOCK_ORDER && change->way == ADDED;
}

static bool is_gone_order(const struct change *change)
{
    return change->kind == CHANGE_LOCK_ORDER && change->way == REMOVED;
}

/* One new call can put a lock around many, or one inside many. An inversion stands alone. */
static uint64_t by_step(struct writer *writer, const struct change *order)
{
    (void)writer;
    return order->is_inversion ? (uintptr_t)order
                               : hash_number(function_key(order), order->place.line);
}

static int64_t score_order(const struct entry *entry)
{
    return 2 * entry->first->is_inversion + entry->first->is_in_edit;
}

static struct review_item describe_order(const struct entry *entry)
{
    const struct change *order = entry->first;
    struct review_item item = item_at(
        entry, order, "%s then %s%s", as_code(entry, order->key), as_code(entry, order->symbol),
        order->is_inversion ? ", and elsewhere the other way round" : "");

    item_note(entry, &item, "through", as_short_code(entry, order->detail));
    for (size_t i = 1; entry->writer->is_whole && i < entry->changes.count; i++) {
        const struct change *other = entry->changes.items[i];

        item_note(entry, &item, "also",
                  as_code(entry, other->after ? other->after : other->before));
    }
    if (!entry->writer->is_whole && entry->changes.count > 1)
        item.text = arena_printf(entry->writer->arena, "%s, and %zu more by this call", item.text,
                                 entry->changes.count - 1);
    return item;
}

const struct topic new_orders_topic = {"New lock orders", is_new_order,   by_step,
                                       score_order,       describe_order, 1};
const struct topic gone_orders_topic = {
    "Lock orders that went", is_gone_order, by_step, score_order, describe_order, 1};

static bool is_context(const struct change *change)
{
    return change->kind == CHANGE_FACT && change->is_context;
}

/* A lock that was held on some paths, and now is on all, counts as taken. */
static bool is_gained(const struct change *fact)
{
    return fact->way == ADDED || (fact->way == CHANGED && fact->fact == FACT_LOCK2);
}

static uint64_t context_key(const struct change *fact)
{
    return hash_string(is_gained(fact), fact->key ? fact->key : fact_type_names[fact->fact]);
}

/* Locks that came or went at the very same calls, as a spinlock and `irq` do, are one entry. */
static uint64_t by_calls(struct writer *writer, const struct change *fact)
{
    if (!writer->call_sets.count)
        VEC_EACH (change, &writer->diff->changes) {
            if (!is_context(change))
                continue;
            int64_t *set = &map_entry(&writer->call_sets, context_key(change))->number;

            *set = (int64_t)hash_number(hash_number((uint64_t)*set, function_key(change)),
                                        change->place.line);
        }
    return hash_number((uint64_t)map_entry(&writer->call_sets, context_key(fact))->number,
                       2 * is_gained(fact) + !fact->key);
}

static bool is_certain(const struct change *fact)
{
    return fact->fact == FACT_LOCK2 || fact->way == CHANGED;
}

/* The most telling: in an edited function, and true of every path. */
static const struct change *chief_fact(const struct entry *entry)
{
    const struct change *chief = entry->first;

    VEC_EACH (fact, &entry->changes)
        if (2 * is_certain(*fact) + (*fact)->is_in_edit > 2 * is_certain(chief) + chief->is_in_edit)
            chief = *fact;
    return chief;
}

static int64_t score_context(const struct entry *entry)
{
    const struct change *chief = chief_fact(entry);

    return 64 * chief->is_in_edit + 32 * is_certain(chief) + magnitude(entry->changes.count);
}

static const char *how_held(const struct change *fact)
{
    if (!fact->key)
        return is_gained(fact) ? "can now run in" : "no longer in";
    if (is_gained(fact))
        return is_certain(fact) ? "now under" : "now on some paths under";
    return fact->way == CHANGED ? "no longer always under" : "no longer under";
}

static struct review_item describe_context(const struct entry *entry)
{
    struct arena *arena = entry->writer->arena;
    const struct change *chief = chief_fact(entry);
    string_vec locks = {0}, own = {0}, others = {0}, in_headers = {0}, sometimes = {0};
    bool is_always = is_gained(chief) && is_certain(chief);

    VEC_EACH (each, &entry->changes) {
        const struct change *fact = *each;

        VEC_PUSH_IN(arena, &locks,
                    fact->key     ? fact->key
                    : fact->after ? fact->after
                                  : fact->before);
        string_vec *list = is_source_file(fact->place.file->path) ? &others : &in_headers;

        if (is_always && !is_certain(fact))
            list = &sometimes;
        else if (fact->is_in_edit)
            list = &own;
        VEC_PUSH_IN(arena, list, fact->written_as);
    }
    VEC_EACH (name, &in_headers)
        VEC_PUSH_IN(arena, &others, *name);
    struct review_item item =
        item_at(entry, chief, "%s %s", how_held(chief), as_list(entry, &locks));

    item_note(entry, &item, "called in edited code", as_list(entry, &own));
    item_note(entry, &item, "called elsewhere", as_list(entry, &others));
    item_note(entry, &item, "only on some paths", as_list(entry, &sometimes));
    return item;
}

const struct topic contexts_topic = {
    "Locks and context at calls", is_context, by_calls, score_context, describe_context, 2};

static bool is_value(const struct change *change)
{
    return change->kind == CHANGE_FACT && !change->is_context;
}

static uint64_t by_call(struct writer *writer, const struct change *fact)
{
    (void)writer;
    return hash_string(hash_number(function_key(fact), fact->place.line), fact->written_as);
}

/* What follows from a changed header is a size, as a rule. */
static int64_t score_value(const struct entry *entry)
{
    const struct change *first = entry->first;
    bool is_tainted = false, is_known = false;

    VEC_EACH (fact, &entry->changes) {
        is_tainted |= (*fact)->fact == FACT_USER_DATA && (*fact)->after;
        is_known |= (*fact)->way == CHANGED;
    }
    return 16 * is_tainted + 8 * !first->cause + 4 * first->is_near_sources + 2 * is_known +
           first->is_in_edit;
}

static struct review_item describe_value(const struct entry *entry)
{
    struct arena *arena = entry->writer->arena;
    const struct change *first = entry->first;
    struct review_item item = item_at(entry, first, "%s in %s", as_code(entry, first->written_as),
                                      as_code(entry, first->function));

    VEC_EACH (each, &entry->changes) {
        const struct change *fact = *each;
        bool is_users = fact->fact == FACT_USER_DATA;
        const char *none = is_users ? "none" : "unknown";

        if (!entry->writer->is_whole && item.notes.count == VALUES_SHOWN) {
            VEC_LAST(&item.notes) = arena_printf(arena, "%s; and %zu more", VEC_LAST(&item.notes),
                                                 entry->changes.count - VALUES_SHOWN);
            break;
        }
        item_note(entry, &item,
                  arena_printf(arena, "%s%s", as_code(entry, fact->key ? fact->key : "?"),
                               is_users ? ", from user space" : ""),
                  arena_printf(arena, "was %s, is %s",
                               fact->before ? as_short_code(entry, fact->before) : none,
                               fact->after ? as_short_code(entry, fact->after) : none));
    }
    return item;
}

const struct topic values_topic = {"Values at calls", is_value,       by_call,
                                   score_value,       describe_value, 1};
