/* Which exits of a leg do its job, and which only serve it: creating a queue pair also queries the
 * port, maps pages and allocates a doorbell. The names tell, as both sides name a job alike. */
#ifndef QUERY_TRACE_PURPOSE_H
#define QUERY_TRACE_PURPOSE_H

#include "query/trace/leg.h"

/* Whether a command to the device has all the words of a driver's operation. */
bool does_operation(struct tracer *tracer, const char *command, const char *operation);

/* Sets `is_chosen` on the exits, other than plain system calls, that do what `job` names. With
 * `takes_all`, on all of them. False if no exit's name has a word of the job's. */
bool choose_exits(struct leg *leg, const char *job, bool takes_all);

#endif
