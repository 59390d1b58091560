/* What a change of the signature of an ops member touches, beyond the uses of its name. */
#ifndef QUERY_SIGNATURE_H
#define QUERY_SIGNATURE_H

#include "query/symbols.h"

enum signature_role {
    SIGNATURE_DEFINITION, /* of a function that the member can hold */
    SIGNATURE_PROTOTYPE,
    SIGNATURE_CALL,    /* of such a function, by its name */
    SIGNATURE_ADDRESS, /* it is stored or passed: in this member, or in another of its type */
    SIGNATURE_CALL_THROUGH,
    SIGNATURE_ROLE_COUNT
};

extern const char *const signature_role_names[SIGNATURE_ROLE_COUNT];

struct signature_part {
    struct place place;
    enum signature_role role;
    const struct symbol *symbol; /* the function; for a call through the member, that */
    const struct symbol *around; /* may be NULL */
    bool resolved;               /* false in code that the compiler did not see */
};

typedef VEC(struct signature_part) signature_part_vec;

/* In selected files, by place. Empty for a member that holds no function. */
signature_part_vec query_signature_parts(struct query *query, const struct symbol *member);

#endif
