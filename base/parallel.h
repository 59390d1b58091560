/* A loop over threads. */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include <stddef.h>

/* The cores that this process may use. */
unsigned core_count(void);

/* Calls `work` once for each index below `count`, handing them out in order to `threads` threads
 * with deep stacks, and returns when all are done. `thread` is below `threads`. */
void parallel_for(size_t count, unsigned threads,
                  void (*work)(void *context, size_t index, unsigned thread), void *context);

#endif
