/* What following a value forwards and backwards have in common.
 *
 * A task follows one spot through one body. A body is entered once for each spot and receiver, and
 * what leaves that frame is handed to each call that entered it: so a helper does not mix its
 * callers' values. A value in an object that no frame owns goes to every access of its member, and
 * those frames, which no call entered, hand what leaves them to all callers. */
#ifndef QUERY_FLOW_TRACKER_H
#define QUERY_FLOW_TRACKER_H

#include "query/bodies.h"
#include "query/flow.h"
#include "query/flow/spots.h"

struct trail {
    struct value_step step;
    struct trail *parent;
    VEC(struct trail *) children;
    bool is_passage; /* it matters only for what lies below it */
    bool is_kept;
};

/* Before the instruction `index` of a block; its count stands for the exit. */
struct point {
    uint32_t block, index;
};

struct task {
    struct frame *frame;
    struct spot spot;
    struct point at;
    struct trail *trail;
};

struct frame {
    const struct placed_body *body;
    struct spot entry;
    struct chain chain;
    unsigned members; /* that the value has passed through */
    bool is_root;
    VEC(struct task) calls, exits;
};

struct tracker {
    const struct flow_question *question;
    struct query *query;
    struct bodies bodies;
    struct chains chains;
    /* True if the value is still there beyond the instruction. */
    bool (*step_over)(struct tracker *tracker, const struct task *task, const struct ir_insn *insn);
    /* Goes on in `call`, which stands at the call, with what left its callee. */
    void (*resume)(struct tracker *tracker, const struct task *call, const struct task *exit);
    void (*leave)(struct tracker *tracker, const struct task *task); /* at a return, or the entry */
    VEC(struct task) tasks, shared;
    struct map frames, seen, trails, callers, callees, on_stack;
};

void follow_forwards(struct tracker *tracker);
void follow_backwards(struct tracker *tracker);

static inline const struct ir_body *task_body(const struct task *task)
{
    return task->frame->body->ir;
}

static inline const struct ir_insn *task_insn(const struct task *task)
{
    return &task_body(task)->blocks[task->at.block].insns[task->at.index];
}

/* A step below the task's; or the same one, if it was noted before. Copies within a header's
 * inline functions give the task's own. */
struct trail *note_step(struct tracker *tracker, const struct task *task, enum value_step_kind kind,
                        struct ir_pos pos, const char *detail);
struct trail *note_passage(struct tracker *tracker, const struct task *task,
                           enum value_step_kind kind, struct ir_pos pos, const char *detail);
/* Notes the tests of the task's value in the expression, and its uses in operators. */
void note_operators(struct tracker *tracker, const struct task *task, const struct ir_expr *expr,
                    struct ir_pos pos);
bool is_header_inline(const struct placed_body *body);
/* "ib_wc.status", "len", or NULL for a temporary. */
const char *spot_name(struct tracker *tracker, const struct task *task, struct spot spot);

/* Starts a frame that no call entered. */
void start_root(struct tracker *tracker, const struct placed_body *body, struct task from,
                unsigned members);
/* Starts at each access of the member or variable `from.spot.symbol`. */
void start_shared(struct tracker *tracker, struct task from, unsigned members);
/* Goes on with the task, whatever kind of spot it has; `pos` is where it got there. */
void track_further(struct tracker *tracker, struct task task, struct ir_pos pos);

/* The model's entry for the call at the task, or NULL. */
const struct api_function *task_api(struct tracker *tracker, const struct task *task);
/* The bodies that the call can run. False if it runs unknown code, or the model stands for it. */
bool task_callees(struct tracker *tracker, const struct task *task, placed_body_vec *callees);
const char *callee_name(const struct ir_call *call);
void enter_callee(struct tracker *tracker, const struct task *call,
                  const struct placed_body *callee, struct spot entry);
/* Hands the task to the calls of its frame. */
void exit_frame(struct tracker *tracker, const struct task *exit);

/* Runs the tasks until there are none. */
void run_tasks(struct tracker *tracker);

#endif
