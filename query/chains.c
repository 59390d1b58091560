#include "query/chains.h"

#include <string.h>

#include "analyzers/component.h"
#include "base/hash.h"
#include "db/accesses.h"
#include "db/receivers.h"

/* A member whose type is a struct that holds callbacks. */
struct item {
    symbol_id member, record;
};

static const char FILE_OF_FUNCTION[] = "SELECT file_id FROM body WHERE symbol_id = ?";
static const char STORES_BY_CODE[] =
    "SELECT h.function_id, h.origin_body_id, h.origin_line, store.symbol_id"
    "  FROM holding AS h CROSS JOIN body AS origin ON origin.id = h.origin_body_id"
    " CROSS JOIN body AS store ON store.id = h.body_id"
    " WHERE h.member_id = ? AND NOT origin.is_initializer";

static struct component *component_with(struct query *query, struct map *all, int64_t id)
{
    struct map_entry *entry = map_entry(all, (uint64_t)id);

    if (!entry->value)
        entry->value = arena_copy(&query->arena, &(struct component){(uint64_t)id, true},
                                  sizeof(struct component));
    return entry->value;
}

struct chains chains_open(struct query *query)
{
    const struct stored_drivers stored = receivers_get(query->db, &query->arena);
    struct chains chains = {query};
    struct map all = {0};

    VEC_EACH (file, &stored.files)
        map_put(&chains.of_file, (uint64_t)file->part, component_with(query, &all, file->driver));
    VEC_EACH (library, &stored.libraries) {
        struct component *user = component_with(query, &all, library->driver);

        VEC_PUSH_IN(&query->arena, &user->libraries, component_with(query, &all, library->part));
    }
    map_free(&all);
    return chains;
}

void chains_close(struct chains *chains)
{
    map_free(&chains->of_file);
    map_free(&chains->of_function);
    map_free(&chains->dispatches);
    map_free(&chains->items);
    map_free(&chains->passes);
    map_free(&chains->bindings);
}

struct chain chain_for_driver(struct chains *chains, struct drivers *drivers,
                              const struct driver *driver)
{
    const struct query_file *best = NULL;

    MAP_EACH (entry, &chains->of_file) {
        const struct query_file *file = query_file(chains->query, (int64_t)entry->key);

        if (!file->tree->excluded && areas_hold(&driver->areas, file) &&
            (!best || (file->tree == best->tree ? compare_files(file, best) < 0
                                                : is_kernel_tree(drivers, file->tree))))
            best = file;
    }
    return (struct chain){best ? map_get(&chains->of_file, (uint64_t)best->id) : NULL};
}

bool chain_owns(const struct chains *chains, struct chain chain, const struct query_file *file)
{
    return receiver_owns(chain.receiver, map_get(&chains->of_file, (uint64_t)file->id));
}

static bool enter_component(struct chain *chain, const struct component *here)
{
    if (!receiver_admits(chain->receiver, here))
        return false;
    chain->receiver = receiver_at(here, chain->receiver);
    return true;
}

bool chain_enter_file(const struct chains *chains, struct chain *chain, int64_t file_id)
{
    return enter_component(chain, map_get(&chains->of_file, (uint64_t)file_id));
}

bool chain_enter(struct chains *chains, struct chain *chain, const struct symbol *function)
{
    uint64_t id = (uint64_t)function->id;

    if (chains->of_file.count && !map_find(&chains->of_function, id))
        map_put(&chains->of_function, id,
                map_get(&chains->of_file, (uint64_t)db_scalar(chains->query->db, FILE_OF_FUNCTION,
                                                              "l", function->id)));
    return enter_component(chain, map_get(&chains->of_function, id));
}

static uint64_t pass_key(symbol_id caller, uint32_t line, symbol_id callee)
{
    return hash_number(hash_number((uint64_t)caller, line), (uint64_t)callee);
}

static const struct item *item_of(struct chains *chains, symbol_id member, symbol_id record)
{
    struct query *query = chains->query;
    struct item *item = map_get(&chains->items, (uint64_t)member);

    if (item)
        return item;
    item = arena_copy(&query->arena, &(struct item){member, record}, sizeof *item);
    map_put(&chains->items, (uint64_t)member, item);
    const flow_access_vec accesses = flow_accesses(query->db, member, &query->arena);

    VEC_EACH (access, &accesses)
        if (access->role == ACCESS_ADDRESS && access->callee) {
            map_put(&chains->passes,
                    pass_key(access->place.function_id, access->place.line, access->callee), item);
            chains->item_count++;
        }
    return item;
}

static bool has_record_type(struct query *query, symbol_id member, const char *record)
{
    const struct symbol *symbol = query_symbol(query, member);
    const struct definition *definition = symbol ? main_definition(query, symbol) : NULL;
    const char *blank = definition && definition->type ? strrchr(definition->type, ' ') : NULL;

    return blank && !strcmp(blank + 1, record);
}

typedef VEC(const struct item *) item_vec;

static uint64_t binding_key(symbol_id member, symbol_id function)
{
    return hash_number((uint64_t)member, (uint64_t)function);
}

/* A function is given to an item by `init(&x->item, function)` or `x->item.member = function`.
 * Where the line shows no item, NULL stands for any. */
static void find_items(struct chains *chains, const struct symbol *member)
{
    struct query *query = chains->query;

    for (struct db_rows *row = db_query(query->db, STORES_BY_CODE, "l", member->id);
         db_next(row);) {
        const flow_access_vec accesses =
            flow_body_accesses(query->db, db_int(row, 1), &query->arena);
        const struct item *item = NULL;

        VEC_EACH (access, &accesses)
            if (access->place.line == db_int(row, 2) &&
                (access->role == ACCESS_WRITE || access->callee == db_int(row, 3)) &&
                has_record_type(query, access->member, member->owner))
                item = item_of(chains, access->member, member->owner_id);
        struct map_entry *entry =
            map_entry(&chains->bindings, binding_key(member->id, db_int(row, 0)));

        if (!entry->value)
            entry->value = ARENA_NEW(&query->arena, item_vec);
        VEC_PUSH_IN(&query->arena, (item_vec *)entry->value, item);
    }
}

static bool follow_dispatch(struct chains *chains, struct chain *chain, symbol_id member_id,
                            const struct symbol *callee, enum direction direction)
{
    const struct symbol *member = query_symbol(chains->query, member_id);

    if (!member || !member->owner)
        return true;
    if (map_add(&chains->dispatches, (uint64_t)member_id))
        find_items(chains, member);
    const item_vec *items = map_get(&chains->bindings, binding_key(member_id, callee->id));
    const struct item *held = chain->item;

    if (direction == UPWARDS) {
        chain->item = items && items->count == 1 ? items->items[0] : NULL;
        return true;
    }
    if (!held || held->record != member->owner_id)
        return true;
    chain->item = NULL;
    if (!items)
        return true;
    VEC_EACH (item, items)
        if (!*item || *item == held)
            return true;
    return false;
}

bool chain_follow(struct chains *chains, struct chain *chain, const struct symbol *from,
                  const struct call_edge *edge, enum direction direction)
{
    if (!edge->function)
        return true;
    const struct symbol *caller = direction == UPWARDS ? edge->function : from;
    const struct symbol *callee = direction == UPWARDS ? from : edge->function;

    /* A call by name runs, whoever makes it. */
    if (!chain_enter(chains, chain, edge->function) &&
        (edge->kind != EDGE_DIRECT || direction == UPWARDS))
        return false;
    if (edge->kind == EDGE_POINTER)
        return follow_dispatch(chains, chain, edge->member_id, callee, direction);
    const struct item *passed =
        map_get(&chains->passes, pass_key(caller->id, edge->site.line, callee->id));
    const struct item *wanted = chain->item;

    if (!passed)
        return true;
    chain->item = direction == UPWARDS ? NULL : passed;
    return direction == DOWNWARDS || !wanted || wanted == passed ||
           wanted->record != passed->record;
}
