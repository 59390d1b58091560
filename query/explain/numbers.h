/* The names of the numbers in a message. */
#ifndef QUERY_EXPLAIN_NUMBERS_H
#define QUERY_EXPLAIN_NUMBERS_H

#include "query/explain.h"
#include "query/messages.h"

/* One for each number whose argument is an enum's or an error number; for flags, one for each. */
explanation_vec name_numbers(struct query *query, const struct message_source *source);

#endif
