/* Below a driver's operation: to the function that names a command to the device, and from there to
 * the one that sends it. Only calls by name are followed. */
#ifndef QUERY_TRACE_FIRMWARE_H
#define QUERY_TRACE_FIRMWARE_H

#include "query/trace/route.h"

/* As far as the request's `firmware` allows. */
void follow_to_firmware(struct route *route, const struct state *driver, const char *operation);

/* For moves_from(). */
move_vec moves_below_driver(struct tracer *tracer, const struct state *state);

#endif
