#include "cli/provider.h"

bool choose_provider(struct invocation *call, const struct drivers *drivers,
                     const struct driver **chosen)
{
    const char *name = option_value(call, "provider");
    struct strbuf names = {0};

    *chosen = name ? driver_named(drivers, name) : NULL;
    if (!name || *chosen)
        return true;
    VEC_EACH (driver, &drivers->all)
        strbuf_printf(&names, "%s%s", names.length ? ", " : "",
                      driver->provider ? driver->provider : driver->name);
    return error_set(&call->error, "the index has no provider or driver '%s'; it has %s", name,
                     drivers->all.count ? strbuf_finish(&names, &call->arena) : "none");
}

bool narrow_to_provider(struct invocation *call)
{
    const struct driver *chosen;

    if (!option_given(call, "provider"))
        return true;
    const struct conventions *conventions = conventions_load(NULL, &call->arena, &call->error);
    struct drivers *drivers = conventions ? drivers_load(call->query, conventions) : NULL;
    bool is_known = drivers && choose_provider(call, drivers, &chosen);

    if (is_known)
        keep_to_driver(drivers, chosen);
    if (drivers)
        drivers_free(drivers);
    return is_known;
}
