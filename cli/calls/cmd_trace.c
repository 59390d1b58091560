#include "cli/listing.h"
#include "cli/outline.h"
#include "cli/provider.h"
#include "cli/terminal.h"
#include "query/trace.h"

static const char *const arrows[][HOP_KIND_COUNT] = {
    [DOWNWARDS] = {"", "-> ", "-> ", "=> ", "=> ", "|| ", "|| ", "|| "},
    [UPWARDS] = {"", "<- ", "<- ", "<= ", "<= ", "|| ", "|| ", "|| "},
};

static const char *written_name(struct query *query, const struct hop *hop)
{
    return hop->function ? name_of(public_name_of(query, hop->function)) : NULL;
}

static void write_hop(struct invocation *call, const struct hop *hop)
{
    struct json_writer json = begin_result(call, &hop->place);
    const char *written = written_name(call->query, hop);

    jw_string(&json, "function", name_of(hop->function));
    jw_int(&json, "depth", hop->depth);
    jw_string(&json, "edge", hop->edge);
    jw_string(&json, "written_as", written ? written : name_of(hop->function));
    jw_string(&json, "through", hop->through);
    write_place_as(call, &json, "call", &hop->site);
    jw_string(&json, "driver", hop->driver);
    jw_bool(&json, "error_path", hop->on_error_path);
    jw_string(&json, "end", hop_end_names[hop->end]);
    jw_string(&json, "note", hop->note);
    jw_end(&json);
}

static void print_edge(const struct hop *hop, enum direction direction)
{
    fputs(arrows[direction][hop->kind], stdout);
    if (hop->kind == HOP_COMMAND || hop->kind == HOP_FIRMWARE)
        print_styled(STYLE_WARNING, "%s %s%s", hop->edge, hop->through, hop->function ? " " : "");
    else if (hop->kind == HOP_SYSTEM_CALL)
        print_styled(STYLE_WARNING, "%s()", hop->through);
    else if (!hop->function)
        fputs(hop->through, stdout);
}

static void print_hop(struct invocation *call, const struct hop *hop, enum direction direction)
{
    const char *written = written_name(call->query, hop);

    if (call->quickfix && !hop->place.file)
        return;
    if (call->quickfix)
        begin_line(call, &hop->place);
    print_indent(hop->depth);
    print_edge(hop, direction);
    if (hop->function)
        print_styled(STYLE_NAME, "%s", hop->function->label);
    if (written || (hop->function && hop->function->kind == KIND_MACRO))
        printf(" (%s)", written ? written : "macro");
    if (hop->kind == HOP_POINTER && hop->function)
        print_styled(STYLE_DIM, " [%s%s%s]", hop->driver ? hop->driver : "",
                     hop->driver ? ": " : "", hop->through);
    if (hop->on_error_path)
        print_styled(STYLE_ERROR, " (on error)");
    if (hop->end == END_REPEATED)
        print_styled(STYLE_DIM, " (as %s)", hop->continues_below ? "below" : "above");
    if (call->quickfix && hop->note)
        printf(": %s", hop->note);
    end_line(call, &hop->place);
    if (hop->note && !call->quickfix) {
        print_indent(hop->depth + 1);
        print_styled(STYLE_NOTE, "(%s)", hop->note);
        putchar('\n');
    }
}

static void print_dot(struct invocation *call, const hop_vec *hops, enum direction direction)
{
    struct dot_graph graph = dot_begin("trace");

    VEC_EACH (hop, hops) {
        const char *end = hop->note ? hop->note : hop->edge;

        dot_node(&graph, hop->identity, hop->function ? hop->function->label : end,
                 hop->place.file ? shown_path(call, hop->place.file) : "");
        if (hop->depth)
            dot_edge(&graph, direction == UPWARDS ? hop->identity : hop->parent,
                     direction == UPWARDS ? hop->parent : hop->identity, hop->through,
                     hop->kind >= HOP_POINTER);
    }
    dot_end(&graph);
}

static enum exit_status show(struct invocation *call, const hop_vec *hops, enum direction direction)
{
    const char *text = call->arguments.items[0];
    size_t steps = 0, shown = 0;

    VEC_EACH (hop, hops)
        steps += hop->depth > 0;
    if (!hops->count)
        return nothing_found(call, "no body of '%s' is indexed%s", text,
                             option_given(call, "provider") ? " for this provider" : "");
    if (direction == UPWARDS && !steps)
        return nothing_found(call, "no user-space call reaches '%s'", text);
    if (option_given(call, "dot")) {
        print_dot(call, hops, direction);
        return STATUS_OK;
    }
    VEC_EACH (hop, hops) {
        if (hop->place.file && !hop->place.file->selected)
            continue;
        shown++;
        if (call->json)
            write_hop(call, hop);
        else
            print_hop(call, hop, direction);
    }
    if (!steps && hops->items[0].end == END_DRIVER)
        notify("'%s' is a driver's function; --up shows the calls that reach it", text);
    return shown ? STATUS_OK : nothing_found(call, "no hop");
}

static enum exit_status run(struct invocation *call)
{
    const struct conventions *conventions =
        conventions_load(option_value(call, "conventions"), &call->arena, &call->error);
    struct trace_request request = {
        .direction = option_given(call, "up") ? UPWARDS : DOWNWARDS,
        .with_errors = option_given(call, "errors"),
        .with_side_ways = option_given(call, "all"),
        .firmware = option_given(call, "firmware") ? FIRMWARE_ALL : FIRMWARE_BY_NETWORK_DRIVER,
    };
    struct lookup lookup;

    if (!conventions || !sole_format(call, "dot"))
        return STATUS_FAILED;
    enum exit_status status =
        find_symbol_of(call, call->arguments.items[0], 1U << KIND_FUNCTION | 1U << KIND_MACRO,
                       "a function", &lookup);
    if (status != STATUS_OK)
        return status;
    struct drivers *drivers = drivers_load(call->query, conventions);
    if (choose_provider(call, drivers, &request.driver)) {
        hop_vec hops = query_trace(drivers, &lookup, &request);
        status = show(call, &hops, request.direction);
    } else {
        status = STATUS_FAILED;
    }
    drivers_free(drivers);
    return status;
}

static const struct command_option options[] = {
    {"provider", 'p', "NAME", "only this provider and its driver, by either's name"},
    {"up", 0, NULL, "show the user-space calls that reach a function"},
    {"errors", 0, NULL, "also follow clean-up after a failure"},
    {"all", 0, NULL, "also follow the commands and operations that serve the main one"},
    {"firmware", 0, NULL, "go on from any driver to the command that it gives its device"},
    {"dot", 0, NULL, "print a graph for Graphviz"},
    {"conventions", 0, "FILE", "sections that replace those of rules/trace.yaml"},
    {0},
};

const struct command trace_command = {
    .name = "trace",
    .synopsis = "FUNCTION",
    .summary = "follow a user-space call down to the kernel driver, or back",
    .details =
        "Index rdma-core and the kernel into one database. '->' is a call, '=>' a call through\n"
        "a member or table, and '||' the system call. Each line has its function's place.\n",
    .options = options,
    .min_arguments = 1,
    .max_arguments = 1,
    .reads_index = true,
    .is_paged = true,
    .run = run,
};
