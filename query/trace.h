/* The way from a user-space call down to a kernel driver, and back. docs/trace.md says how the
 * trees are joined; query/trace/ does it. */
#ifndef QUERY_TRACE_H
#define QUERY_TRACE_H

#include "query/call_graph.h"
#include "query/drivers.h"

enum hop_kind {
    HOP_START,
    HOP_CALL,
    HOP_MACRO,       /* the macro's body calls it */
    HOP_POINTER,     /* through a member */
    HOP_TABLE,       /* the command picks it from a table */
    HOP_COMMAND,     /* across the system call */
    HOP_SYSTEM_CALL, /* one that carries no command */
    HOP_FIRMWARE,    /* a command to the device */
    HOP_KIND_COUNT
};

/* Why a way stops. */
enum hop_end {
    END_NONE,
    END_DRIVER,
    END_USER_SPACE, /* with no system call */
    END_UNKNOWN,    /* none was seen, but a call's targets are unknown */
    END_SIDE_WAY,   /* the commands below it are for other jobs */
    END_BYPASS,     /* no end: a function that does without the driver was left out here */
    END_SYSTEM_CALL,
    END_NOT_IMPLEMENTED, /* the provider or driver does not fill the member */
    END_NO_HANDLER,      /* this kernel does not know the command */
    END_NO_KERNEL,       /* none is indexed */
    END_CORE,            /* the kernel does it without the driver */
    END_FIRMWARE,        /* the device has the command */
    END_REPEATED,        /* it goes on as another hop does */
    END_COUNT
};

extern const char *const hop_end_names[END_COUNT];

struct hop {
    const struct symbol *function; /* NULL where nothing indexed answers */
    struct place place;            /* its definition; else `site` */
    unsigned depth;
    size_t identity, parent; /* equal for hops that are the same node of the graph */

    /* The edge between it and the hop above it. */
    enum hop_kind kind;
    const char *edge;    /* the kind's name; for a command, that of its system call */
    const char *through; /* the member, command or system call; or NULL */
    struct place site;   /* of the call; without a file at the start */
    bool on_error_path;

    const char *driver; /* or provider, if the function is there for one */
    enum hop_end end;
    bool continues_below; /* for END_REPEATED: the other hop comes later */
    const char *note;     /* the end in words, or NULL */
};

/* Parents before their children. */
typedef VEC(struct hop) hop_vec;

struct trace_request {
    enum direction direction;
    const struct driver *driver; /* NULL for all */
    bool with_errors;            /* also clean-up after a failure */
    bool with_side_ways;         /* also commands and operations that only serve the main one */
    /* Which commands to the device a way goes on to, below the driver. */
    enum {
        FIRMWARE_NONE,
        FIRMWARE_BY_NETWORK_DRIVER,
        FIRMWARE_ALL
    } firmware;
};

/* What one trace reads of the program serves the next, if `drivers` points to this. It points into
 * the session's arena: free its maps before that is reset. */
struct trace_cache {
    struct map steps, handlers;
};

/* From the functions and macros of `lookup`: downwards from those in user space if there are any,
 * upwards from those in the kernel. Nothing is narrowed by the session's trees or paths. */
hop_vec query_trace(struct drivers *drivers, const struct lookup *lookup,
                    const struct trace_request *request);

#endif
