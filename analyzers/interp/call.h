/* Calls, and running bodies. */
#ifndef ANALYZERS_INTERP_CALL_H
#define ANALYZERS_INTERP_CALL_H

#include "analyzers/interp/eval.h"

/* The register in which a call leaves its result, in the caller's frame. */
static inline uint32_t result_slot(const struct interp *run)
{
    return slot_of(run->active, RESULT_LOCAL);
}

/* solve.c */

/* Makes it the current frame. `call` is NULL for the run's own body. */
void push_frame(struct interp *run, const struct ir_body *body, const struct ir_insn *call,
                bool is_stepped);
/* Runs the current frame's body on `paths`, and replaces them by those that return. The result is
 * then in the result_slot() of the caller's frame, or of the run's own. */
void run_body(struct interp *run, struct path_list *paths);

/* call.c */

/* `index` is the call's among those of the current body. */
void run_call(struct interp *run, const struct ir_insn *insn, uint32_t index,
              struct path_list *paths);
/* The value that the call returns, the same on all paths; 0 if it returns no scalar. `known` may be
 * NULL, and its range is not used. */
value_id call_result(struct path *path, const struct call_event *event, const struct known *known);
/* NULL if the result is dropped and its type is not known. */
const struct ir_type *result_type(const struct ir_insn *insn);
void call_unknown_code(struct path *path, const struct call_event *event);
/* What a trusting run assumes of unknown code: it fills what it is handed to fill. */
void forget_given(struct path *path, const struct call_event *event, uint32_t index);
/* The bytes that a callee can be expected to write through an argument. */
struct extent extent_of_argument(struct path *path, const struct call_event *event, uint32_t index);

/* targets.c */

typedef VEC(struct ir_global) target_vec;

const struct summary *summary_of_callee(const struct interp *run, symbol_id function);
const struct api_function *api_of_target(const struct interp *run, const struct ir_global *target);
/* The functions to follow behind a pointer; none if it counts as unknown code. */
target_vec find_targets(struct path *path, const struct ir_call *call, value_id pointer);
/* Code that we do not follow may have run the callbacks that the call hands it, or be any of the
 * known targets of its pointer. */
void run_callbacks(struct path *path, const struct call_event *event);

/* library.c */

/* What any call can change without being handed it, and what `%n` in a format writes. */
void forget_library_writes(struct path *path, const struct call_event *event);
/* Marks the memory that the model says the library keeps or owns. */
void note_library_memory(struct path *path, const struct call_event *event, value_id result);

/* Each of these two takes over `path`, and adds what becomes of it to `out`. */

/* call_model.c: does what the model says. Unless the entry replaces the body, that has been run. */
void apply_model(struct path *path, const struct call_event *event, struct path_list *out);
/* call_summary.c */
void apply_summary(struct path *path, const struct call_event *event, const struct summary *summary,
                   struct path_list *out);

/* summarise.c: of the run's own body, from the paths that return. */
const struct summary *summarise(struct interp *run, const struct path_list *exits,
                                struct arena *arena);

/* For a body with errors: unknown code that may make the releases which it shows. NULL if it has
 * none. */
const struct summary *summarise_faulty(const struct interp *run, struct arena *arena);

#endif
