/* What one function builds, and another destroys. */
#ifndef LINT_OWNERSHIP_MEMBERS_H
#define LINT_OWNERSHIP_MEMBERS_H

#include "lint/ownership/track.h"

void members_learn_object(struct track *track, struct path *path, const struct object *object);
void members_on_release(struct track *track, struct path *path, const struct object *released);
/* The fact that what `user` leads to uses what `used` leads to, from one base. */
uint64_t fact_uses(const struct link *user, const struct link *used);
/* The fact that the program was seen to store a new object there. */
uint64_t fact_filled(const struct link *link);
/* The fact that a function releases several objects of the kind. */
uint64_t fact_several(const struct ir_body *body, const struct life_kind *kind);
/* The fact that the use of this untested result has been reported. */
uint64_t fact_noticed(const struct object *object);
/* The fact that a caller deals with the object after the function has ended so. */
uint64_t fact_left(const struct object *object, const struct ir_body *body, enum ending ending);
/* The fact that a caller which may clean up what is `left` was not followed there. */
uint64_t fact_uncovered(uint64_t left);
/* The fact that on some path, what the link leads to goes before the release at `spot`. */
uint64_t fact_goes_first(const struct link *link, struct spot spot);
/* The fact that some channel serves several objects. */
uint64_t fact_shared_channel(const struct life_kind *kind);

/* Plain memory is freed: is it in a member that some function fills with a list? */
void members_on_free(struct track *track, struct path *path, struct value memory, struct spot spot);

#endif
