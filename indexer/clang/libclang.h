/* libclang, loaded on demand: linking it would cost every query 17 ms.
 *
 * Call its functions by their usual names after libclang_load(). The build lists the ones that
 * indexer/ uses in libclang.def, which redirects each name to this table. */
#ifndef INDEXER_CLANG_LIBCLANG_H
#define INDEXER_CLANG_LIBCLANG_H

#include <clang-c/Index.h>

#include "base/error.h"

#if CINDEX_VERSION_MINOR < 64
#error "libclang 17 or later is needed (libclang-22-dev on Debian 12)"
#endif

/* Older headers lack these three, and so may the library: see libclang_reads_cxx(). */
/* NOLINTBEGIN(readability-redundant-declaration) */
unsigned clang_visitCXXMethods(CXType, CXFieldVisitor, CXClientData);
unsigned clang_visitCXXBaseClasses(CXType, CXFieldVisitor, CXClientData);
long long clang_getOffsetOfBase(CXCursor, CXCursor);
/* NOLINTEND(readability-redundant-declaration) */

struct libclang {
    void *handle;
    int version;
    const char *resources; /* the folder above the compiler's own headers; or NULL */
#define FUNCTION(name) __typeof__(name) *name##_pointer;
#include "libclang.def"
#undef FUNCTION
};

extern struct libclang libclang;

/* Before 21, the members of an instantiated class cannot be reached. */
static inline bool libclang_reads_cxx(void)
{
    return libclang.clang_visitCXXMethods_pointer != NULL;
}

/* $RDMAXREF_LIBCLANG names another library than the one of the build. Loads it once. */
bool libclang_load(struct error *err);

#endif
