/* Positions, and findings at them. */
#ifndef LINT_OWNERSHIP_SPOTS_H
#define LINT_OWNERSHIP_SPOTS_H

#include "lint/ownership/track.h"

struct spot spot_of(const struct path *path, const struct ir_insn *insn, struct ir_pos pos);
/* Equal for frames that the same chain of calls leads to. */
uint64_t frame_key(const struct frame *frame);
uint64_t spot_key(struct spot spot);
/* Likewise, and the same in every run, for facts. */
uint64_t lasting_key(struct spot spot);
/* The call in `frame` that leads to the spot, or the spot itself; false if it lies elsewhere. */
bool spot_seen_from(struct spot spot, const struct frame *frame, struct spot *out);
/* The spot, or the call that leads to it, in the innermost function that also leads to `other`. */
struct spot spot_beside(struct spot spot, struct spot other);
/* The spot, or the call that leads to it through functions which only make one call. */
struct spot spot_outside_wrappers(struct spot spot);
bool spot_lies_in_loop(struct spot spot, const struct frame *frame, const struct ir_block *head,
                       const struct ir_block *latch);
struct code_place spot_place(struct spot spot);
const struct ir_block *block_of(const struct ir_body *body, const struct ir_insn *insn);
/* One flag for each block: it leads to `target` without passing `barrier`, which may be NULL. */
void mark_blocks_leading_to(const struct ir_body *body, const struct ir_block *target,
                            const struct ir_block *barrier, bool *flags);

/* The arm that the branch has taken is left by nothing but a `goto`, or the run's own `return`. */
bool arm_ends_in_jump(const struct track *track, const struct step *branch);

/* False if no rule is on for the fault, or if this run has already had it at that spot. */
bool verdict_begin(struct track *track, struct verdict *verdict, enum life_fault fault,
                   const struct life_kind *kind, struct spot spot, uint64_t variant);
/* Adds the way from `*since` to the spot, and a step there; moves `*since`. */
void verdict_step(struct track *track, struct verdict *verdict, const struct step **since,
                  struct spot spot, const char *text);
/* The step that says where the object came from, if the run saw that. */
void verdict_step_created(struct track *track, struct verdict *verdict, const struct step **since,
                          const struct object *object);
/* True if the spot is reached whenever its function is, but for tests of `pointer` and of the
 * parameters for NULL, and of the results of calls. `pointer` is a member's name, or NULL. */
bool spot_is_unconditional(const struct track *track, struct spot spot, const char *pointer);

#endif
