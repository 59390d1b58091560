/* What a file includes, by its text. It only guides the plan: a mistake costs time, not truth. */
#ifndef INDEXER_PCH_SCAN_H
#define INDEXER_PCH_SCAN_H

#include "base/map.h"
#include "indexer/project.h"

/* Zeroed, it is ready. */
struct scanner {
    struct strmap files;     /* by path */
    struct strmap spellings; /* interned */
    struct map tested; /* name_hash() of the macros that a sample of the shared headers tests */
    size_t sampled;
    struct arena arena;
};

/* The guarded headers that the unit includes outside any #if, itself or through its "quoted"
 * headers, in order and each once. Each is spelled `<name>` or `"/absolute/path"`; equal ones have
 * equal addresses. False if no precompiled header would serve: a quoted header is missing, or the
 * unit chooses the C library's features. */
bool scan_unit(struct scanner *scanner, const struct unit_command *unit, string_vec *headers);
void scanner_free(struct scanner *scanner);

#endif
