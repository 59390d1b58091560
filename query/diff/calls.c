/* Pairs the calls of each function that both versions have, as a diff of text pairs lines. Facts
 * are read only where the function's code differs, or the bytes that are stored for its facts. */
#include <string.h>

#include "base/hash.h"
#include "db/keys.h"
#include "query/diff/facts.h"

enum {
    ALIGNED_PAIRS_LIMIT = 1 << 24, /* of old and new calls; beyond it, they pair in their order */
    UNPAIRED = -1,
};

static const char STORED_FACTS[] = "SELECT b.symbol_id - f.tree_id, s.data, i.data"
                                   "  FROM file AS f CROSS JOIN body AS b ON b.file_id = f.id"
                                   "  LEFT JOIN site_facts AS s ON s.body_id = b.id"
                                   "  LEFT JOIN inherited AS i ON i.body_id = b.id"
                                   " WHERE f.tree_id = ? AND NOT b.is_initializer";

struct listed_call {
    const struct flow_call *call;
    uint64_t callee, line; /* hashes: of whom it calls, and of the tokens on its line */
    int twin;
};

typedef VEC(struct listed_call) listed_call_vec;

static listed_call_vec list_calls(struct comparison *comparison, const struct function_pair *pair,
                                  bool is_new, struct arena *scratch)
{
    struct side *side = is_new ? &comparison->new : &comparison->old;
    const flow_call_vec calls =
        flow_calls_in(side->query->db, is_new ? pair->new : pair->old, scratch);
    listed_call_vec listed = {0};

    VEC_EACH (call, &calls) {
        const struct place place = place_in_flow(side->query, &call->place);
        struct listed_call next = {
            call, hash_string(0, is_new ? call->callee : present_name(comparison, call->callee)), 0,
            UNPAIRED};

        if (pair->is_edited)
            next.line =
                diff_hash_tokens(0, diff_tokens_of(side, place.file, place.line, place.line), NULL);
        if (!call->is_plumbing)
            VEC_PUSH_IN(scratch, &listed, next);
    }
    return listed;
}

static uint32_t likeness(const struct listed_call *old, const struct listed_call *new)
{
    return old->callee != new->callee ? 0 : old->line == new->line ? 3 : 2;
}

static void join(listed_call_vec *olds, size_t i, listed_call_vec *news, size_t j)
{
    olds->items[i].twin = (int)j;
    news->items[j].twin = (int)i;
}

/* The common subsequence of the greatest likeness. */
static void align(listed_call_vec *olds, listed_call_vec *news)
{
    size_t width = news->count + 1;
    uint32_t *best = xcalloc((olds->count + 1) * width, sizeof *best);

    for (size_t i = olds->count; i--;)
        for (size_t j = news->count; j--;) {
            uint32_t *here = &best[i * width + j],
                     gain = likeness(&olds->items[i], &news->items[j]);

            *here = here[1] > here[width] ? here[1] : here[width];
            if (gain && gain + here[width + 1] > *here)
                *here = gain + here[width + 1];
        }
    for (size_t i = 0, j = 0; i < olds->count && j < news->count;) {
        const uint32_t *here = &best[i * width + j];
        uint32_t gain = likeness(&olds->items[i], &news->items[j]);

        if (gain && *here == gain + here[width + 1])
            join(olds, i++, news, j++);
        else if (*here == here[1])
            j++;
        else
            i++;
    }
    free(best);
}

static void pair_calls(listed_call_vec *olds, listed_call_vec *news)
{
    if (olds->count * news->count <= ALIGNED_PAIRS_LIMIT)
        align(olds, news);
    /* What is left has moved past another call, as when a lock is widened. */
    for (size_t j = 0, first = 0; j < news->count; j++) {
        while (first < olds->count && olds->items[first].twin != UNPAIRED)
            first++;
        for (size_t i = first; i < olds->count && news->items[j].twin == UNPAIRED; i++)
            if (olds->items[i].twin == UNPAIRED && likeness(&olds->items[i], &news->items[j]))
                join(olds, i, news, j);
    }
}

static bool share_place(const struct listed_call *a, const struct listed_call *b)
{
    return a->call->place.line == b->call->place.line &&
           a->call->place.column == b->call->place.column;
}

/* A macro that came or went as a whole is one call, under its own name. */
static void add_unpaired(struct comparison *comparison, const struct function_pair *pair,
                         const listed_call_vec *calls, enum change_way way, struct arena *scratch)
{
    struct side *side = way == ADDED ? &comparison->new : &comparison->old;
    struct arena *arena = comparison->arena;

    for (size_t first = 0, end; first < calls->count; first = end) {
        bool is_whole = pair->is_edited;

        for (end = first;
             end < calls->count && share_place(&calls->items[first], &calls->items[end]); end++)
            is_whole &= calls->items[end].twin == UNPAIRED && calls->items[end].call->from_macro;
        for (size_t i = first; i < (is_whole ? first + 1 : end); i++) {
            const struct flow_call *call = calls->items[i].call;

            if (calls->items[i].twin != UNPAIRED)
                continue;
            add_change(
                comparison,
                (struct change){CHANGE_CALL, way, place_in_flow(side->query, &call->place),
                                arena_strdup(arena, is_whole ? call->written_as : call->callee),
                                .cause = pair->cause,
                                .detail = diff_describe_context(side, call, scratch),
                                .function = arena_strdup(arena, call->place.function),
                                .written_as = arena_strdup(arena, call->written_as)});
        }
    }
}

static void compare_function(struct comparison *comparison, const struct function_pair *pair,
                             struct arena *scratch)
{
    listed_call_vec olds = list_calls(comparison, pair, false, scratch);
    listed_call_vec news = list_calls(comparison, pair, true, scratch);

    pair_calls(&olds, &news);
    if (pair->is_edited || pair->cause) {
        add_unpaired(comparison, pair, &olds, REMOVED, scratch);
        add_unpaired(comparison, pair, &news, ADDED, scratch);
    }
    VEC_EACH (new, &news)
        if (new->twin != UNPAIRED)
            diff_facts(comparison, pair, olds.items[new->twin].call, new->call, scratch);
    arena_reset(scratch);
}

/* By the function's key. */
static struct map hash_stored_facts(struct side *side)
{
    struct map hashes = {0};

    for (struct db_rows *row = db_query(side->query->db, STORED_FACTS, "l", side->tree->id);
         db_next(row);) {
        uint64_t hash = 0;

        for (int column = 1; column <= 2; column++) {
            size_t length;
            const void *bytes = db_blob(row, column, &length);

            hash = hash_bytes(hash, length ? bytes : "", length);
        }
        int64_t *sum = &map_entry(&hashes, (uint64_t)db_int(row, 0))->number;
        *sum = (int64_t)((uint64_t)*sum + hash);
    }
    return hashes;
}

void diff_calls(struct comparison *comparison)
{
    struct map olds = hash_stored_facts(&comparison->old),
               news = hash_stored_facts(&comparison->new);
    struct arena scratch = {0};

    MAP_EACH (entry, &comparison->changed)
        compare_function(comparison, entry->value, &scratch);
    MAP_EACH (new, &news) {
        const struct map_entry *old = map_find(&olds, new->key);
        const struct function_pair pair = {id_in_tree(comparison->old.tree->id, (int64_t)new->key),
                                           id_in_tree(comparison->new.tree->id, (int64_t)new->key)};

        if (old && old->number != new->number &&
            !map_find(&comparison->changed, (uint64_t)pair.new))
            compare_function(comparison, &pair, &scratch);
    }
    arena_free(&scratch);
    map_free(&olds);
    map_free(&news);
}
