#include "cli/call_listing.h"

static enum exit_status list_every_site(struct fact_listing *listing)
{
    struct invocation *call = listing->call;
    query_file_vec files = query_files(call->query);

    VEC_EACH (file, &files) {
        if (ferror(stdout))
            break;
        arena_reset(&call->query->arena);
        call_site_vec sites = query_calls_in_file(call->query, *file, option_given(call, "all"));
        print_caller_info(listing, &sites);
    }
    end_fact_listing(listing);
    return listing->sites ? STATUS_OK : nothing_found(call, "no call");
}

static enum exit_status run(struct invocation *call)
{
    struct lookup lookup;
    struct fact_listing listing = {call, &lookup, .with_via = !option_given(call, "no-via")};

    if (!option_choices(call, "type", fact_type_names, FACT_TYPE_COUNT, &listing.types))
        return STATUS_FAILED;
    if (!call->arguments.count)
        return list_every_site(&listing);

    const char *text = call->arguments.items[0];
    enum exit_status status = find_callable(call, text, &lookup);
    if (status != STATUS_OK)
        return status;
    call_site_vec sites = query_callers(call->query, &lookup.symbols);
    print_caller_info(&listing, &sites);
    end_fact_listing(&listing);
    report_unseen_calls(call, &lookup);
    return sites.count ? STATUS_OK : nothing_found(call, "no call of '%s'", text);
}

static const struct command_option options[] = {
    {"type", 0, "TYPE,...", "only facts of these types, such as LOCK2; repeatable"},
    {"no-via", 0, NULL, "leave out the chains behind locks and contexts"},
    {"all", 0, NULL, "also list the calls in macros' own checks"},
    {0},
};

const struct command caller_info_command = {
    .name = "caller-info",
    .synopsis = "[FUNCTION]",
    .summary = "show the values, locks and context at each call",
    .details = "Without a function, every call site is listed; narrow that with --in.\n",
    .options = options,
    .max_arguments = 1,
    .reads_index = true,
    .run = run,
};
