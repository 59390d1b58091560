/* No header declares the verbs. */
#include <dlfcn.h>

struct ibv_context;
struct ibv_pd;

static struct ibv_pd *(*by_row)(struct ibv_context *);
static int (*by_helper)(struct ibv_pd *);

static const struct {
    const char *name;
    void **slot;
} ROWS[] = {{"ibv_alloc_pd", (void **)&by_row}};

static void fill(void *library, const char *name, void *slot)
{
    *(void **)slot = dlsym(library, name);
}

void load(void *library)
{
    fill(library, ROWS[0].name, ROWS[0].slot);
    fill(library, "ibv_dealloc_pd", &by_helper);
}

void twice(struct ibv_context *context)
{
    struct ibv_pd *pd = by_row(context);

    if (!pd)
        return;
    by_helper(pd);
    by_helper(pd);
}
