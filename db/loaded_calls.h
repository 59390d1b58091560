/* The dynamic linker's work: a pointer that is filled by `dlsym` with a verb's name is that verb.
 * A call through it is a call by name to all who read the IR. */
#ifndef DB_LOADED_CALLS_H
#define DB_LOADED_CALLS_H

#include "base/map.h"
#include "db/bodies.h"
#include "model/api_use.h"

/* Zeroed, it is empty. */
struct loaded_calls {
    struct map functions; /* of struct ir_global, by ir_slot_of(); NULL if it may be several */
    struct map hashes;    /* of those, by tree */
    bool are_filled;      /* see ir_assume_loaded() */
    struct arena arena;
};

bool db_has_loader(struct db *db, const struct api_names *names);
/* Reads the bodies around each use of a loader. */
void loaded_calls_find(struct loaded_calls *loaded, struct db *db, struct ir_reader *reader);
void loaded_calls_bind(const struct loaded_calls *loaded, struct ir_body *body,
                       struct arena *arena);
void loaded_calls_free(struct loaded_calls *loaded);

#endif
