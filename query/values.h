/* From a number to the enumerators that it stands for. */
#ifndef QUERY_VALUES_H
#define QUERY_VALUES_H

#include "query/lookup.h"

/* The enums that `symbol` leads to: itself, an enumerator's enum, or the type of a typedef, member
 * or variable. */
symbol_vec enums_behind(struct query *query, const struct symbol *symbol);
/* In selected files, in the order of the source. Some may lack a value. */
definition_vec enumerators_of(struct query *query, const struct symbol *enumeration);

/* An enumerator of bit 31 can be negative: this gives that bit alone. */
uint64_t bits_of(int64_t value);

struct decoded_value {
    definition_vec enumerators;
    bool is_mask;          /* they are flags that add up to the number */
    uint64_t unnamed_bits; /* of a mask */
};

/* The enumerators that equal `number`; if there is none and they are flags, its flags. */
struct decoded_value decode_value(struct query *query, const definition_vec *enumerators,
                                  int64_t number);

/* The string that a table of messages holds for the enumerator, quotes included; or NULL. */
const char *enumerator_message(struct query *query, const struct symbol *enumerator);

#endif
