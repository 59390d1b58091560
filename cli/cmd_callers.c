#include "cli/call_listing.h"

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
