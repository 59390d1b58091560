/* What a part offers to the linker and asks of it. It is stored beside the part, because binding
 * needs it from every file of a tree while an update reads few parts. */
#ifndef INDEXER_LINKS_H
#define INDEXER_LINKS_H

#include "indexer/part.h"

enum link_kind {
    LINK_USE,     /* an external name, or a tag without a definition */
    LINK_OBJECT,  /* defines the external function or variable `name` */
    LINK_TAG,     /* defines a tag `name`, as `symbol` */
    LINK_ALIAS,   /* defines the function `symbol`, which its author wrote as `name` */
    LINK_WEAK,    /* the file's definition of `name` gives way to any other */
    LINK_SYNONYM, /* defines the external `name` as another name for the file's `symbol` */
    LINK_RENAME,  /* in this file `name` stands for `symbol`: a label, weakref or static alias */
    LINK_KIND_COUNT
};

struct link {
    enum link_kind kind;
    symbol_id name, symbol;
    const char *symbol_name; /* of an alias */
};

typedef VEC(struct link) link_vec;

/* Those that the rows of `part` show, which must be tidy, and `others`. */
void links_encode(const struct part *part, const link_vec *others, struct strbuf *out);
/* Appends to `links`, on the heap; names are copied into `arena`. */
void links_decode(const void *bytes, size_t length, link_vec *links, struct arena *arena);

#endif
