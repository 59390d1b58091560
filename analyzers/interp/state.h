/* The interpreter's own data: values, paths, and the run that holds them. */
#ifndef ANALYZERS_INTERP_STATE_H
#define ANALYZERS_INTERP_STATE_H

#include "analyzers/interp/checker.h"
#include "analyzers/interp/shape.h"
#include "base/map.h"

/* What makes a value the one it is: equal keys are one value. */
struct node_key {
    uint8_t kind; /* an origin_kind */
    uint8_t op, width;
    bool is_signed; /* for the operators and conversions where it matters */
    uint32_t index;
    value_id left, right;
    int64_t offset; /* a constant's bits; bytes for ORIGIN_OFFSET; bits for ORIGIN_LOAD */
    uint64_t stamp; /* tells apart what is equal otherwise: a moment, a frame, a symbol */
};

/* A value. Along any execution it stands for one number; a path says what that can be. */
struct node {
    struct node_key key;
    const struct number *range; /* on every path */
    const struct known *known;  /* names and buffers, or NULL; its range is not used */
    const char *name;
    const struct ir_global *global;
    const struct ir_field *field;
    const struct ir_insn *insn;
    const struct frame *frame;
    const char *returned_by; /* the callee, if a call in the run's own body gave it */
    value_id root;           /* itself, unless it is a pointer plus something */
    uint32_t head;           /* for a join at a loop's head: that head's number */
    uint32_t visit;
    uint8_t depth; /* of operators */
    uint8_t taint, pointee_taint, unit;
    uint8_t uninitialised;  /* an answer */
    bool is_object;         /* the start of an object that no other such value points into */
    bool has_escaped;       /* code that we do not follow may have this pointer */
    bool is_library_memory; /* any call may write to what it points to: errno, a stream's buffer */
    bool was_narrowed, was_marked; /* on any path: if not, there is no need to look */
    bool was_compared;             /* with a bound */
};

/* A scalar local whose address is never taken. Slots of later frames are greater. */
struct reg {
    uint32_t slot;
    value_id value;
};

enum {
    SLOT_DEPTH_SHIFT = 25,
    MAX_FRAME_DEPTH = 120,
    /* While a call runs, its result and arguments are kept like locals of the caller. */
    RESULT_LOCAL = 1 << (SLOT_DEPTH_SHIFT - 1),
    FIRST_ARG_LOCAL,
};

/* A range that is narrower on this path than the value's own. */
struct fact {
    value_id value;
    const struct number *range;
};

enum cell_kind {
    CELL_VALUE,
    CELL_ZEROS,
    CELL_OLD_ZEROS, /* in a trusting run: zeros, but for the members that callees have written */
    CELL_UNWRITTEN,
    CELL_TAINTED, /* unknown bytes that carry a taint */
    CELL_STRING,  /* a NUL-terminated string; `value` is the literal, if it is one */
};

/* Some bits of memory. */
struct extent {
    value_id base;
    uint16_t member; /* a member's or a variable's bit in a field_set; 0 may overlap any */
    int64_t offset, size;
    const struct ir_field *field; /* or NULL */
};

/* A size that reaches the end of any object. */
#define ENDLESS_BITS (INT64_C(1) << 56)

struct cell {
    struct extent at;
    value_id value;
    uint8_t kind, taint;
    bool was_written;
};

/* A path as arrive.c compares it with others. */
struct looks {
    bool has_key, is_known;
    uint64_t key;     /* its locks and marks */
    uint64_t result;  /* the class of what is being returned */
    uint64_t classes; /* which variables are zero, an error, a constant */
    uint64_t sketch;  /* the same, so that similar paths differ in few bits */
    uint64_t values;
};

struct path {
    struct interp *run;
    struct path *next;
    VEC(struct reg) regs;          /* by slot */
    VEC(struct fact) facts;        /* by value */
    VEC(struct cell) cells;        /* by base and offset; those of one base do not overlap */
    VEC(struct mark) marks;        /* by value and slot, with the checker above the slot's bits */
    const struct held_lock *locks; /* shared between paths, never changed */
    uint32_t lock_count;
    const struct step *trace;
    uint64_t memory_stamp; /* changes with memory, so that a later load is another value */
    uint64_t last_stamp;
    struct looks looks; /* while it waits for others */
    uint32_t written_params;
    enum api_task_state task_state;
    uint32_t not_running_call;
    /* The latest result that tells whether an interrupt is being served, and by which bits. */
    value_id context_word;
    uint32_t interrupt_bits;
    bool is_outside_interrupts;
    /* From the end of a callee to the IR_MAY_THROW behind its call. Both are set on a path that
     * had to be joined. */
    bool has_thrown, may_not_have_thrown;
    /* It unwinds for an exception that no indexed code was seen to throw. That keeps the facts in
     * destructors and handlers sound, but is no outcome of the function. */
    bool unwinds_by_guess;
    uint32_t head;    /* as the state of a loop's head: its number */
    bool needs_run;   /* as such a state: the loop has not been run from it */
    bool was_reached; /* likewise: a path has come round to it */
    bool is_blurred;  /* it has forgotten everything */
    bool is_ended;
};

struct path_list {
    struct path *first, *last;
    uint32_t count;
};

struct activation {
    struct frame frame;
    struct shape *shape;
    uint64_t stamp;
    bool has_objects; /* some of its locals are in memory */
    bool has_leaked_locals;
};

/* The value of a constant or a string that was evaluated lately. */
struct literal {
    const struct ir_expr *expr;
    value_id value;
};

enum {
    RECENT_LITERALS = 128
};

struct site_notes;
struct stretch_notes;

struct interp {
    /* These outlive a run. */
    struct arena lasting;
    struct map shapes, initializers; /* by body */
    struct path *spare_paths;
    VEC(struct path *) all_paths;
    struct number any[POINTER_WIDTH + 1], valid_pointer;

    struct interp_request request; /* with its defaults filled in */
    const struct interp_env *env;
    struct arena arena;
    VEC(struct node *) nodes; /* by id */
    value_id *table;          /* finds a node by its key */
    uint32_t table_size;
    struct literal *literals; /* RECENT_LITERALS of them, by the address of the expression */
    value_id *params;
    VEC(value_id) escapes; /* objects, in the order they escaped */

    struct activation *active;
    const struct ir_insn *insn; /* NULL in a block's exit */
    struct ir_pos pos;
    uint32_t call_index;    /* the latest call in the run's own body */
    struct ir_pos call_pos; /* and its position */
    uint64_t moment;        /* counts instructions; all paths pass one at the same moment */
    uint32_t serial;
    uint64_t steps;
    bool over_budget, has_library_memory;

    uint32_t checker; /* the one whose hook runs */
    bool has_hooks;   /* false while a checker itself evaluates */
    bool is_quiet;    /* likewise true: nothing is learnt from a dereference */
    struct path_list forks;
    size_t next_mark; /* where path_next_mark() stopped */

    /* What the body does on any path, for its summary. */
    struct param_effect *param_effects;
    struct field_set written;
    bool forgets_shared;

    struct site_notes *sites;        /* NULL if not wanted */
    struct stretch_notes *stretches; /* with the sites */

    /* Scratch space of single functions. */
    VEC(struct cell) joined_cells, copied_cells;
    VEC(struct fact) joined_facts;
    VEC(struct mark) joined_marks;
};

static inline struct node *node_of(const struct interp *run, value_id id)
{
    return run->nodes.items[id];
}

static inline uint32_t slot_of(const struct activation *activation, uint32_t local)
{
    return activation->frame.depth << SLOT_DEPTH_SHIFT | local;
}

/* Runs a hook of each checker that has it, for as long as the path goes on. */
#define RUN_HOOKS(path, hook, ...)                                                         \
    do {                                                                                   \
        struct interp *run_ = (path)->run;                                                 \
        for (uint32_t i_ = 0; run_->has_hooks && i_ < run_->request.checker_count; i_++) { \
            const struct checker *checker_ = &run_->request.checkers[run_->checker = i_];  \
            if (checker_->hook && !(path)->is_ended)                                       \
                checker_->hook(checker_->context, __VA_ARGS__);                            \
        }                                                                                  \
    } while (0)

#endif
