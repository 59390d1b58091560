#include <string.h>

#include "cli/audit_options.h"
#include "cli/listing.h"
#include "cli/terminal.h"
#include "query/surface.h"

static void write_function(struct invocation *call, const struct exposed_function *exposed)
{
    struct json_writer json = begin_result(call, &exposed->place);

    jw_string(&json, "function", exposed->function->label);
    jw_string(&json, "entry", exposed->entry->name);
    jw_string(&json, "through", exposed->through);
    jw_string(&json, "caller", name_of(exposed->caller));
    jw_int(&json, "depth", exposed->depth);
    jw_array(&json, "gates");
    VEC_EACH (gate, &exposed->gates)
        jw_string(&json, NULL, gate->text);
    jw_end(&json);
    jw_array(&json, "gate_places");
    VEC_EACH (gate, &exposed->gates) {
        jw_object(&json, NULL);
        write_place(call, &json, &gate->place);
        jw_string(&json, "function", gate->function->label);
        jw_end(&json);
    }
    jw_end(&json);
    jw_end(&json);
}

static void print_function(struct invocation *call, const struct exposed_function *exposed)
{
    begin_line(call, &exposed->place);
    print_styled(STYLE_NAME, "%s", exposed->function->label);
    if (exposed->caller)
        print_styled(STYLE_DIM, " from %s", exposed->entry->name);
    else
        printf(" is an entry point [%s]", exposed->through ? exposed->through : "?");
    VEC_EACH (gate, &exposed->gates) {
        bool is_own = gate->function == exposed->function;

        print_styled(STYLE_NOTE, "; %s %s", is_own ? "tests" : "after", gate->text);
        printf(" at %s:%u", short_path(gate->place.file), gate->place.line);
    }
    putchar('\n');
}

static void report_limits(const struct surface *surface)
{
    struct strbuf members = {0};

    notify("%zu function%s from %zu entry point%s", surface->functions.count,
           plural(surface->functions.count), surface->entry_count, plural(surface->entry_count));
    VEC_EACH (member, &surface->handed_to)
        strbuf_printf(&members, "%s%s", members.length ? ", " : "", *member);
    if (members.length)
        notify("--consumers also follows other code's callbacks in %s", strbuf_text(&members));
    if (surface->blind_calls)
        notify("%zu call%s through a pointer whose target is unknown", surface->blind_calls,
               surface->blind_calls == 1 ? " goes" : "s go");
    strbuf_free(&members);
}

static const struct input_source *chosen_source(struct invocation *call,
                                                const struct conventions *conventions)
{
    const char *name = option_value(call, "from");
    struct strbuf names = {0};

    VEC_EACH (source, &conventions->sources)
        if (name && !strcmp(source->name, name))
            return source;
    VEC_EACH (source, &conventions->sources)
        strbuf_printf(&names, "%s%s", names.length ? ", " : "", source->name);
    error_set(&call->error, "--from needs one of: %s", strbuf_text(&names));
    strbuf_free(&names);
    return NULL;
}

static enum exit_status show(struct invocation *call, struct drivers *drivers)
{
    const struct input_source *source = chosen_source(call, drivers->conventions);
    const struct driver *driver;
    struct surface surface = {0};

    if (!source || !chosen_driver(call, drivers, &driver))
        return STATUS_FAILED;
    if (!driver)
        return fail(call, "--provider is needed");
    if (!driver->name)
        return nothing_found(call, "the index has no kernel driver for '%s'", driver->provider);
    if (!query_surface(drivers, driver, source, option_given(call, "consumers"), &surface,
                       &call->error))
        return STATUS_FAILED;
    if (!surface.entry_count)
        return nothing_found(call, "%s has no indexed entry point for '%s'", driver->name,
                             source->name);
    if (!surface.functions.count)
        return nothing_found(call, "no function is reached");
    for (int is_entry = 1; is_entry >= 0 && !call->json; is_entry--)
        VEC_EACH (exposed, &surface.functions)
            if ((exposed->caller == NULL) == is_entry)
                print_function(call, exposed);
    if (call->json)
        VEC_EACH (exposed, &surface.functions)
            write_function(call, exposed);
    report_limits(&surface);
    return STATUS_OK;
}

static enum exit_status run(struct invocation *call)
{
    struct drivers *drivers = open_drivers(call);

    if (!drivers)
        return STATUS_FAILED;
    enum exit_status status = show(call, drivers);

    drivers_free(drivers);
    return status;
}

static const struct command_option options[] = {
    {"provider", 0, "NAME", "the driver"},
    {"from", 0, "SOURCE", "packet, uverbs, netlink or sysfs"},
    {"consumers", 0, NULL, "also follow the handlers of the device's users"},
    {"conventions", 0, "FILE", "sections that replace those of rules/trace.yaml"},
    {0},
};

const struct command surface_command = {
    .name = "surface",
    .summary = "list the functions that a packet or a request can reach",
    .details = "The entry points come first. Each function has the tests of privileges that stand\n"
               "on a shortest chain to it; they need not guard that call.\n",
    .options = options,
    .reads_index = true,
    .run = run,
};
