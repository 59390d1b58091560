/* Objects and flags as marks on a path, and the sites that create them. */
#ifndef LINT_OWNERSHIP_OBJECTS_H
#define LINT_OWNERSHIP_OBJECTS_H

#include "lint/ownership/track.h"

bool object_at(const struct track *track, const struct path *path, struct value value,
               struct object *out);
/* The object that the pointer points into. */
bool object_under(const struct track *track, const struct path *path, struct value pointer,
                  struct object *out);
/* Steps through the objects, from a zeroed `cursor`. They may be changed meanwhile. */
bool object_next(const struct track *track, const struct path *path, struct mark *cursor,
                 struct object *out);
#define EACH_OBJECT(object, track, path) \
    for (struct mark object##_at = {0}; object_next(track, path, &object##_at, &(object));)
void object_put(struct path *path, const struct object *object);
void object_forget(struct path *path, struct value value);
/* Adds to its history; the caller puts it. */
void object_escape(struct path *path, struct object *object, struct escape escape);
/* Somebody else answers for it from here on. */
void object_settle(struct track *track, struct path *path, struct object *object);
/* It has no handle of its own. */
bool object_is_on_host(const struct object *object);
/* "the queue pair 'ctx->qp'". */
const char *object_title(const struct track *track, const struct object *object);

/* False after a join with a path whose objects differ, or after memory was forgotten wholesale:
 * such a path may have lost what explains its objects' states. */
bool path_is_exact(const struct path *path);
bool path_has_flag(const struct path *path, enum path_flag flag);
/* Until the current frame returns, what is released depends on a count of references. */
void path_set_counting(struct path *path, bool is_counting);
bool path_is_counting(const struct path *path);
void path_add_flag(struct path *path, enum path_flag flag);
bool memory_is_freed(const struct path *path, struct value root);
void memory_set_freed(struct path *path, struct value root);
uint64_t merge_marks(void *context, uint32_t slot, uint64_t a, uint64_t b);

/* `variant` tells apart the creations of one summary. */
struct site *site_at(struct track *track, struct spot spot, const struct life_call *call,
                     const struct life_kind *kind, uint64_t variant);

void site_settled_at(struct track *track, struct site *site, struct spot spot);

#endif
