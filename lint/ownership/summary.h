/* The typestate section of a function's summary. */
#ifndef LINT_OWNERSHIP_SUMMARY_H
#define LINT_OWNERSHIP_SUMMARY_H

#include "lint/ownership/track.h"

/* What a call that was not followed can do, besides what it certainly does. */
struct powers {
    kind_set creates, releases;
    bool is_unknown, drops_reference;
};

/* `section` may be NULL in these two. */
void summary_add_powers(const struct track *track, const struct section *section, unsigned results,
                        struct powers *powers);
/* True if its function itself may release an argument, or what it finds from one by an offset. */
bool summary_may_release_argument(const struct section *section, const struct life_kind *kind);
/* True if stepping into its function would show more. */
bool summary_has_details(const struct section *section);
/* The run's function does what a callee may, where that is not followed. */
void summary_inherit(struct track *track, const struct section *callee, unsigned results);
/* Before a call of the API that is no creation. */
void summary_on_api_call(struct track *track, struct path *path, const struct call_event *event,
                         const struct life_call *call);
void summary_on_offer(struct track *track, struct path *path, const struct object *offer);
void summary_on_return(struct track *track, struct path *path, struct value result);
void summary_finish(struct track *track);
/* Before a call that is not stepped into: does it release again what a member still points to? */
void summary_check_releases(struct track *track, struct path *path, const struct call_event *event,
                            const struct section *callee);
typedef void unfollowed_hook(struct track *track, struct path *path, const struct call_event *event,
                             unsigned results);
/* Splits the path by the callee's outcomes. On each, `go_on` sees to what is uncertain, and then
 * all else is done. */
void summary_apply(struct track *track, struct path *path, const struct call_event *event,
                   const struct section *callee, unfollowed_hook *go_on);

#endif
