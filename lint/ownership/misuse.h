/* Objects that are missing or gone. */
#ifndef LINT_OWNERSHIP_MISUSE_H
#define LINT_OWNERSHIP_MISUSE_H

#include "lint/ownership/track.h"

enum use {
    USE_DEREFERENCE,
    USE_ARGUMENT,
    USE_OPTIONAL, /* an argument that may be NULL */
    USE_RELEASE,
};

/* False if it was a fault, after which the path has ended. */
bool check_use(struct track *track, struct path *path, struct value pointer, enum use use,
               struct spot spot);
/* For the operand of a release; likewise. */
bool check_released(struct track *track, struct path *path, const struct object *object,
                    const struct life_call *call, struct spot spot);
/* Reports the second release of an object, or that of one whose creation failed. */
void report_misuse(struct track *track, const struct object *object, enum use use,
                   struct spot spot);
void misuse_on_read(struct track *track, struct path *path, const struct access_event *event);
void misuse_after_error_test(struct track *track, struct path *path,
                             const struct call_event *event);
void misuse_on_return(struct track *track, struct path *path, struct value result);

/* Names a use after release at that spot. What other paths find wrong with the call yields to it.
 */
uint64_t claim_of_use(struct spot spot);

#endif
