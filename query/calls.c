#include "query/calls.h"

#include <string.h>

#include "base/hash.h"

static const char HAS_BODY[] = "SELECT EXISTS (SELECT 1 FROM body WHERE symbol_id = ?)";
/* A declaration lies in a file that mentions the name, and so has a binding for an alias. */
static const char ALIASED[] =
    "SELECT b.to_id FROM def AS d"
    "  JOIN binding AS b ON b.file_id = d.file_id AND b.from_id = d.symbol_id"
    " WHERE d.symbol_id = ? AND EXISTS (SELECT 1 FROM body WHERE symbol_id = b.to_id)"
    " ORDER BY b.to_id LIMIT 1";

struct place place_in_flow(struct query *query, const struct flow_place *place)
{
    return (struct place){query_file(query, place->file_id), place->line, place->column};
}

bool has_body(struct query *query, const struct symbol *symbol)
{
    return db_scalar(query->db, HAS_BODY, "l", symbol->id);
}

static const struct symbol *target_of_alias(struct query *query, const struct symbol *function)
{
    symbol_id target = db_scalar(query->db, ALIASED, "l", function->id);
    return target && !symbols_written_as(query, function->name).count ? query_symbol(query, target)
                                                                      : NULL;
}

const struct symbol *implementation_of(struct query *query, const struct symbol *function)
{
    const struct symbol *newest = NULL;

    if (has_body(query, function))
        return function;
    const struct symbol *target = target_of_alias(query, function);
    if (target || function->is_static)
        return target ? target : function;
    symbol_vec versions = symbols_written_as(query, function->name);
    VEC_EACH (version, &versions)
        if ((*version)->tree == function->tree && (*version)->kind == KIND_FUNCTION &&
            (!newest || strverscmp((*version)->name, newest->name) > 0))
            newest = *version;
    return newest ? newest : function;
}

const struct symbol *public_name_of(struct query *query, const struct symbol *function)
{
    const struct definition *definition =
        function->is_static ? NULL : main_definition(query, function);

    if (!definition || !definition->written_name)
        return NULL;
    symbol_vec namesakes = symbols_named(query, definition->written_name);
    VEC_EACH (other, &namesakes)
        if (*other != function && (*other)->kind == KIND_FUNCTION &&
            implementation_of(query, *other) == function)
            return *other;
    return NULL;
}

static void add_sites(struct query *query, call_site_vec *sites, flow_call_vec calls,
                      const struct symbol *reached, bool with_plumbing)
{
    VEC_EACH (call, &calls) {
        struct call_site site = {place_in_flow(query, &call->place),
                                 query_symbol(query, call->place.function_id), reached, *call};
        if (site.caller && (with_plumbing || !call->is_plumbing))
            VEC_PUSH_IN(&query->arena, sites, site);
    }
}

static call_site_vec calls_by_macro(struct query *query, const struct symbol *macro)
{
    call_site_vec sites = {0};
    size_t kept = 0;

    add_sites(query, &sites, flow_calls_by_macro(query->db, macro->name, &query->arena), NULL,
              false);
    VEC_EACH (site, &sites)
        if (site->place.file->tree == macro->tree)
            sites.items[kept++] = *site;
    sites.count = kept;
    return sites;
}

/* A virtual function is also the member of its class's table that its overriders fill. */
static bool is_slot(const struct symbol *symbol)
{
    return symbol->kind == KIND_MEMBER || (symbol->kind == KIND_FUNCTION && symbol->owner);
}

call_site_vec calls_to(struct query *query, const struct symbol *symbol)
{
    struct arena *arena = &query->arena;
    call_site_vec sites = {0};

    if (symbol->kind == KIND_MACRO)
        return calls_by_macro(query, symbol);
    if (is_slot(symbol))
        add_sites(query, &sites, flow_calls_through(query->db, symbol->id, arena), NULL, true);
    if (symbol->kind != KIND_FUNCTION)
        return sites;
    add_sites(query, &sites, flow_calls_to(query->db, symbol->id, arena), symbol, true);
    const struct symbol *target = has_body(query, symbol) ? NULL : target_of_alias(query, symbol);
    if (target)
        add_sites(query, &sites, flow_calls_to(query->db, target->id, arena), target, true);
    const struct symbol *declared = public_name_of(query, symbol);
    if (declared)
        add_sites(query, &sites, flow_calls_to(query->db, declared->id, arena), symbol, true);
    return sites;
}

call_site_vec calls_in(struct query *query, const struct symbol *function)
{
    call_site_vec sites = {0};

    add_sites(query, &sites, flow_calls_in(query->db, function->id, &query->arena), NULL, false);
    return sites;
}

static int compare_calls(const struct call_site *a, const struct call_site *b)
{
    int order = compare_places(&a->place, &b->place);

    if (!order)
        order = strcmp(a->flow.callee, b->flow.callee);
    return order ? order : strcmp(a->caller->name, b->caller->name);
}

/* Of two rows for one call, the one that knows what it reaches comes first. */
static int compare_sites(const void *left, const void *right)
{
    const struct call_site *a = left, *b = right;
    int order = compare_calls(a, b);

    if (order || !a->reached || !b->reached)
        return order ? order : COMPARE(!a->reached, !b->reached);
    order = strcmp(a->reached->name, b->reached->name);
    return order ? order : COMPARE(a->reached->id, b->reached->id);
}

static call_site_vec gather(struct query *query, const symbol_vec *symbols,
                            call_site_vec (*sites_of)(struct query *, const struct symbol *))
{
    call_site_vec found = {0};
    size_t kept = 0;

    VEC_EACH (symbol, symbols) {
        call_site_vec sites = sites_of(query, *symbol);
        VEC_EACH (site, &sites)
            if (site->place.file->selected)
                VEC_PUSH_IN(&query->arena, &found, *site);
    }
    VEC_SORT(&found, compare_sites);
    VEC_EACH (site, &found)
        if (!kept || compare_calls(&found.items[kept - 1], site) != 0)
            found.items[kept++] = *site;
    found.count = kept;
    return found;
}

call_site_vec query_callers(struct query *query, const symbol_vec *symbols)
{
    return gather(query, symbols, calls_to);
}

call_site_vec query_callees(struct query *query, const symbol_vec *symbols)
{
    return gather(query, symbols, calls_in);
}

call_site_vec query_calls_in_file(struct query *query, const struct query_file *file,
                                  bool with_plumbing)
{
    call_site_vec sites = {0};

    add_sites(query, &sites, flow_calls_in_file(query->db, file->id, &query->arena), NULL,
              with_plumbing);
    return sites;
}

implementation_vec implementations_of(struct query *query, const struct symbol *symbol)
{
    implementation_vec found = {0};
    flow_holding_vec holdings = {0};

    if (is_slot(symbol))
        holdings = flow_member_contents(query->db, symbol->id, &query->arena);
    if (!holdings.count && symbol->kind != KIND_MEMBER)
        holdings = flow_holders(query->db, symbol->id, &query->arena);
    VEC_EACH (holding, &holdings) {
        struct implementation one = {
            .member = query_symbol(query, holding->member_id),
            .function = query_symbol(query, holding->function_id),
            .stored_by = query_symbol(query, holding->store.function_id),
            .store = place_in_flow(query, &holding->store),
            .origin = place_in_flow(query, &holding->origin),
        };
        if (one.origin.file != one.store.file || one.origin.line != one.store.line)
            one.named_by = query_symbol(query, holding->origin.function_id);
        if (!one.member || !one.function || !one.stored_by)
            continue;
        /* An overrider stands at its definition, once for all the classes that inherit it. */
        if (one.member->kind == KIND_FUNCTION && place_of_symbol(query, one.function).file) {
            one.store = one.origin = place_of_symbol(query, one.function);
            one.named_by = NULL;
        }
        VEC_PUSH_IN(&query->arena, &found, one);
    }
    return found;
}

static int compare_stores(const struct implementation *a, const struct implementation *b)
{
    int order = compare_places(&a->store, &b->store);

    if (!order)
        order = strcmp(a->member->label, b->member->label);
    if (!order)
        order = strcmp(a->function->name, b->function->name);
    return order ? order : COMPARE(a->function->id, b->function->id);
}

static int compare_implementations(const void *left, const void *right)
{
    const struct implementation *a = left, *b = right;
    int order = compare_stores(a, b);

    return order ? order : compare_places(&a->origin, &b->origin);
}

static uint64_t origin_key(const struct implementation *one)
{
    uint64_t pair = hash_number((uint64_t)one->member->id, (uint64_t)one->function->id);

    return hash_number(hash_number(pair, (uint64_t)one->origin.file->id), one->origin.line);
}

implementation_vec query_implementations(struct query *query, const symbol_vec *symbols)
{
    implementation_vec found = {0};
    struct map stored_by_name = {0};
    size_t kept = 0;

    VEC_EACH (symbol, symbols) {
        implementation_vec all = implementations_of(query, *symbol);
        VEC_EACH (one, &all)
            if (!one->named_by)
                map_add(&stored_by_name, origin_key(one));
        VEC_EACH (one, &all)
            if (one->store.file->selected &&
                !(one->named_by && map_find(&stored_by_name, origin_key(one))))
                VEC_PUSH_IN(&query->arena, &found, *one);
    }
    map_free(&stored_by_name);
    VEC_SORT(&found, compare_implementations);
    VEC_EACH (one, &found)
        if (!kept || compare_stores(&found.items[kept - 1], one) != 0)
            found.items[kept++] = *one;
    found.count = kept;
    return found;
}
