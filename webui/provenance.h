/* What a tree is a version of, as its folder tells now. */
#ifndef WEBUI_PROVENANCE_H
#define WEBUI_PROVENANCE_H

#include "query/query.h"

/* As a kernel's Makefile or a CMakeLists.txt states it; NULL if neither does. */
const char *version_of_tree(const struct query_tree *tree, struct arena *arena);

#endif
