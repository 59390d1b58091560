/* Which accesses come before other threads can have the object, and so need no lock. */
#ifndef QUERY_PUBLICATION_H
#define QUERY_PUBLICATION_H

#include "query/members.h"

/* Sets `is_early` of the member's unguarded accesses. An object is taken to be private in the
 * function that allocates it or sets its guard up, until a call there publishes something; on the
 * way to that set-up in its callers; and in the functions that only such code calls. */
void mark_early_accesses(struct query *query, const struct symbol *member,
                         struct member_facts *facts);

#endif
