/* What the checkers of this folder share: their tables, the choice of functions to run and to
 * step into, and reporting. A checker's instance starts with a `struct watch`, and the context of
 * its hooks with a `struct watch_run`, so the functions here can serve as its steps and hooks. */
#ifndef LINT_VALUE_WATCH_H
#define LINT_VALUE_WATCH_H

#include <pthread.h>

#include "lint/value/conventions.h"
#include "lint/value/operations.h"
#include "lint/value/properties.h"
#include "lint/value/reach.h"

/* The tables that every one of them reads. */
extern const char *const WATCH_TABLES[];

enum {
    /* How far above a function that matters its callers are run. */
    CALLER_DEPTH = 3,
    /* Slots of marks. A checker's own lie below SLOT_PROPERTY, and from SLOT_OWN_SOFT on. */
    SLOT_PROPERTY = 1 << 20,
    SLOT_CHOICE = 1 << 21, /* plus a member's number: what was last stored in it */
    SLOT_TESTED = MARK_SOFT,
    SLOT_HOLDER,    /* the member that a stored pointer is the address of */
    SLOT_RECORD,    /* the type of record that a value pointed to before it was cast */
    SLOT_ARGUMENTS, /* plus the depth of a frame: the values that it was called with */
    SLOT_OWN_SOFT = SLOT_ARGUMENTS + 256,
};

struct watch {
    struct lint *lint;
    struct formula_pool formulas;
    struct operations operations;
    struct strmap conventions;    /* call -> struct convention */
    string_vec loggers;           /* patterns */
    string_vec tested_names;      /* the members that some tested() asks about */
    struct strmap member_numbers; /* those that formulas read, from 1 */
    bool asks_for_sizes;
    bool follows_helpers; /* steps into small functions that may work out an argument */
    struct reach reach;
    struct properties properties;
    struct map presets;
    struct map calls_in_folders; /* hashes of an operation and a folder that calls it */

    pthread_mutex_t mutex; /* for all that runs change in an instance */
    struct arena findings_arena;
    VEC(struct held_finding) findings;
    struct map reported, excuses;
};

struct watch_run {
    struct watch *watch;
    struct lint_visit *visit;
    VEC(const struct property *) properties;
    size_t entered_size; /* of the bodies stepped into, once for each path */
    bool is_learning;    /* the pass that finds where objects are kept */
};

typedef bool rule_reader(void *instance, const struct lint_rule *rule, struct error *err);

/* The steps of a checker that runs in a pass of its own; its file has a function `join`. */
#define WATCH_CHECKER(name_) \
    .name = (name_), .tables = WATCH_TABLES, .pass = (name_), .join = join, .finish = watch_finish

/* Makes an instance of `size` bytes, and has `read` take each rule's settings. */
void *watch_configure(struct lint *lint, size_t size, rule_reader *read, struct error *err);
/* With a NULL `is_seed`, the seeds are the functions that call a watched operation. */
void watch_prepare(struct watch *watch, seed_test *is_seed, int depth);
/* Sets those of the hooks that the checker has left NULL to track operations and properties, with a
 * zeroed context of `size` bytes. False if the function is out of reach. */
bool watch_join(struct watch *watch, struct lint_visit *visit, struct checker *hooks, size_t size);
void watch_start_run(struct watch *watch, struct lint_visit *visit, struct checker *hooks,
                     size_t size);
void watch_finish(void *self);
void watch_release(void *self);

/* CALL_ENTER while the run can afford it: what callees add is worth a bounded effort only. */
enum call_action watch_enter(struct watch_run *run, const struct call_event *event);
/* What the tables say about the call; CALL_ENTER if it may do something that the checker watches.
 * Unlike watch_before_call(), it spends nothing. */
enum call_action watch_action(const struct watch_run *run, struct path *path,
                              const struct call_event *event);

/* Hooks, which those of a checker call in turn. */
enum call_action watch_before_call(void *context, struct path *path,
                                   const struct call_event *event);
void watch_after_call(void *context, struct path *path, const struct call_event *event);
void watch_store(void *context, struct path *path, const struct access_event *event);
void watch_edge(void *context, struct path *path, const struct ir_block *block, uint32_t edge,
                struct value tested, bool is_back);

const struct convention *watch_convention(const struct watch *watch, const struct ir_call *call,
                                          const struct ir_global *callee);
/* NULL if it is unknown. */
const struct ir_layout *watch_layout(const struct watch_run *run, const struct path *path,
                                     const struct ir_type *record);
/* Also of a record that is only pointed to; -1 if it is unknown. */
int64_t watch_size_of(const struct watch_run *run, const struct path *path,
                      const struct ir_type *type);
/* The rules are for the users of an API, and not for the functions that make it up. */
bool watch_is_part_of_api(const struct watch *watch, const struct ir_body *body);
/* True if the tables describe the call, so that its body is of no interest. */
bool watch_knows_call(const struct watch *watch, const struct call_event *event);
/* True for a call that only prints or traces its arguments. */
bool watch_is_logger(const struct watch *watch, const struct ir_call *call);
bool watch_root_is_logger(const struct watch *watch, const struct lint_visit *visit);
/* True if all that the block's branch decides is what gets logged. */
bool watch_only_logs(const struct watch *watch, const struct ir_body *body,
                     const struct ir_block *block);
/* True if the run's function has callers, whose own runs know more about its parameters. */
bool watch_root_is_called(const struct watch_run *run);
/* True if some function in the folder of the run's own calls the operation. */
bool watch_is_called_nearby(const struct watch_run *run, const char *operation);

/* Calls `visit` for the value and for all that it is computed from; false keeps it from going
 * below that value. */
typedef bool value_visitor(void *context, struct path *path, struct value value,
                           const struct origin *origin);
void watch_walk_value(struct path *path, struct value value, value_visitor *visit, void *context);

/* Where a finding goes: the fault lies at `inner_pos`, and `pos` is that or a call leading there.
 */
struct blame {
    const struct frame *frame;
    struct ir_pos pos;
    const struct frame *inner_frame;
    struct ir_pos inner_pos;
    const struct step *trace; /* or NULL */
    uint64_t excuse;          /* see watch_excuse(); or 0 */
};

struct blame blame_here(const struct path *path, struct ir_pos pos);
/* The call that chose the value of `expr`, which is in the current frame: for as long as that is
 * just a parameter, the caller's. */
struct blame blame_chooser(const struct path *path, struct ir_pos pos, const struct ir_expr *expr);
/* Likewise by the value itself, which may have gone through memory on the way. */
struct blame blame_giver(struct path *path, struct ir_pos pos, struct value value);
struct code_place watch_place(const struct path *path, struct ir_pos pos);

/* Sets the place and adds the path's steps. Where a callee is at fault by itself, what its
 * callers' runs blame on their calls is dropped. */
void watch_report(struct watch_run *run, const struct blame *blame, struct lint_finding *finding);
/* Drops the findings with this excuse, whichever run reports them and whenever: for a fault that
 * consists in something being done on no path at all. */
void watch_excuse(struct watch_run *run, uint64_t excuse);

#endif
