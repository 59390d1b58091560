/* Records whose bytes are also read or written outside the C code that names their members: by user
 * space, a device or the peer. */
#ifndef QUERY_FOREIGN_H
#define QUERY_FOREIGN_H

#include "query/bodies.h"
#include "query/conventions.h"

/* It has a fixed byte order. */
bool has_foreign_type(const struct conventions *conventions, const struct ir_field *field);

struct foreign_records {
    struct bodies *bodies;
    const struct conventions *conventions;
    struct map verdicts;
};

/* It errs towards yes. */
bool is_foreign_record(struct foreign_records *records, const struct symbol *record);

#endif
