/* The structs and enumerators of a kernel's interface, against a user-space tree's copies. */
#ifndef QUERY_ABI_H
#define QUERY_ABI_H

#include "query/drivers.h"

enum abi_verdict {
    ABI_SAME,
    ABI_EXTENDED, /* one side has more at the end */
    ABI_INCOMPATIBLE,
    ABI_VERDICT_COUNT
};

extern const char *const abi_verdict_names[ABI_VERDICT_COUNT];

struct abi_pair {
    struct definition kernel, user; /* `value` is a record's size, or an enumerator's value */
    enum abi_verdict verdict;
    const char *detail; /* what differs, or NULL */
};

typedef VEC(struct abi_pair) abi_pair_vec;

/* Of each kernel with each other tree, by the kernel's place. Naming a tree of one side narrows
 * that side alone; a path may be either side's. */
abi_pair_vec query_abi(struct drivers *drivers);

#endif
