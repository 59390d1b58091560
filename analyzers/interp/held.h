/* The locks that a path has taken or released. */
#ifndef ANALYZERS_INTERP_HELD_H
#define ANALYZERS_INTERP_HELD_H

#include "analyzers/interp/state.h"

/* held.c */

void take_lock(struct path *path, struct held_lock lock);
/* With `is_outright`, however often it was taken. */
void release_lock(struct path *path, struct held_lock lock, bool is_outright);
void downgrade_lock(struct path *path, struct held_lock lock);
/* A condition in shared memory is read anew after a lock is taken, so the path that took the lock
 * under it may now find it false. If `tested` says so, forgets the locks that are not `common`. */
void forget_guarded_locks(struct path *path, value_id tested, const struct held_lock *common,
                          uint32_t common_count);
/* Of the locks and the task's state. */
uint64_t hash_locks(const struct path *path);
/* True if a join would keep them all, by their text at least. */
bool locks_look_alike(const struct path *a, const struct path *b);
/* True if those of `into` changed. */
bool join_locks(struct path *into, const struct path *other);
/* Makes `*locks` cover `other` too; true if it changed. */
bool join_lock_lists(struct interp *run, const struct held_lock **locks, uint32_t *count,
                     const struct held_lock *other, uint32_t other_count);

/* lock_names.c */

/* The lock that an operation of the current call is about. */
struct held_lock lock_of_call(struct path *path, const struct call_event *event,
                              const struct api_lock_op *op);
/* A lock in the summary of the function that is being called, as the caller sees it. */
struct held_lock lock_of_summary(struct path *path, const struct call_event *event,
                                 const struct summary_lock *from);

#endif
