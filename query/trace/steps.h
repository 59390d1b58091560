/* What a function does that matters to a trace, whoever calls it. */
#ifndef QUERY_TRACE_STEPS_H
#define QUERY_TRACE_STEPS_H

#include "query/trace/tracer.h"

enum step_kind {
    STEP_CALL,
    STEP_POINTER,
    STEP_COMMAND, /* it passes or stores a command's number */
    STEP_SYSTEM_CALL,
    STEP_FIRMWARE, /* it passes or stores a command to the device */
};

struct step {
    enum step_kind kind;
    struct place site;
    bool on_error_path;
    const struct symbol *callee; /* of a call */
    const char *object;          /* that the call destroys */
    /* What a pointer is, a command is stored in or a system call is given, if that is a member. */
    const struct symbol *member;
    symbol_vec targets;          /* of a pointer */
    const char *name;            /* of a pointer, system call or firmware command */
    struct sent_command command; /* also of a system call on a channel's descriptor */
};

struct function_steps {
    VEC(struct step) steps;
    const struct query_file *file; /* NULL if it has no body */
};

struct partner {
    const struct symbol *function;
    const struct step *step;
};

typedef VEC(struct partner) partner_vec;

/* A macro's steps are the calls that its body spells out. */
const struct function_steps *steps_of(struct tracer *tracer, const struct symbol *function);

/* A request can be kept in a member, filled in by one function and sent by another. For a command
 * or a system call, these are the steps of the other kind that other functions take on its member.
 */
partner_vec partners_of(struct tracer *tracer, const struct symbol *function,
                        const struct step *step);

#endif
