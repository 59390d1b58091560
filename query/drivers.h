/* The drivers of the index, each with its user-space provider, and who fills which member of an
 * ops struct. Everything here lives as long as the session. */
#ifndef QUERY_DRIVERS_H
#define QUERY_DRIVERS_H

#include "query/calls.h"
#include "query/conventions.h"

/* A driver's code on one side is the folder of the file that names its id; that file alone, if the
 * folder has several drivers. */
struct driver {
    const char *id;       /* RDMA_DRIVER_QIB */
    const char *name;     /* qib; NULL if no kernel has it */
    const char *provider; /* ipathverbs; NULL if no library has it */
    query_area_vec areas;
    query_area_vec libraries; /* kernel code that fills its members for it, like rdmavt */
};

struct drivers {
    struct query *query;
    const struct conventions *conventions;
    VEC(struct driver) all; /* by name */
    VEC(const struct query_tree *) kernels;
    query_area_vec bypasses; /* providers' files that do without the kernel's driver */
    bool knows_libraries;
    struct map fillers;             /* by member */
    struct trace_cache *for_traces; /* or NULL; see query/trace.h */
};

struct drivers *drivers_load(struct query *query, const struct conventions *conventions);
void drivers_free(struct drivers *drivers);

bool is_kernel_tree(const struct drivers *drivers, const struct query_tree *tree);
/* By the name of either side or by its id, in any case; NULL if there is none. */
const struct driver *driver_named(const struct drivers *drivers, const char *name);
/* NULL for a file of no driver, or of a library. */
const struct driver *driver_of_file(const struct drivers *drivers, const struct query_file *file);
/* True if the file is the driver's own or its library's. */
bool driver_uses_file(struct drivers *drivers, const struct driver *driver,
                      const struct query_file *file);
/* Unselects the files of all other drivers for the rest of the session. */
void keep_to_driver(struct drivers *drivers, const struct driver *driver);
/* The driver's name on that tree's side of the system call. */
const char *driver_name_in(const struct drivers *drivers, const struct driver *driver,
                           const struct query_tree *tree);

struct filler {
    const struct symbol *function;
    const struct driver *driver; /* NULL if common code stores it */
    struct place place;          /* where it is named */
    bool is_inherited;           /* from a library, since the driver has none of its own */
};

typedef VEC(struct filler) filler_vec;

/* What each driver puts into the member: by driver, then by place, and common code last. */
const filler_vec *fillers_of(struct drivers *drivers, const struct symbol *member);

#endif
