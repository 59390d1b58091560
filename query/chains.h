/* What a chain of calls remembers, so that it takes no turn that cannot run.
 *
 * Its receiver is the driver that it has been in, as in the analysis
 * (analyzers/graph/receivers.h): it enters no other driver. Its item is the embedded object, such
 * as a task, whose address was last passed: a call through a member of that object runs only the
 * functions that were given to it. */
#ifndef QUERY_CHAINS_H
#define QUERY_CHAINS_H

#include "query/call_graph.h"
#include "query/drivers.h"

struct component;
struct item;

/* A zeroed one allows every call. */
struct chain {
    const struct component *receiver;
    const struct item *item;
};

struct chains {
    struct query *query;
    struct map of_file, of_function; /* components */
    struct map dispatches;           /* the members whose items were looked for */
    struct map items, passes, bindings;
    /* Items are found when a call through their member is first met. Chains that came before
     * that did not know them, so a search that sees this change starts again. */
    size_t item_count;
};

struct chains chains_open(struct query *query);
void chains_close(struct chains *chains);

/* A chain that works on a device of this driver, in the kernel if the index has one. */
struct chain chain_for_driver(struct chains *chains, struct drivers *drivers,
                              const struct driver *driver);
/* Whether the file is of the chain's driver, or of one that it builds on. */
bool chain_owns(const struct chains *chains, struct chain chain, const struct query_file *file);

/* Each is false if the chain cannot go there, and else brings it up to date. */
bool chain_enter_file(const struct chains *chains, struct chain *chain, int64_t file_id);
bool chain_enter(struct chains *chains, struct chain *chain, const struct symbol *function);
/* `edge` is one of call_edges() of `from`, in that direction. */
bool chain_follow(struct chains *chains, struct chain *chain, const struct symbol *from,
                  const struct call_edge *edge, enum direction direction);

#endif
