// A wrapper around a loaded verb keeps its meaning under a code of its own.
#include <infiniband/verbs.h>
#include <dlfcn.h>

enum Result { FINE, NOT_LOADED, FAILED };

static struct {
    ibv_pd *(*alloc_pd)(ibv_context *);
    int (*dealloc_pd)(ibv_pd *);
    int (*query_device)(ibv_context *, ibv_device_attr *);
} verbs;

#define LOAD(name) *reinterpret_cast<void **>(&verbs.name) = dlvsym(library, "ibv_" #name, "IBVERBS_1.1")
#define TRY(call) do { if (Result result = (call)) return result; } while (0)

void load(void *library)
{
    LOAD(alloc_pd);
    LOAD(dealloc_pd);
    LOAD(query_device);
}

static Result alloc_pd(ibv_pd **pd, ibv_context *context)
{
    if (!verbs.alloc_pd)
        return NOT_LOADED;
    *pd = verbs.alloc_pd(context);
    return *pd ? FINE : FAILED;
}

static Result dealloc_pd(ibv_pd *pd)
{
    if (verbs.dealloc_pd == nullptr)
        return NOT_LOADED;
    return verbs.dealloc_pd(pd) ? FAILED : FINE;
}

Result probe(ibv_context *context, ibv_device_attr *attr)
{
    ibv_pd *pd;
    TRY(alloc_pd(&pd, context));
    if (verbs.query_device(context, attr)) {
        return FAILED; // BUG: resource-leak
    }
    return dealloc_pd(pd);
}
