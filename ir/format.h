/* What the encoder and the decoder agree on.
 *
 *     stored  = strings types fields globals content
 *     strings = count, then one blob of NUL-terminated strings
 *     others  = count, then the rows
 *
 * Rows are numbered from 1 in the order of their first use, and 0 stands for NULL. A type refers
 * only to earlier types. Expressions are written in prefix order, each position as its distance
 * from the one before. Symbols are keys (db/keys.h).
 *
 * Format version 1 of the database has no flags on a global. The decoder reads that form too. */
#ifndef IR_FORMAT_H
#define IR_FORMAT_H

/* A tag holds the kind of an expression, instruction or exit, and how its position is stored. */
enum {
    TAG_SAME_POSITION = 0, /* nothing follows */
    TAG_SAME_LINE = 1,     /* the column follows */
    TAG_OTHER_LINE = 2,    /* the distance in lines follows, then the column */
    TAG_KIND_SHIFT = 2,
    TAG_POSITION_MASK = (1 << TAG_KIND_SHIFT) - 1,
};

/* The bit for the nth boolean of a struct, in the order of ir.h. */
#define FLAG(n, value) ((value) ? 1U << (n) : 0U)
#define HAS_FLAG(n, flags) (((flags) >> (n) & 1U) != 0)

#endif
