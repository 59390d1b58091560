/* Source text, as it was when it was indexed. */
#ifndef QUERY_TEXT_H
#define QUERY_TEXT_H

#include "query/query.h"

/* The line of a place, without its newline; "" if there is none. */
const char *query_line(struct query *query, const struct place *place);
/* From a place to the end of line `last`. */
const char *query_text_from(struct query *query, const struct place *place, uint32_t last);

const char *skip_blanks(const char *text);
bool is_name_byte(char byte);

#endif
