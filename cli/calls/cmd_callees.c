#include "cli/call_listing.h"
#include "cli/terminal.h"

static struct place place_of_target(struct query *query, const struct flow_target *target)
{
    return place_of_symbol(query, query_symbol(query, target->function_id));
}

static void write_site(struct invocation *call, const struct call_site *site,
                       const flow_target_vec *targets)
{
    struct json_writer json = begin_call(call, site);

    jw_array(&json, "targets");
    VEC_EACH (target, targets) {
        struct place place = place_of_target(call->query, target);
        jw_object(&json, NULL);
        jw_string(&json, "function", target->function);
        jw_string(&json, "edge", edge_kind_names[target->edge]);
        write_place(call, &json, &place);
        jw_end(&json);
    }
    jw_end(&json);
    jw_end(&json);
}

static void print_site(struct invocation *call, const struct call_site *site,
                       const flow_target_vec *targets)
{
    print_call(call, site, NULL);
    if (!site->flow.callee_id && !targets->count)
        print_styled(STYLE_DIM, " (target unknown)");
    putchar('\n');
    VEC_EACH (target, targets) {
        struct place place = place_of_target(call->query, target);
        if (call->quickfix)
            begin_line(call, place.file ? &place : &site->place);
        printf("    => %s()", target->function);
        if (target->edge != EDGE_POINTER)
            print_styled(STYLE_DIM, " [%s]", edge_kind_names[target->edge]);
        end_line(call, &place);
    }
}

static enum exit_status run(struct invocation *call)
{
    const char *text = call->arguments.items[0];
    struct lookup lookup;
    enum exit_status status = find_function(call, text, &lookup);

    if (status != STATUS_OK)
        return status;
    call_site_vec sites = query_callees(call->query, &lookup.symbols);
    VEC_EACH (site, &sites) {
        flow_target_vec targets = flow_targets(call->db, &site->flow, &call->query->arena);
        (call->json ? write_site : print_site)(call, site, &targets);
    }
    if (sites.count)
        return STATUS_OK;
    VEC_EACH (function, &lookup.symbols)
        if (has_body(call->query, *function))
            return nothing_found(call, "'%s' makes no call", text);
    return nothing_found(call, "the body of '%s' is not indexed", text);
}

const struct command callees_command = {
    .name = "callees",
    .synopsis = "FUNCTION",
    .summary = "list the calls that a function makes, and what they can run",
    .min_arguments = 1,
    .max_arguments = 1,
    .reads_index = true,
    .run = run,
};
