/* What C++ adds: objects that are known by their owner's name, constructors that throw, and smart
 * pointers that have been emptied. */
#ifndef LINT_OWNERSHIP_CLASSES_H
#define LINT_OWNERSHIP_CLASSES_H

#include "lint/ownership/track.h"

/* The text of an lvalue in a method or behind a reference, as the outermost caller that can would
 * write it. Sets `*depth` to that of its frame. */
const char *name_in_caller(struct arena *arena, const struct frame *frame,
                           const struct ir_expr *lvalue, uint32_t *depth);
/* An object whose constructor throws is gone, and its destructor does not run. */
void classes_on_throw(struct path *path);
void classes_on_store(struct path *path, const struct access_event *event);
/* False if the pointer is NULL for having been moved from; the path has then ended. */
bool check_emptied(struct track *track, struct path *path, struct value pointer, struct spot spot);
/* Where the copy was made, if the two releases are those of one destructor on two objects. */
bool is_release_by_copy(struct spot first, struct spot second, struct spot *copy);
/* The text of a pointer; for a deleter's parameter, that of the smart pointer. */
const char *name_of_deleted(struct arena *arena, const struct frame *frame,
                            const struct ir_expr *pointer);
/* What an iterator finds there is what `map[key]` was given. */
bool is_entry_of_map(const struct ir_field *field);
/* A smart pointer that is given a new object releases its old one, but mostly has none. */
bool is_replaced_by_owner(const struct track *track, const struct path *path,
                          const struct object *gone);
/* Of the destructors that such a call can reach, only the one of the object's class is meant. */
bool ends_object_of_unknown_class(struct path *path, const struct call_event *event);

#endif
