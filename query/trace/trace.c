#include "query/trace.h"

#include <string.h>

#include "query/trace/directions.h"
#include "query/trace/steps.h"

const char *called_name(struct query *query, const struct symbol *function)
{
    const struct symbol *declared = public_name_of(query, function);

    return declared ? declared->name : function->name;
}

static bool is_active(struct query *query, const struct symbol *macro)
{
    const struct definition *definition = main_definition(query, macro);

    return definition && definition->resolved;
}

/* A public macro stands before the function that it hides, and a public name for its newest
 * version alone. The side on which the trace begins comes before either. */
static int preference(struct tracer *tracer, const struct symbol *symbol,
                      const struct lookup *lookup)
{
    bool upwards = tracer->request->direction == UPWARDS;
    const struct function_steps *found = steps_of(tracer, symbol);
    bool is_macro = symbol->kind == KIND_MACRO;

    if (is_macro ? upwards || !found->steps.count : !found->file && !upwards)
        return 0;
    if (is_macro && !is_active(tracer->query, symbol))
        return 0;
    bool has_the_name = !lookup->name || !strcmp(called_name(tracer->query, symbol), lookup->name);
    return 1 + has_the_name + is_macro +
           4 * (is_kernel_tree(tracer->drivers, symbol->tree) == upwards);
}

static symbol_vec choose_starts(struct tracer *tracer, const struct lookup *lookup)
{
    symbol_vec starts = {0};
    int best = 1;

    VEC_EACH (named, &lookup->symbols) {
        if ((*named)->kind != KIND_FUNCTION && (*named)->kind != KIND_MACRO)
            continue;
        const struct symbol *symbol =
            (*named)->kind == KIND_MACRO ? *named : implementation_of(tracer->query, *named);
        int rank = preference(tracer, symbol, lookup);
        if (rank > best)
            starts.count = 0;
        if (rank < best || symbols_include(&starts, symbol))
            continue;
        best = rank;
        VEC_PUSH_IN(tracer->arena, &starts, symbol);
    }
    sort_by_definition(tracer->query, &starts);
    return starts;
}

hop_vec query_trace(struct drivers *drivers, const struct lookup *lookup,
                    const struct trace_request *request)
{
    struct query *query = drivers->query;
    struct tracer tracer = {query, &query->arena, drivers, drivers->conventions, request};
    struct route route = {&tracer};
    struct trace_cache own = {0}, *cache = drivers->for_traces ? drivers->for_traces : &own;

    tracer.steps = cache->steps;
    tracer.handlers = cache->handlers;
    if (request->driver)
        VEC_PUSH_IN(tracer.arena, &tracer.wanted, request->driver);
    symbol_vec starts = choose_starts(&tracer, lookup);
    if (starts.count)
        (request->direction == UPWARDS ? trace_up : trace_down)(&route, &starts);

    map_free(&route.nodes);
    *cache = (struct trace_cache){tracer.steps, tracer.handlers};
    map_free(&own.steps);
    map_free(&own.handlers);
    map_free(&tracer.leads_to_goal);
    strmap_free(&tracer.objects);
    arena_free(&tracer.scratch);
    return route.hops;
}
