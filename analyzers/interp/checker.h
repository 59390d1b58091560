/* Watching the interpreter's paths: hooks, values, memory, marks and traces.
 *
 * A `struct path` is the state on one way through the code. It is valid during the hook that
 * receives it. A hook runs once for each path that reaches its point, and again in each round of a
 * loop, so a checker reports a position only once by itself. Values, frames, steps and locks are
 * valid until the next run of that interpreter. */
#ifndef ANALYZERS_INTERP_CHECKER_H
#define ANALYZERS_INTERP_CHECKER_H

#include "analyzers/interp/interp.h"

struct path;

/* Values.
 *
 * `id` is a value's identity. It survives copies, stores and loads, casts that keep the width, and
 * passing into and out of entered bodies; a branch narrows all copies at once. The same operation
 * on the same values has the same id, so `flags & BIT` tested twice is one value. One call gives
 * the same id on all paths, and a new one in each round of a loop. 0 is "no value", which every
 * function here accepts, and about which nothing is known. */
typedef uint32_t value_id;

struct value {
    value_id id;
    bool is_signed; /* how its bits are read: pointers are unsigned */
};

enum answer {
    ANSWER_NO,
    ANSWER_YES,
    ANSWER_MAYBE,
};

/* The body being run, or one that was entered from it. */
struct frame {
    const struct ir_body *body;
    const struct frame *caller; /* NULL for the run's own body */
    const struct ir_insn *call; /* in the caller */
    uint32_t depth;             /* 0 for the run's own body */
    uint32_t level;             /* the depth without wrappers (ir_is_wrapper) */
    bool is_stepped;            /* a checker asked for it; otherwise it is a small inline */
};

/* Hooks. */

struct call_event {
    const struct ir_insn *insn;
    const struct ir_call *call;
    /* The function called, also through a pointer whose value is known here; else NULL. */
    const struct ir_global *callee;
    const struct api_function *api; /* or NULL */
    const struct value *args;       /* call->arg_count of them */
    struct value result;            /* after the call; also when it is dropped, unless void */
    bool was_entered;               /* after the call: hooks ran in its body */
};

/* With several checkers, the last of these that any of them asks for is done. */
enum call_action {
    CALL_DEFAULT, /* the model, else a small inline's body, else the summary, else unknown code */
    CALL_ENTER,   /* step into the body; CALL_DEFAULT if it is missing, recursive or too deep */
    CALL_OPAQUE,  /* never enter, and use no summary: the model, else unknown code */
    CALL_SKIP,    /* it has no effect and an unknown result: after_call says what it does */
};

struct access_event {
    const struct ir_expr *lvalue;
    struct ir_pos pos;
    struct value address;       /* none for a local whose address is never taken */
    struct value pointer;       /* what was dereferenced to get there, or none */
    struct value value;         /* read, or about to be stored; none for IR_ZERO */
    const struct ir_insn *insn; /* NULL in a block's exit */
};

/* Any hook may be NULL. Each runs in entered bodies too: see path_frame(). */
struct checker {
    void *context;
    void (*on_entry)(void *context, struct path *path);
    void (*before_insn)(void *context, struct path *path, const struct ir_insn *insn);
    enum call_action (*before_call)(void *context, struct path *path,
                                    const struct call_event *event);
    /* The only hook that may call path_fork() and path_set_result(). */
    void (*after_call)(void *context, struct path *path, const struct call_event *event);
    /* Before memory is read or written through `pointer`, which is taken for valid afterwards.
     * `lvalue` is the whole access, `p->a.b`. Taking an address is no dereference. */
    void (*on_dereference)(void *context, struct path *path, struct value pointer,
                           const struct ir_expr *lvalue);
    void (*on_read)(void *context, struct path *path, const struct access_event *event);
    /* Before the store. A call's result reaches its temporary without one. */
    void (*on_store)(void *context, struct path *path, const struct access_event *event);
    /* After IR_ADD to IR_POINTER_DIFF, and for an IR_INDEX (`left` is then the array's address). */
    void (*on_operator)(void *context, struct path *path, const struct ir_expr *expr,
                        struct value left, struct value right);
    /* Leaving `block` for block->next[edge], after what that implies has been assumed. `tested` is
     * the value of a branch or a switch. `is_back` marks the edge that repeats a loop. */
    void (*on_edge)(void *context, struct path *path, const struct ir_block *block, uint32_t edge,
                    struct value tested, bool is_back);
    /* At a `return` or the end of a body, while its locals still exist. */
    void (*on_return)(void *context, struct path *path, const struct ir_block *block,
                      struct value result);
    /* In place of that, where an exception leaves the run's own function. `result` is none. */
    void (*on_throw)(void *context, struct path *path, const struct ir_block *block,
                     struct value result);
    /* Two paths with different marks must become one: there are too many, or a loop has to end.
     * Gives the mark to keep. `a` or `b` is 0 where it is absent, and `b` also when the value
     * itself is lost in the join. Without this hook, marks that differ are dropped. */
    uint64_t (*merge)(void *context, uint32_t slot, uint64_t a, uint64_t b);
};

/* Control. */

const struct frame *path_frame(const struct path *path);
/* A copy that goes on beside `path`; the checkers after this one see both. To split a call into
 * outcomes, fork and assume another result on each. */
struct path *path_fork(struct path *path);
/* True once the run is past its budget, or a loop has ended by forgetting memory on this path. */
bool path_is_blurred(const struct path *path);
/* The path goes no further. */
void path_end(struct path *path);
void path_set_result(struct path *path, struct value result);
/* Zeroed memory that lasts until the run ends. */
NEVER_NULL void *path_alloc(const struct path *path, size_t size);

/* Marks: a checker's state on a path.
 *
 * A mark is a number other than 0, or a pointer to something immutable, kept under a value and a
 * slot. Value 0 is for what belongs to the path as a whole. Each checker sees only its own. Paths
 * whose marks differ stay apart for as long as the bound allows, so equal states should be equal
 * numbers. Marks in slots from MARK_SOFT on keep no paths apart: they go straight to merge(). */
enum {
    MARK_SOFT = 1 << 23,
    MARK_SLOT_LIMIT = 1 << 24
};

struct mark {
    value_id value;
    uint32_t slot;
    uint64_t data;
};

uint64_t path_mark(const struct path *path, value_id value, uint32_t slot);
/* Data 0 removes it. */
void path_set_mark(struct path *path, value_id value, uint32_t slot, uint64_t data);
/* Steps through the marks by value and slot, from a zeroed `mark`. They may be changed meanwhile.
 */
bool path_next_mark(const struct path *path, struct mark *mark);

/* Getting values. None of these runs a hook or takes a pointer for valid. */

/* An expression of the current frame. A local that is not used any more may have been dropped. */
struct value path_eval(struct path *path, const struct ir_expr *expr);
/* None for a local whose address is never taken. */
struct value path_address(struct path *path, const struct ir_expr *lvalue);
/* What the run's own body got as a parameter. */
struct value path_param(const struct path *path, uint32_t index);
struct value path_constant(struct path *path, const struct ir_type *type, int64_t number);
/* A value that is equal to no other; its origin is the current instruction. NULL is a pointer. */
struct value path_fresh(struct path *path, const struct ir_type *type);
struct value path_offset(struct path *path, struct value pointer, int64_t bytes);
/* `op` is one of IR_ADD to IR_GE, and `right` is converted to the type of `left`. */
struct value path_apply(struct path *path, enum ir_expr_kind op, struct value left,
                        struct value right);

/* Memory. */

/* A scalar or a record somewhere in memory. */
struct location {
    struct value address; /* of the record that holds `field`, or else of the thing itself */
    const struct ir_field *field; /* or NULL */
    const struct ir_type *type;
};

/* Follows `members` ("cap.max_inline_data", "qp->send_cq", "" for the pointee itself) from
 * `pointer`, whose type is `pointer_type`. False if a layout or a member is unknown. */
bool path_locate(struct path *path, struct value pointer, const struct ir_type *pointer_type,
                 const char *members, struct location *out);
struct value path_location_address(struct path *path, const struct location *location);
struct value path_load(struct path *path, const struct location *location);
void path_store(struct path *path, const struct location *location, struct value value);
/* path_locate() and path_load() in one; none on failure. */
struct value path_member(struct path *path, struct value pointer,
                         const struct ir_type *pointer_type, const char *members);
/* The bytes get unknown contents, with `taint`. A negative size reaches to the object's end. */
void path_overwrite(struct path *path, struct value pointer, int64_t size, uint8_t taint);
/* The offset from `pointer` of the first of `size` bytes that has not been written since its local
 * was declared or its object allocated; -1 if there is none. Copies carry this along. */
int64_t path_first_unwritten(struct path *path, struct value pointer, int64_t size);

/* A value in memory: stored there on this path, or read from there and not changed since. */
struct stored {
    struct value base; /* the address of the object, as value_base() gives it */
    int64_t offset;    /* in bytes */
    struct value value;
    const struct ir_field *field; /* or NULL */
    bool was_written;
};

/* True if a variable or memory holds the pointer. */
bool path_refers_to(const struct path *path, struct value value);
/* Steps through all of memory, from a `cursor` of 0. */
bool path_next_stored(const struct path *path, uint32_t *cursor, struct stored *out);

/* Asking about values. */

void path_range(const struct path *path, struct value value, struct number *out);
struct interval path_bounds(const struct path *path, struct value value);
bool path_is_constant(const struct path *path, struct value value, int64_t *out);
enum answer path_in_range(const struct path *path, struct value value, wide_int low, wide_int high);
enum answer path_is_zero(const struct path *path, struct value value);
/* -4095 to -1: an ERR_PTR or a negative errno. */
enum answer path_is_error(const struct path *path, struct value value);
/* YES if it was read from something never written; MAYBE if so on a path merged into this one. */
enum answer path_is_uninitialised(const struct path *path, struct value value);
/* Everything at once: names, buffer size, string, unit, taint. No members. */
void path_describe(struct path *path, struct value value, struct known *out);
/* Adds the members that are known of the object at `pointer`. */
void path_describe_members(struct path *path, struct value pointer, struct known *out);
uint8_t path_taint(const struct path *path, struct value value);
/* Taints the value, and all that is computed from it later; or all that is loaded through it.
 * Unlike a mark, this holds on every path. */
void path_add_taint(struct path *path, struct value value, uint8_t taint, uint8_t pointee_taint);

/* Each is false, and ends the path, if that cannot be. */
bool path_assume(struct path *path, struct value value, const struct number *range);
bool path_assume_range(struct path *path, struct value value, wide_int low, wide_int high);
bool path_assume_nonzero(struct path *path, struct value value);
bool path_assume_valid(struct path *path, struct value pointer);
bool path_assume_error(struct path *path, struct value value);

/* Where values come from. */

enum origin_kind {
    ORIGIN_UNKNOWN,
    ORIGIN_CONSTANT, /* `name` if it has one */
    ORIGIN_PARAM,    /* parameter `index` of the run's own body */
    ORIGIN_LOCAL,    /* the address of local `index` of `frame`, called `name` */
    ORIGIN_GLOBAL,   /* the address of `global` */
    ORIGIN_FUNCTION, /* the address of `global` */
    ORIGIN_STRING,   /* `name` is its bytes */
    ORIGIN_CALL,     /* returned or stored by `insn` of `frame`; `name` is the callee's, or NULL */
    ORIGIN_LOAD,     /* found in memory at `left` plus `offset`, as `field` if that is not NULL */
    ORIGIN_OFFSET,   /* the pointer `left` plus `offset` bytes */
    ORIGIN_ELEMENT,  /* the pointer `left` plus `right` bytes */
    ORIGIN_OPERATOR, /* `left op right`; IR_CAST has no `right` */
    ORIGIN_JOIN,     /* `left` on one path and `right` on another; in a loop, others too */
};

struct origin {
    enum origin_kind kind;
    enum ir_expr_kind op;
    struct value left, right;
    int64_t offset;
    uint32_t index;
    const char *name;
    const struct ir_global *global;
    const struct ir_field *field;
    const struct ir_insn *insn;
    const struct frame *frame;
};

struct origin value_origin(const struct path *path, struct value value);
/* The pointer without its constant offset, which goes to `offset` if that is not NULL. */
struct value value_base(const struct path *path, struct value pointer, int64_t *offset);
/* The pointer without any offset or index. */
struct value value_root(const struct path *path, struct value pointer);
/* The value before any conversions. */
struct value value_uncast(const struct path *path, struct value value);
/* The way to it from a parameter or a global. */
struct place value_place(const struct path *path, struct value value);

/* Locks. */

struct held_lock {
    const struct lock *lock;
    struct value address; /* none for a lock without one */
    bool is_release;      /* not held: released here without having been taken */
    bool is_certain;      /* false after a join with a path that differs */
};

/* What changed since the run's entry, in the order it happened. Valid until the next call. */
const struct held_lock *path_locks(const struct path *path, uint32_t *count);
/* In before_call: the lock that `op`, one of event->api->locks, is about. False if unknown. */
bool path_lock_of(struct path *path, const struct call_event *event, const struct api_lock_op *op,
                  struct held_lock *out);
/* In before_call: a lock whose place starts at a parameter of the callee, as the caller knows it.
 */
struct held_lock path_lock_of_callee(struct path *path, const struct call_event *event,
                                     const struct lock *lock);

/* Traces. They are kept only in a run with checkers. After a join, that of one path goes on. */

enum step_kind {
    STEP_BRANCH, /* `block` was left by its next[edge]: a branch, a switch, or a written jump */
    STEP_ENTER,  /* the call `insn` was stepped into; `frame` is the caller's */
    STEP_LEAVE,  /* and returned */
    STEP_NOTE,   /* added by a checker */
};

struct step {
    const struct step *previous;
    enum step_kind kind;
    const struct frame *frame;
    struct ir_pos pos;
    const struct ir_block *block;
    const struct ir_insn *insn;
    uint32_t edge;
    const void *note;
    const struct checker *checker; /* whose note it is */
};

/* The latest step, or NULL. Branches inside small inlines are left out. */
const struct step *path_trace(const struct path *path);
const struct step *path_note(struct path *path, struct ir_pos pos, const void *note);

#endif
