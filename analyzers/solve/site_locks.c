/* The stored form is a table of the body's distinct locks, then the sites, which index it. */
#include "analyzers/solve/site_locks.h"

#include "analyzers/program_state.h"

enum {
    IS_UNREACHED = 1,
    IS_RUNNING = 2,
    IS_OUTSIDE_INTERRUPTS = 4,
};

struct encoder {
    struct strbuf table, sites, item;
    struct map indexes; /* by the hash of a lock's bytes; counted from 1 */
};

struct named_lock lock_name(const struct program *program, const struct lock *lock,
                            struct arena *arena)
{
    const struct place *place = &lock->place;
    const char *file =
        place->root == PLACE_GLOBAL ? map_get(&program->namesakes, (uint64_t)place->id) : NULL;
    struct named_lock named = {*lock, lock->text, ""};

    if (place->root == PLACE_NAMED ? lock->text[0] == '&' : lock->is_global)
        named.key = arena_printf(arena, "global %s", lock->text);
    if (lock->owner)
        named.class = arena_printf(arena, "(struct %s)->%s", lock->owner, lock->member);
    else if (lock->behind)
        named.class = arena_printf(arena, "*%s", lock->behind);
    else if (place->root == PLACE_GLOBAL || place->root == PLACE_NAMED)
        named.class = file ? arena_printf(arena, "%s in %s", named.key, file) : named.key;
    return named;
}

uint32_t sleep_line(const struct interp_result *result, const struct call_site *site)
{
    if (site->not_running_call < result->site_count)
        site = &result->sites[site->not_running_call];
    return site->insn->pos.line;
}

static void put_uses(struct encoder *encoder, const struct site_lock *uses, uint32_t count)
{
    put_varint(&encoder->sites, count);
    for (uint32_t i = 0; i < count; i++) {
        struct strbuf *item = &encoder->item;

        strbuf_truncate(item, 0);
        lock_encode(item, &uses[i].lock);
        struct map_entry *index =
            map_entry(&encoder->indexes, blob_hash((struct blob){item->data, item->length}));
        if (!index->number) {
            index->number = (int64_t)encoder->indexes.count;
            strbuf_add(&encoder->table, item->data, item->length);
        }
        put_varint(&encoder->sites, (uint64_t)(index->number - 1) * 2 + uses[i].is_certain);
    }
}

static void put_site(struct encoder *encoder, const struct interp_result *result, uint32_t number,
                     bool has_edges)
{
    const struct call_site *site = &result->sites[number];
    uint32_t place_count =
        has_edges && site->is_reached && site->places ? site->insn->call->arg_count : 0;
    bool is_asleep = site->may_be_not_running;

    while (place_count && site->places[place_count - 1].root == PLACE_UNKNOWN)
        place_count--;
    if (!(place_count || site->held_count || site->released_count || site->acquired_count ||
          is_asleep || site->is_running || site->is_outside_interrupts ||
          (has_edges && !site->is_reached)))
        return;
    put_varint(&encoder->sites, number);
    put_varint(&encoder->sites, site->insn->pos.line);
    put_varint(&encoder->sites, !site->is_reached * IS_UNREACHED | site->is_running * IS_RUNNING |
                                    site->is_outside_interrupts * IS_OUTSIDE_INTERRUPTS);
    put_varint(&encoder->sites, is_asleep ? sleep_line(result, site) : 0);
    put_uses(encoder, site->held, site->held_count);
    put_uses(encoder, site->released, site->released_count);
    put_uses(encoder, site->acquired, site->acquired_count);
    strbuf_truncate(&encoder->item, 0);
    for (uint32_t i = 0; i < place_count; i++)
        place_encode(&encoder->item, &site->places[i]);
    put_blob(&encoder->sites, strbuf_text(&encoder->item), encoder->item.length);
}

struct blob site_locks_encode(const struct interp_result *result, const bool *is_listed,
                              const bool *has_edges, struct arena *arena)
{
    struct encoder encoder = {0};
    struct strbuf out = {0};

    for (uint32_t site = 0; site < result->site_count; site++)
        if (is_listed[site] || has_edges[site])
            put_site(&encoder, result, site, has_edges[site]);
    put_varint(&out, encoder.indexes.count);
    strbuf_add(&out, strbuf_text(&encoder.table), encoder.table.length);
    strbuf_add(&out, strbuf_text(&encoder.sites), encoder.sites.length);
    strbuf_free(&encoder.table);
    strbuf_free(&encoder.sites);
    strbuf_free(&encoder.item);
    map_free(&encoder.indexes);
    return blob_finish(&out, arena);
}

typedef VEC(struct named_lock) lock_table;

static lock_use_vec get_uses(struct reader *in, const lock_table *table, struct arena *arena)
{
    lock_use_vec uses;

    GET_ARRAY(in, arena, &uses);
    VEC_EACH (use, &uses) {
        uint64_t number = get_varint(in);

        in->damaged |= number / 2 >= table->count;
        if (!in->damaged)
            *use = (struct lock_use){&table->items[number / 2], number % 2};
    }
    return uses;
}

struct body_locks site_locks_decode(const struct program *program, struct blob bytes,
                                    struct arena *arena)
{
    struct reader in = blob_reader(bytes);
    struct body_locks body = {0};
    lock_table table;

    GET_ARRAY(&in, arena, &table);
    VEC_EACH (named, &table) {
        struct lock lock;

        lock_decode(&in, &lock);
        if (!in.damaged)
            *named = lock_name(program, &lock, arena);
    }
    while (in.next < in.end && !in.damaged) {
        struct site_locks site = {.site = (uint32_t)get_varint(&in)};

        site.line = (uint32_t)get_varint(&in);
        uint64_t flags = get_varint(&in);
        site.is_unreached = flags & IS_UNREACHED;
        site.is_running = flags & IS_RUNNING;
        site.is_outside_interrupts = flags & IS_OUTSIDE_INTERRUPTS;
        site.not_running_line = (uint32_t)get_varint(&in);
        site.held = get_uses(&in, &table, arena);
        site.released = get_uses(&in, &table, arena);
        site.acquired = get_uses(&in, &table, arena);
        site.places.bytes = get_blob(&in, &site.places.length);
        VEC_PUSH_IN(arena, &body.sites, site);
    }
    return in.damaged ? (struct body_locks){0} : body;
}

const struct site_locks *site_locks_find(const struct body_locks *body, uint32_t site)
{
    static const struct site_locks NOTHING;
    const struct site_locks *found = FIND_SITE(&body->sites, site);

    return found ? found : &NOTHING;
}
