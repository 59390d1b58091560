#include "query/drivers.h"

#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/languages.h"
#include "query/refs.h"
#include "query/search.h"

/* The files that store a function in a member of the struct. */
static const char FILES_FILLING[] =
    "SELECT DISTINCT b.file_id, b.symbol_id"
    "  FROM symbol AS m CROSS JOIN holding AS h ON h.member_id = m.id"
    " CROSS JOIN body AS b ON b.id = h.body_id"
    " WHERE m.owner_id = ? AND h.origin_body_id = h.body_id AND b.is_initializer";

/* How many calls may lie between a driver and the library function that installs a table. */
enum {
    LIBRARY_DEPTH = 3
};

/* A file that names a driver's id. */
struct claim {
    const char *id;
    const struct query_file *file;
};

typedef VEC(struct claim) claim_vec;

static bool is_module(const struct query_tree *tree)
{
    return !strcmp(tree->kind, "module");
}

bool is_kernel_tree(const struct drivers *drivers, const struct query_tree *tree)
{
    VEC_EACH (kernel, &drivers->kernels)
        if (*kernel == tree)
            return true;
    return !strcmp(tree->kind, "kernel") || is_module(tree);
}

static symbol_vec id_members(struct drivers *drivers)
{
    struct lookup lookup;
    struct error ignored;

    lookup_symbol(drivers->query, drivers->conventions->driver_member, &lookup, &ignored);
    return lookup.symbols;
}

/* The kernel stores the id in its member. A provider hands it to the library: a mere test of it,
 * as an application may have, makes no provider. */
static void add_claims(struct drivers *drivers, const struct symbol *id, const symbol_vec *members,
                       claim_vec *claims)
{
    const role_set gives = 1U << ROLE_STORE | 1U << ROLE_ARGUMENT | 1U << ROLE_READ;
    reference_vec uses = references_of(drivers->query, id);

    if (is_kernel_tree(drivers, id->tree))
        keep_stores_into(drivers->query, &uses, members);
    VEC_EACH (use, &uses)
        if (gives >> use->role & 1 && is_source_file(use->place.file->path))
            VEC_PUSH_IN(&drivers->query->arena, claims, (struct claim){id->name, use->place.file});
}

static struct query_area folder_of(struct query *query, const struct query_file *file)
{
    const char *base = path_base(file->path);
    size_t length = (size_t)(base - file->path) - (base > file->path);

    return (struct query_area){file->tree, arena_strndup(&query->lasting, file->path, length)};
}

static struct query_area area_of_claim(struct query *query, const struct claim *claim,
                                       const claim_vec *claims)
{
    struct query_area folder = folder_of(query, claim->file);
    const query_area_vec as_list = {&folder, 1, 1};
    bool is_shared = !*folder.path && !is_module(folder.tree);

    VEC_EACH (other, claims)
        is_shared |= strcmp(other->id, claim->id) != 0 && areas_hold(&as_list, other->file);
    return is_shared ? (struct query_area){claim->file->tree, claim->file->path} : folder;
}

static void add_area(struct drivers *drivers, const struct claim *claim, struct query_area area)
{
    struct arena *arena = &drivers->query->lasting;

    if (!drivers->all.count || strcmp(VEC_LAST(&drivers->all).id, claim->id) != 0)
        VEC_PUSH_IN(arena, &drivers->all, (struct driver){.id = claim->id});
    struct driver *driver = &VEC_LAST(&drivers->all);
    if (areas_hold(&driver->areas, claim->file))
        return;
    VEC_PUSH_IN(arena, &driver->areas, area);

    const char **name = is_kernel_tree(drivers, area.tree) ? &driver->name : &driver->provider;
    const char *base = *area.path ? path_base(area.path) : area.tree->name;
    if (!*name)
        *name = arena_strndup(arena, base, strlen(base) - (is_source_file(base) ? 2 : 0));
}

static int compare_claims(const void *left, const void *right)
{
    const struct claim *a = left, *b = right;
    int order = strcmp(a->id, b->id);

    return order ? order : compare_files(a->file, b->file);
}

static int compare_drivers(const void *left, const void *right)
{
    const struct driver *a = left, *b = right;
    int order = strcmp(a->name ? a->name : a->provider, b->name ? b->name : b->provider);

    return order ? order : strcmp(a->id, b->id);
}

struct drivers *drivers_load(struct query *query, const struct conventions *conventions)
{
    struct drivers *drivers = ARENA_NEW(&query->lasting, struct drivers);
    claim_vec claims = {0}, disclaimers = {0};

    *drivers = (struct drivers){query, conventions};
    symbol_vec members = id_members(drivers);
    VEC_EACH (member, &members)
        VEC_PUSH_IN(&query->lasting, &drivers->kernels, (*member)->tree);
    symbol_vec ids = symbols_matching(query, &conventions->driver_ids.globs);
    VEC_EACH (id, &ids)
        if ((*id)->kind == KIND_ENUMERATOR)
            add_claims(drivers, *id, &members,
                       name_set_has(&conventions->driver_ids, (*id)->name) ? &claims
                                                                           : &disclaimers);
    VEC_SORT(&claims, compare_claims);
    VEC_EACH (claim, &claims)
        add_area(drivers, claim, area_of_claim(query, claim, &claims));
    VEC_SORT(&drivers->all, compare_drivers);
    VEC_EACH (disclaimer, &disclaimers) {
        const struct query_file *file = disclaimer->file;
        bool is_claimed_too = false;
        VEC_EACH (claim, &claims)
            is_claimed_too |= claim->file == file;
        if (!is_claimed_too && driver_of_file(drivers, file))
            VEC_PUSH_IN(&query->lasting, &drivers->bypasses,
                        (struct query_area){file->tree, file->path});
    }
    return drivers;
}

void drivers_free(struct drivers *drivers)
{
    map_free(&drivers->fillers);
}

static bool goes_by(const char *known, const char *name)
{
    return known && !strcasecmp(known, name);
}

const struct driver *driver_named(const struct drivers *drivers, const char *name)
{
    VEC_EACH (driver, &drivers->all)
        if (goes_by(driver->provider, name) || goes_by(driver->name, name) ||
            goes_by(driver->id, name))
            return driver;
    return NULL;
}

const struct driver *driver_of_file(const struct drivers *drivers, const struct query_file *file)
{
    VEC_EACH (driver, &drivers->all)
        if (areas_hold(&driver->areas, file))
            return driver;
    return NULL;
}

const char *driver_name_in(const struct drivers *drivers, const struct driver *driver,
                           const struct query_tree *tree)
{
    if (!driver->name || !driver->provider)
        return driver->name ? driver->name : driver->provider;
    return is_kernel_tree(drivers, tree) ? driver->name : driver->provider;
}

/* Gives the library to the drivers that use `symbol`, or use what in the library uses it. */
static void lend_library(struct drivers *drivers, const struct symbol *symbol,
                         struct query_area library, unsigned depth)
{
    const query_area_vec as_list = {&library, 1, 1};
    reference_vec uses = references_of(drivers->query, symbol);

    VEC_EACH (use, &uses) {
        const struct driver *user = driver_of_file(drivers, use->place.file);
        const struct symbol *around = function_around(drivers->query, use);
        if (user)
            VEC_PUSH_IN(&drivers->query->lasting,
                        &drivers->all.items[user - drivers->all.items].libraries, library);
        else if (around && depth < LIBRARY_DEPTH && areas_hold(&as_list, use->place.file))
            lend_library(drivers, around, library, depth + 1);
    }
}

/* A library has a table of operations, and no id. */
static void find_libraries(struct drivers *drivers)
{
    struct query *query = drivers->query;

    if (drivers->knows_libraries)
        return;
    drivers->knows_libraries = true;
    symbol_vec members = id_members(drivers);
    VEC_EACH (member, &members)
        for (struct db_rows *row = db_query(query->db, FILES_FILLING, "l", (*member)->owner_id);
             db_next(row);) {
            const struct query_file *file = query_file(query, db_int(row, 0));
            const struct symbol *table = query_symbol(query, db_int(row, 1));
            if (table && !driver_of_file(drivers, file))
                lend_library(drivers, table, folder_of(query, file), 0);
        }
}

bool driver_uses_file(struct drivers *drivers, const struct driver *driver,
                      const struct query_file *file)
{
    const struct driver *owner = driver_of_file(drivers, file);

    if (owner || !is_kernel_tree(drivers, file->tree))
        return owner == driver;
    find_libraries(drivers);
    return areas_hold(&driver->libraries, file);
}

void keep_to_driver(struct drivers *drivers, const struct driver *driver)
{
    const query_file_vec files = query_files(drivers->query);

    VEC_EACH (file, &files)
        if (!driver_uses_file(drivers, driver, *file) && driver_of_file(drivers, *file))
            query_unselect(drivers->query, *file);
}

static void add_filler(struct query *query, filler_vec *fillers, struct filler filler)
{
    for (size_t i = fillers->count; i-- && fillers->items[i].driver == filler.driver;)
        if (fillers->items[i].function == filler.function)
            return;
    VEC_PUSH_IN(&query->lasting, fillers, filler);
}

static int compare_fillers(const void *left, const void *right)
{
    const struct filler *a = left, *b = right;
    int order = compare_places(&a->place, &b->place);

    return order ? order : strcmp(a->function->name, b->function->name);
}

static filler_vec stores_by_origin(struct drivers *drivers, const struct symbol *member)
{
    implementation_vec stores = implementations_of(drivers->query, member);
    filler_vec named = {0};

    VEC_EACH (store, &stores) {
        struct filler filler = {store->function, driver_of_file(drivers, store->origin.file),
                                store->named_by ? store->origin : store->store};
        filler.place.column += !filler.place.column;
        VEC_PUSH_IN(&drivers->query->arena, &named, filler);
    }
    VEC_SORT(&named, compare_fillers);
    return named;
}

/* The first table that fills a member wins, and a driver installs its own before its library's. */
const filler_vec *fillers_of(struct drivers *drivers, const struct symbol *member)
{
    struct query *query = drivers->query;
    filler_vec *fillers = map_get(&drivers->fillers, (uint64_t)member->id);

    if (fillers)
        return fillers;
    fillers = ARENA_NEW(&query->lasting, filler_vec);
    map_put(&drivers->fillers, (uint64_t)member->id, fillers);
    filler_vec named = stores_by_origin(drivers, member);
    bool can_inherit =
        member->owner && !strcmp(member->owner, drivers->conventions->operations_struct);
    struct map lent = {0};

    VEC_EACH (driver, &drivers->all) {
        size_t before = fillers->count;
        VEC_EACH (one, &named)
            if (one->driver == driver)
                add_filler(query, fillers, *one);
        bool has_own = fillers->count > before;
        VEC_EACH (one, &named) {
            if (!can_inherit || one->driver || !driver_uses_file(drivers, driver, one->place.file))
                continue;
            map_add(&lent, (uintptr_t)one);
            if (!has_own)
                add_filler(query, fillers,
                           (struct filler){one->function, driver, one->place, true});
        }
    }
    VEC_EACH (one, &named)
        if (!one->driver && !map_find(&lent, (uintptr_t)one))
            VEC_PUSH_IN(&query->lasting, fillers, *one);
    map_free(&lent);
    return fillers;
}
