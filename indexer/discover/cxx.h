/* What discovery does for C++ alone. */
#ifndef INDEXER_DISCOVER_CXX_H
#define INDEXER_DISCOVER_CXX_H

#include "indexer/discover/completion.h"

/* Marks each unit that is C++, and drops the `-std` of the other language. */
bool settle_languages(struct discovery *d);

/* Steps of completion. In a large program, leaves out the C++ that is far from any RDMA code. */
void leave_out_distant_cxx(const struct completion *c);
/* Writes the headers of rules/stand-ins.yaml that are missing below `folder`. */
bool stand_in_for_libraries(const struct completion *c, const char *folder);

#endif
