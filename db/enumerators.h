/* Names for numbers, from the enumerators in the index. */
#ifndef DB_ENUMERATORS_H
#define DB_ENUMERATORS_H

#include "db/db.h"

/* "IB_QPT_RC,IB_QPT_UD" for the values "2,4"; in an enum of flags, "A|B" for a mask. NULL unless
 * the values are few and each has a name. */
const char *enumerators_for(struct db *db, int64_t enumeration, const char *values,
                            struct arena *arena);

#endif
