/* The chains of all calls share their upper links. Each link is read once and kept with the
 * connection, so time and memory are linear in the depth of calls. */
#include "base/hash.h"
#include "db/body_facts.h"

enum {
    LAST_STEPS = 24
};

struct link {
    struct body_line via, start; /* the latter of the whole chain */
    const struct link *above;
    uint32_t count; /* with those above */
};

static uint64_t key_of(int64_t body_id, uint32_t circumstance_id)
{
    return hash_number((uint64_t)body_id, circumstance_id);
}

/* Goes up to a link that is known, then fills in the new ones on the way down. A loop, which only
 * a damaged database has, ends at a link whose count is still 0. */
static const struct link *link_of(struct db *db, int64_t body_id, struct circumstance is)
{
    struct db_memory *memory = db_memory(db);
    VEC(struct link *) new_links = {0};
    struct arena scratch = {0};
    const struct link *known;

    while (!(known = map_get(&memory->chain_links, key_of(body_id, is.id)))) {
        struct link *link = ARENA_NEW(&memory->arena, struct link);

        *link = (struct link){is.via, is.start};
        map_put(&memory->chain_links, key_of(body_id, is.id), link);
        VEC_PUSH(&new_links, link);
        body_id = is.via.body_id;
        arena_reset(&scratch);
        if (!step_up_chain(db, &is, &scratch))
            break;
    }
    while (new_links.count) {
        struct link *link = new_links.items[--new_links.count];

        if (known && known->count)
            *link = (struct link){link->via, known->start, known, known->count};
        link->count++;
        known = link;
    }
    VEC_FREE(&new_links);
    arena_free(&scratch);
    return known;
}

flow_place_vec body_facts_brief_chain(struct db *db, struct body_facts *body, size_t index)
{
    flow_place_vec *chain = &body->chains[index];

    if (chain->count)
        return *chain;
    const struct link *last =
        link_of(db, body->body_id, body->inherited.circumstances.items[index]);
    const struct link *kept[LAST_STEPS];
    uint32_t count = 0;

    for (const struct link *link = last; link && count < LAST_STEPS; link = link->above)
        kept[count++] = link;
    if (!last)
        return *chain;
    if (last->start.body_id)
        flow_add_place(db, last->start, chain, body->arena);
    if (last->count > count)
        VEC_PUSH_IN(body->arena, chain, (struct flow_place){.line = last->count - count});
    while (count)
        flow_add_place(db, kept[--count]->via, chain, body->arena);
    return *chain;
}
