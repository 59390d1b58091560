/* libclang, loaded on demand: linking it would cost every query 17 ms.
 *
 * Call its functions by their usual names after libclang_load(). The build lists the ones that
 * indexer/ uses in libclang.def, which redirects each name to this table. */
#ifndef INDEXER_CLANG_LIBCLANG_H
#define INDEXER_CLANG_LIBCLANG_H

#include <clang-c/Index.h>

#include "base/error.h"

#if CINDEX_VERSION_MINOR < 64
#error "libclang 17 or later is needed (libclang-19-dev on Debian 12)"
#endif

struct libclang {
#define FUNCTION(name) __typeof__(name) *name##_pointer;
#include "libclang.def"
#undef FUNCTION
};

extern struct libclang libclang;

/* $RDMAXREF_LIBCLANG names another library than the one of the build. Loads it once. */
bool libclang_load(struct error *err);

#endif
