/* The option --provider. */
#ifndef CLI_PROVIDER_H
#define CLI_PROVIDER_H

#include "cli/command.h"
#include "query/drivers.h"

/* Sets `chosen` to NULL if the option was not given. False, with the invocation's error set, for
 * a name that the index does not have. */
bool choose_provider(struct invocation *call, const struct drivers *drivers,
                     const struct driver **chosen);

/* Leaves the other drivers' files out of all answers. Call it before the first question. */
bool narrow_to_provider(struct invocation *call);

#endif
