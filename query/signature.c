#include "query/signature.h"

#include <string.h>

#include "query/calls.h"
#include "query/refs.h"

const char *const signature_role_names[SIGNATURE_ROLE_COUNT] = {"definition", "prototype", "call",
                                                                "address", "call-through"};

static int compare_parts(const void *left, const void *right)
{
    const struct signature_part *a = left, *b = right;
    int order = compare_places(&a->place, &b->place);

    if (!order)
        order = COMPARE(a->role, b->role);
    return order ? order : strcmp(a->symbol->name, b->symbol->name);
}

static void add_function(struct query *query, const struct symbol *function,
                         signature_part_vec *parts)
{
    const symbol_vec named = symbols_named(query, function->name);
    struct lookup lookup = {function->name};

    VEC_EACH (symbol, &named)
        if (*symbol == function || ((*symbol)->kind == KIND_TOKEN && !function->is_static &&
                                    (*symbol)->tree == function->tree))
            VEC_PUSH_IN(&query->arena, &lookup.symbols, *symbol);
    const definition_vec definitions = query_definitions(query, &lookup.symbols);
    const reference_vec uses = query_references(query, &lookup, ALL_ROLES);

    VEC_EACH (definition, &definitions)
        VEC_PUSH_IN(&query->arena, parts,
                    (struct signature_part){definition->place,
                                            definition->kind == KIND_PROTOTYPE
                                                ? SIGNATURE_PROTOTYPE
                                                : SIGNATURE_DEFINITION,
                                            function, NULL, definition->resolved});
    VEC_EACH (use, &uses)
        VEC_PUSH_IN(&query->arena, parts,
                    (struct signature_part){
                        use->place, use->role == ROLE_CALL ? SIGNATURE_CALL : SIGNATURE_ADDRESS,
                        function, function_around(query, use), use->symbol == function});
}

signature_part_vec query_signature_parts(struct query *query, const struct symbol *member)
{
    const implementation_vec stores = implementations_of(query, member);
    signature_part_vec parts = {0};
    struct map seen = {0};

    if (!stores.count)
        return parts;
    const call_site_vec sites = calls_to(query, member);

    VEC_EACH (store, &stores)
        if (map_add(&seen, (uint64_t)store->function->id))
            add_function(query, store->function, &parts);
    VEC_EACH (site, &sites)
        if (site->place.file->selected)
            VEC_PUSH_IN(&query->arena, &parts,
                        (struct signature_part){site->place, SIGNATURE_CALL_THROUGH, member,
                                                site->caller, true});
    map_free(&seen);
    VEC_SORT(&parts, compare_parts);
    VEC_UNIQUE(&parts, compare_parts);
    return parts;
}
