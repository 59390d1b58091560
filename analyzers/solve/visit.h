/* The inside of a visit (reading.h), for the hooks that watch its paths. */
#ifndef ANALYZERS_SOLVE_VISIT_H
#define ANALYZERS_SOLVE_VISIT_H

#include "analyzers/program_state.h"
#include "analyzers/solve/reading.h"

struct visitor {
    struct task *task;
    struct reading *reading;
    struct function_record *function;
    const struct visit_request *request;
    const struct ir_body *body;
    struct visit *visit;
    struct map states;            /* their places in the visit, by their hash */
    struct map members;           /* their assumptions, by symbol */
    VEC(struct lock_use) tracked; /* a mark has one bit for each */
};

/* Fills in the locks of the function's calls, its exits and its summary. */
void visit_first(struct reading *reading, struct function_record *function, struct task *task);

/* The call in the visited body that `insn`, in the path's current frame, is part of. */
struct call_record *visited_call(const struct visitor *visitor, const struct path *path,
                                 const struct ir_insn *insn);

/* The callee's record, if it has `demands` or `awaits`. `callee` may be NULL. */
const struct function_record *demanding_callee(const struct reading *reading,
                                               const struct function_record *caller,
                                               const struct function *callee);
enum call_action action_at(const struct visitor *visitor, const struct path *path,
                           const struct call_event *event);

struct call_match match_call(const struct context_rule *rule, const struct call_record *record,
                             const struct ir_call *call, const char *callee);
/* `api` may be NULL. */
bool waits_for_lock(const struct context_rule *rule, const struct api_function *api);

/* call_states.c: notes the visit's states, and applies its assumptions. */
struct checker call_state_hooks(struct visitor *visitor);

/* lock_uses.c: the first visit's notes. */
struct checker lock_use_hooks(struct visitor *visitor);
struct lock_use lock_use_of(const struct visitor *visitor, const struct held_lock *held);
/* Without the locks that the function only may leave changed, or takes and releases by two names.
 */
const struct summary *with_evident_locks(const struct visitor *visitor,
                                         const struct summary *summary);

/* reading_codec.c */
void code_record(struct codec *codec, const struct reading *reading,
                 struct function_record *record);
void code_visit(struct codec *codec, const struct function_record *function, struct visit *visit);
/* Of what the visits of callers read in it; 0 if that is nothing. */
uint64_t hash_for_callers(struct function_record *record);

/* lock_pairing.c */
struct checker pairing_hooks(struct visitor *visitor);
/* Fills in the function's `guards`. */
void find_lock_guards(const struct visitor *visitor);

#endif
