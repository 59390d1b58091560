#include "cli/audit_options.h"

struct drivers *open_drivers(struct invocation *call)
{
    const struct conventions *conventions =
        conventions_load(option_value(call, "conventions"), &call->arena, &call->error);

    return conventions ? drivers_load(call->query, conventions) : NULL;
}

bool chosen_driver(struct invocation *call, const struct drivers *drivers,
                   const struct driver **driver)
{
    const char *name = option_value(call, "provider");
    struct strbuf names = {0};

    *driver = name ? driver_named(drivers, name) : NULL;
    if (*driver || !name)
        return true;
    VEC_EACH (known, &drivers->all)
        strbuf_printf(&names, "%s%s", names.length ? ", " : "",
                      known->name ? known->name : known->provider);
    error_set(&call->error, "no provider '%s'; the index has %s", name,
              names.length ? strbuf_text(&names) : "none");
    strbuf_free(&names);
    return false;
}
