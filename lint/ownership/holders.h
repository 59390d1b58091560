/* Where objects are kept. */
#ifndef LINT_OWNERSHIP_HOLDERS_H
#define LINT_OWNERSHIP_HOLDERS_H

#include "lint/ownership/track.h"

enum reach {
    REACH_LOST,
    REACH_KEPT,     /* in memory that outlives the frame */
    REACH_RETURNED, /* in or behind the frame's result */
};

/* Who can still get at the object when `frame` returns `result`; with no frame, right now. */
enum reach object_reach(const struct track *track, struct path *path, const struct object *object,
                        const struct frame *frame, struct value result);
/* True if it is stored in what `pointer` points to, or in what that points to. */
bool object_is_behind(const struct path *path, const struct object *object, struct value pointer);
bool object_is_in_global(const struct track *track, const struct path *path,
                         const struct object *object);
/* Adds to its history, unless the address is a local's; the caller puts it. */
void object_add_holder(struct path *path, struct object *object, struct value address);
/* Notes a store of an object, or of memory that may come to hold one. */
void holders_on_edge(struct track *track, struct path *path);
void holders_on_store(struct track *track, struct path *path, const struct access_event *event);
/* If it is a new allocation, others may now know of it; that holds on all paths. */
void memory_share(struct track *track, struct path *path, struct value pointer);
/* True if the way to the lvalue has an index that varies. */
bool is_element(const struct ir_expr *lvalue);
/* Identifies the memory that an address lies in; all globals are one. */
value_id container_of_address(const struct path *path, struct value address);
uint64_t member_route(uint64_t below, const struct ir_field *field);
link_vec links_to(const struct track *track, const struct path *path, struct value value);

#endif
