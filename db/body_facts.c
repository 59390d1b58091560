#include "db/body_facts.h"

#include "base/map.h"

static const char SITE_FACTS[] = "SELECT data FROM site_facts WHERE body_id = ?";
static const char INHERITED[] = "SELECT data FROM inherited WHERE body_id = ?";
static const char PLACE[] = "SELECT t.name, f.path, s.name, b.file_id, b.symbol_id"
                            "  FROM body AS b"
                            "  JOIN file AS f ON f.id = b.file_id"
                            "  JOIN tree AS t ON t.id = f.tree_id"
                            "  JOIN symbol AS s ON s.id = b.symbol_id"
                            " WHERE b.id = ?";

struct body_facts *body_facts_new(int64_t body_id, struct arena *arena)
{
    const struct body_facts body = {.body_id = body_id, .arena = arena};

    return arena_copy(arena, &body, sizeof body);
}

struct inherited body_inherited(struct db *db, int64_t body_id, struct arena *arena)
{
    struct inherited inherited = {0};

    for (struct db_rows *row = db_query(db, INHERITED, "l", body_id); db_next(row);) {
        size_t length;
        const void *bytes = db_blob(row, 0, &length);

        inherited = inherited_decode(arena_copy(arena, bytes, length), length, arena);
    }
    return inherited;
}

static void load(struct db *db, struct body_facts *body)
{
    struct strbuf plain = {0};

    for (struct db_rows *row = db_query(db, SITE_FACTS, "l", body->body_id); db_next(row);) {
        size_t length;
        const void *bytes = db_blob(row, 0, &length);

        if (!bytes_expand(bytes, length, &plain))
            strbuf_truncate(&plain, 0);
    }
    size_t length = plain.length;
    struct reader in = reader_of(strbuf_finish(&plain, body->arena), length);

    while (in.next < in.end && !in.damaged) {
        struct site_facts site;

        site_facts_decode(&in, &site, body->arena);
        VEC_PUSH_IN(body->arena, &body->sites, site);
    }
    body->inherited = body_inherited(db, body->body_id, body->arena);
    body->chains = ARENA_ARRAY(body->arena, flow_place_vec, body->inherited.circumstances.count);
    body->is_loaded = true;
}

static int compare_sites(const void *a, const void *b)
{
    return COMPARE(((const struct site_facts *)a)->site, ((const struct site_facts *)b)->site);
}

struct site_facts body_facts_at(struct db *db, struct body_facts *body, uint32_t site)
{
    const struct site_facts empty = {.site = site, .is_reached = true};

    if (!body->is_loaded)
        load(db, body);
    const struct site_facts *found =
        body->sites.count
            ? bsearch(&empty, body->sites.items, body->sites.count, sizeof empty, compare_sites)
            : NULL;
    return found ? *found : empty;
}

/* NULL if there is no such body. */
static const struct flow_place *place_of_body(struct db *db, int64_t body_id)
{
    struct db_memory *memory = db_memory(db);
    struct flow_place *place = map_get(&memory->body_places, (uint64_t)body_id);

    if (place)
        return place;
    for (struct db_rows *row = db_query(db, PLACE, "l", body_id); db_next(row);) {
        place = ARENA_NEW(&memory->arena, struct flow_place);
        *place = (struct flow_place){.tree = db_copy(row, 0, &memory->arena),
                                     .path = db_copy(row, 1, &memory->arena),
                                     .function = db_copy(row, 2, &memory->arena),
                                     .file_id = db_int(row, 3),
                                     .function_id = db_int(row, 4)};
        map_put(&memory->body_places, (uint64_t)body_id, place);
    }
    return place;
}

void flow_add_place(struct db *db, struct body_line place, flow_place_vec *places,
                    struct arena *arena)
{
    const struct flow_place *body = place_of_body(db, place.body_id);

    if (body) {
        VEC_PUSH_IN(arena, places, *body);
        VEC_LAST(places).line = place.line;
    }
}

bool step_up_chain(struct db *db, struct circumstance *link, struct arena *scratch)
{
    if (!link->continues)
        return false;
    struct inherited above = body_inherited(db, link->via.body_id, scratch);

    VEC_EACH (other, &above.circumstances)
        if (other->id == link->via_id) {
            *link = *other;
            return true;
        }
    return false;
}

flow_place_vec body_facts_chain(struct db *db, struct body_facts *body, size_t index)
{
    flow_place_vec *chain = &body->chains[index];
    struct circumstance link = body->inherited.circumstances.items[index];
    struct arena scratch = {0};
    struct map seen = {0}; /* a damaged database could hold a loop */

    if (chain->count)
        return *chain;
    do {
        arena_reset(&scratch);
        flow_add_place(db, link.via, chain, body->arena);
    } while (map_add(&seen, (uint64_t)link.via.body_id + link.via_id) &&
             step_up_chain(db, &link, &scratch));
    if (link.start.body_id)
        flow_add_place(db, link.start, chain, body->arena);
    for (size_t i = 0; i < chain->count / 2; i++) {
        struct flow_place first = chain->items[i];

        chain->items[i] = chain->items[chain->count - 1 - i];
        chain->items[chain->count - 1 - i] = first;
    }
    arena_free(&scratch);
    map_free(&seen);
    return *chain;
}
