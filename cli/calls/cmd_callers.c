#include "cli/call_listing.h"
#include "cli/terminal.h"

static void print_unindexed_caller(struct invocation *call, const struct place *place,
                                   const struct flow_escape *escape, const char *function)
{
    static const char CALLER[] = "(unindexed or unknown code)";
    const char *through = escape->through ? escape->through : function;

    if (call->json) {
        struct json_writer json = begin_result(call, place);
        jw_string(&json, "caller", CALLER);
        jw_string(&json, "callee", through);
        jw_string(&json, "written_as", through);
        jw_bool(&json, "indirect", true);
        jw_string(&json, "edge", "unindexed");
        jw_string(&json, "target", function);
        jw_string(&json, "given_by", escape->place.function);
        jw_end(&json);
        return;
    }
    begin_line(call, place);
    printf("%s => %s()", CALLER, function);
    if (escape->through)
        print_styled(STYLE_DIM, " [%s gives it to %s]", escape->place.function, through);
    else
        print_styled(STYLE_DIM, " [its address is given away here]");
    putchar('\n');
}

static size_t print_unindexed_callers(struct invocation *call, const struct lookup *lookup)
{
    size_t shown = 0;

    VEC_EACH (symbol, &lookup->symbols) {
        const flow_escape_vec escapes = flow_escapes(call->db, (*symbol)->id, &call->query->arena);

        VEC_EACH (escape, &escapes) {
            const struct place place = place_in_flow(call->query, &escape->place);

            if (!place.file->selected)
                continue;
            print_unindexed_caller(call, &place, escape, (*symbol)->label);
            shown++;
        }
    }
    return shown;
}

static enum exit_status run(struct invocation *call)
{
    const char *text = call->arguments.items[0];
    bool direct_only = option_given(call, "direct");
    struct lookup lookup;
    enum exit_status status = find_callable(call, text, &lookup);
    size_t shown = 0;

    if (status != STATUS_OK)
        return status;
    call_site_vec sites = query_callers(call->query, &lookup.symbols);
    VEC_EACH (site, &sites) {
        if (direct_only && site->flow.edge != EDGE_DIRECT)
            continue;
        shown++;
        if (call->json) {
            struct json_writer json = begin_call(call, site);
            jw_string(&json, "target", name_of(site->reached));
            jw_end(&json);
        } else {
            print_call(call, site,
                       site->reached ? distinct_name(call, &lookup, site->reached) : NULL);
            putchar('\n');
        }
    }
    shown += direct_only ? 0 : print_unindexed_callers(call, &lookup);
    report_unseen_calls(call, &lookup);
    return shown ? STATUS_OK : nothing_found(call, "no call of '%s'", text);
}

static const struct command_option options[] = {
    {"direct", 0, NULL, "only calls that name the function"},
    {0},
};

const struct command callers_command = {
    .name = "callers",
    .synopsis = "FUNCTION",
    .summary = "list the calls of a function, through pointers too",
    .details = "FUNCTION can also be a macro, or a STRUCT.MEMBER that is called through.\n"
               "'=>' marks a function that the call reaches without naming it.\n",
    .options = options,
    .min_arguments = 1,
    .max_arguments = 1,
    .reads_index = true,
    .run = run,
};
