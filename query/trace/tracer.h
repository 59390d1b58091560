/* What the parts of a trace share. Everything lives in the session's arena. */
#ifndef QUERY_TRACE_TRACER_H
#define QUERY_TRACE_TRACER_H

#include "db/bodies.h"
#include "query/trace.h"

/* A command as user space names it. */
struct sent_command {
    const struct channel *channel;
    const char *name;
    uint64_t value;
};

/* A row of one of the kernel's tables. */
struct handler {
    struct sent_command command; /* as the kernel names it, if it does */
    const struct symbol *function, *table;
};

/* A function, with what a way knows when it gets there. */
struct state {
    const struct symbol *function; /* NULL for a dead end */
    const struct driver *driver;
    const char *object;            /* the kind being destroyed, or the firmware's command */
    const struct handler *handler; /* at a channel's entry: the row that it will call */
    const char *dead_end;          /* tells those apart */
};

/* A move that leaves one leg of the way, and may begin the next. */
enum exit_kind {
    EXIT_NONE,
    EXIT_DISPATCH,    /* from the library to a provider */
    EXIT_COMMAND,     /* `to` is not known yet */
    EXIT_OPERATION,   /* from the kernel's core to a driver */
    EXIT_DRIVER,      /* the same without an operation: a driver's own handler or free function */
    EXIT_SYSTEM_CALL, /* followed only where no command is sent */
    EXIT_FIRMWARE,    /* below a driver: it names a command, or calls what sends one */
    EXIT_GOAL,        /* of an upward trace */
};

struct move {
    struct state to;
    enum hop_kind kind;
    enum exit_kind exit;
    struct place site;
    const char *through;
    const struct symbol *member;
    struct sent_command command;
    bool on_error_path;
    bool is_bypass;  /* to a provider's code that does without the kernel's driver */
    bool is_default; /* the library's function, since the provider has none */
};

typedef VEC(struct move) move_vec;
typedef VEC(struct handler) handler_vec;

struct tracer {
    struct query *query;
    struct arena *arena;
    struct drivers *drivers;
    const struct conventions *conventions;
    const struct trace_request *request;
    struct arena scratch; /* for one function */

    struct map steps;      /* by function */
    struct map handlers;   /* by channel */
    struct strmap objects; /* by tree and name */
    bool knows_objects;

    /* Set while a leg below a driver is explored: see firmware.h. */
    bool is_below_driver;
    const char *firmware_command; /* on its way to a sender, or NULL */

    /* For an upward trace: its functions, and all that can lead to them. */
    symbol_vec goals;
    struct map leads_to_goal;
    VEC(const struct driver *) wanted; /* empty: every driver */
};

uint64_t hash_state(const struct state *state);
bool is_wanted_driver(const struct tracer *tracer, const struct driver *driver);

struct placed_body {
    const struct ir_body *body;
    const struct query_file *file;
};

typedef VEC(struct placed_body) placed_body_vec;

/* A function's bodies or a variable's initializers. They last until the next call. */
placed_body_vec load_bodies(struct tracer *tracer, const struct symbol *symbol);

/* What a name of the conventions stands for: `name` or `struct_name.member`, in every tree. */
symbol_vec symbols_of_convention(struct tracer *tracer, const char *text, enum symbol_kind kind);

#endif
