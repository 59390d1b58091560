/* What `flow`, `surface` and `unused` have in common. */
#ifndef CLI_AUDIT_OPTIONS_H
#define CLI_AUDIT_OPTIONS_H

#include "cli/command.h"
#include "query/drivers.h"

/* By --conventions. NULL with the invocation's error set; else free it with drivers_free(). */
struct drivers *open_drivers(struct invocation *call);
/* By --provider; NULL if it was not given. False, with the error set, for an unknown one. */
bool chosen_driver(struct invocation *call, const struct drivers *drivers,
                   const struct driver **driver);

#endif
