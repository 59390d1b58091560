/* What is known of an argument, in a form that outlives a run: it is joined over callers, stored,
 * and given back as the value of a parameter on entry. */
#ifndef ANALYZERS_INTERP_KNOWN_H
#define ANALYZERS_INTERP_KNOWN_H

#include "analyzers/interp/number.h"
#include "model/api.h"

enum choice_kind {
    CHOICE_NUMBER,   /* `bits`, and `name` if it was written with one */
    CHOICE_FUNCTION, /* `symbol` and `name` */
    CHOICE_OBJECT,   /* the address of the global `symbol`, `name`, plus `bits` bytes */
    CHOICE_STRING,   /* `name` is its bytes, `bits` its length */
};

struct choice {
    enum choice_kind kind;
    uint64_t bits;
    symbol_id symbol;
    const char *name;
};

enum {
    MAX_CHOICES = 12
};

/* Bits of a taint. It follows copies and arithmetic, and is kept by a join if either side has it.
 * The bits from TAINT_FIRST_FREE up to 0x80 are for checkers. */
enum {
    TAINT_USER = 1,
    TAINT_PEER = 2,
    TAINT_FIRST_FREE = 4,
};

struct known_member;

/* A zeroed one knows nothing. All that it points to is immutable and may be shared. */
struct known {
    const struct number *range;   /* NULL: any value */
    const struct choice *choices; /* if there are any, the value is one of them */
    uint32_t choice_count;
    const struct number *buffer_size, *string_length; /* or NULL */
    bool is_terminated;
    bool has_hard_max, has_fuzzy_max;
    uint64_t hard_max, fuzzy_max;
    enum api_unit unit;
    uint8_t taint, pointee_taint;
    const struct known_member *members; /* of the object that it points to, by offset */
    uint32_t member_count;
};

struct known_member {
    int32_t bit_offset;
    uint32_t bit_size;
    struct known value; /* it has no members */
};

bool known_is_nothing(const struct known *known);
/* What holds for both. New parts go into `arena`. */
void known_join(struct known *into, const struct known *other, struct arena *arena);
/* True if joining `part` into `whole` would change nothing but the range and the members. */
bool known_covers(const struct known *whole, const struct known *part);
/* Moves all that `known` points to into `arena`; of the names, only those of numbers. */
void known_keep(struct known *known, struct arena *arena);
/* Equal input gives equal bytes. */
void known_encode(struct strbuf *out, const struct known *known);
/* Names are copied into `arena`. */
void known_decode(struct reader *in, struct known *out, struct arena *arena);

#endif
