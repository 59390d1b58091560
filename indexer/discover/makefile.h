/* What a Makefile says about flags, read without running it. */
#ifndef INDEXER_DISCOVER_MAKEFILE_H
#define INDEXER_DISCOVER_MAKEFILE_H

#include "base/vec.h"

/* The -D, -I and -include flags that the Makefile in `folder`, and the files it includes, put into
 * CFLAGS and its like literally and under no condition. */
string_vec makefile_flags(const char *folder, struct arena *arena);

#endif
