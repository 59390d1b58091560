/* What the checkers whose rules have formulas share: their tables, their use of a domain
 * (analyzers/solve/domain.h), and the placing of findings. A checker's instance starts with a
 * `struct watch`, and the context of its hooks with a `struct watch_run`, so the functions here can
 * serve as its steps and hooks. */
#ifndef LINT_FORMULAS_WATCH_H
#define LINT_FORMULAS_WATCH_H

#include "lint/formulas/constants.h"
#include "lint/formulas/conventions.h"
#include "lint/formulas/operations.h"
#include "lint/formulas/properties.h"

/* The tables that every one of them reads. */
extern const char *const WATCH_TABLES[];

enum {
    /* Slots of marks. A checker's own lie below SLOT_PROPERTY, and from SLOT_OWN_SOFT on. */
    SLOT_PROPERTY = 1 << 20,
    SLOT_CHOICE = 1 << 21, /* plus a member's number: what was last stored in it */
    SLOT_TESTED = MARK_SOFT,
    SLOT_HOLDER,      /* the member that a stored pointer is the address of */
    SLOT_RECORD,      /* the type of record that a value pointed to before it was cast */
    SLOT_UNSEEN_CALL, /* since a property was last given, a call was not followed */
    SLOT_ARGUMENTS,   /* plus the depth of a frame: the values that it was called with */
    SLOT_OWN_SOFT = SLOT_ARGUMENTS + 256,
    SLOT_ENTERED = MARK_SOFT + (1 << 22), /* plus the number of a loop */
};

typedef bool rule_reader(void *instance, const struct lint_rule *rule, struct error *err);

/* What sets one checker apart. */
struct watcher {
    size_t size, run_size; /* of its instance, and of its hooks' context */
    rule_reader *read;
    /* NULL for the functions that call a watched operation. */
    bool (*is_seed)(void *instance, const struct ir_body *body);
    struct checker hooks;     /* those left NULL track operations and properties */
    bool (*begin)(void *run); /* optional; false if the paths are not to be run */
    void (*end)(void *run);   /* optional */
    size_t reserve;           /* of its domain */
    bool may_lack_settings;
    bool follows_helpers; /* steps into small functions that may work out an argument */
};

struct watch {
    const struct watcher *watcher;
    struct lint *lint;
    const struct lint_rule *rule; /* see watch_read_only_rule() */
    const char *round;            /* the seeds that are being solved */
    struct formula_pool formulas;
    struct operations operations;
    struct results results;
    string_vec loggers;           /* patterns */
    string_vec tested_names;      /* the members that some tested() asks about */
    string_vec set_names;         /* likewise for sets() */
    struct strmap member_numbers; /* those that formulas read, from 1 */
    unsigned pairing_count;
    bool asks_for_sizes, asks_for_calls, asks_for_skips;
    string_vec properties; /* those that the rules ask for */
    string_vec parts;      /* members that stand for the object which holds them: an MR's key */
};

struct watch_run {
    struct domain_run domain;
    struct task *task;
    struct watch *watch;
    VEC(const struct property *) properties;
    bool is_learning; /* the pass that finds where objects are kept */
};

/* The steps of such a checker; its file has a function `configure`. */
#define WATCH_CHECKER(name_) \
    .name = (name_), .tables = WATCH_TABLES, .configure = configure, .release = watch_release

void *watch_configure(struct lint *lint, const struct watcher *watcher, struct error *err);
/* For a checker that finds one fault, and has no settings. The last rule that names it counts. */
bool watch_read_only_rule(void *self, const struct lint_rule *rule, struct error *err);
/* Reads `key: {on or calls}`, if `settings` has it. */
bool watch_read_operation(struct watch *watch, const struct yaml_node *settings, const char *key,
                          const struct operation **out, struct error *err);
void watch_survey(void *self, struct task *task);
/* watch_prepare(), and then watch_solve(). */
void watch_check(void *self);
void watch_prepare(struct watch *watch);
void watch_solve(struct watch *watch);
/* Likewise, for the seeds of that name. */
void watch_solve_round(struct watch *watch, const char *name);
/* For a domain's `begin`. */
bool watch_begin(struct watch_run *run, struct checker *hooks);
void watch_release(void *self);

enum {
    STEPPING_BUDGET = 3000 /* blocks and instructions, for a domain's run */
};

/* CALL_ENTER if the run can afford it. */
enum call_action watch_enter(struct watch_run *run, const struct path *path,
                             const struct call_event *event);
/* What the tables say about the call; CALL_ENTER if it may do something that the checker watches.
 * Unlike watch_before_call(), it spends nothing. */
enum call_action watch_action(struct watch_run *run, struct path *path,
                              const struct call_event *event);

/* Hooks, which those of a checker call in turn. */
enum call_action watch_before_call(void *context, struct path *path,
                                   const struct call_event *event);
void watch_after_call(void *context, struct path *path, const struct call_event *event);
uint64_t watch_merge(void *context, uint32_t slot, uint64_t a, uint64_t b);
void watch_store(void *context, struct path *path, const struct access_event *event);
void watch_edge(void *context, struct path *path, const struct ir_block *block, uint32_t edge,
                struct value tested, bool is_back);

/* An `on_edge` hook that ends the paths on which a loop is never entered. */
void watch_enter_loops(void *context, struct path *path, const struct ir_block *block,
                       uint32_t edge, struct value tested, bool is_back);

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
bool watch_body_is_logger(const struct watch *watch, const struct ir_body *body);
/* True if all that the block's branch decides is what gets logged. */
bool watch_only_logs(const struct watch *watch, const struct ir_body *body,
                     const struct ir_block *block);
/* True if the run's function has callers, whose own runs know more about its parameters. */
bool watch_root_is_called(const struct watch_run *run);
/* True if some function in the folder of the run's own calls the operation. */
bool watch_is_called_nearby(const struct watch_run *run, const char *operation);

/* True if one of the members holds the run's function. */
bool watch_root_is_held_in(const struct watch_run *run, const string_vec *members);

/* Where a finding goes: the fault lies at `inner_pos`, and `pos` is that or a call leading there.
 */
struct blame {
    const struct frame *frame;
    struct ir_pos pos;
    const struct frame *inner_frame;
    struct ir_pos inner_pos;
    const struct step *trace; /* or NULL */
    uint64_t refutation;      /* see watch_refute(); or 0 */
};

struct blame blame_here(const struct path *path, struct ir_pos pos);
/* The call that chose the value of `expr`, which is in the current frame: for as long as that is
 * just a parameter, the caller's. */
struct blame blame_chooser(const struct path *path, struct ir_pos pos, const struct ir_expr *expr);
/* Likewise by the value itself, which may have gone through memory on the way. */
struct blame blame_giver(struct path *path, struct ir_pos pos, struct value value);
/* A helper that merely makes the last call is not at fault: the function that brings it together
 * with an earlier one, in the frame `other`, is. */
void blame_common_caller(struct blame *blame, const struct frame *other);
struct code_place watch_place(const struct path *path, struct ir_pos pos);

/* Sets the place and adds the path's steps. Where a callee is at fault by itself, what its
 * callers' runs blame on their calls is dropped. */
void watch_report(struct watch_run *run, const struct blame *blame, struct lint_finding *finding);
/* Refutes the findings whose blame has this key, whichever run reports them and whenever: for a
 * fault that consists in something being done on no path at all. */
void watch_refute(struct watch_run *run, uint64_t refutation);

#endif
