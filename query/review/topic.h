/* A topic is a section of a review: it takes some of the changes, groups them into entries, scores
 * those, and words each as an item. */
#ifndef QUERY_REVIEW_TOPIC_H
#define QUERY_REVIEW_TOPIC_H

#include "query/review.h"

typedef VEC(const struct change *) change_list;

struct writer {
    const struct diff *diff;
    struct arena *arena;
    bool is_whole;
    struct map by_function; /* a change_list of all that lies in it, by function_key() */
    struct map call_sets;   /* for the topic of locks */
};

struct entry {
    struct writer *writer;
    change_list changes;        /* by place */
    const struct change *first; /* of them */
    int64_t score;
    size_t number;
};

struct topic {
    const char *title;
    bool (*takes)(const struct change *change);
    /* A hash of what the changes of one entry share; NULL if each is its own. */
    uint64_t (*group)(struct writer *writer, const struct change *change);
    int64_t (*score)(const struct entry *entry); /* the highest comes first */
    struct review_item (*describe)(const struct entry *entry);
    unsigned share; /* of the screen: items in each round */
};

/* effects.c */
extern const struct topic new_findings_topic, gone_findings_topic, new_orders_topic,
    gone_orders_topic, contexts_topic, values_topic;
/* interfaces.c */
extern const struct topic abi_topic, ops_topic, signatures_topic, types_topic;
/* functions.c */
extern const struct topic edits_topic, fates_topic, causes_topic, calls_topic;

/* wording.c */

uint64_t function_key(const struct change *change);
/* The number of bits in a count: many count for more than few, but not for much more. */
int64_t magnitude(size_t count);

/* review_code(), and the same cut in the middle to fit a line. */
const char *as_code(const struct entry *entry, const char *text);
const char *as_short_code(const struct entry *entry, const char *text);
/* Each once, and as many as fit a line. NULL for none. */
const char *as_list(const struct entry *entry, const string_vec *names);
const char *symbols_as_list(const struct entry *entry);

struct review_item item_at(const struct entry *entry, const struct change *change,
                           const char *format, ...) PRINTF_LIKE(3, 4);
/* Nothing if `text` is NULL; `label` may be. */
void item_note(const struct entry *entry, struct review_item *item, const char *label,
               const char *text);

#endif
