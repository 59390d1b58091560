/* What a function can return, by its stored summary. */
#ifndef ANALYZERS_STORED_RESULTS_H
#define ANALYZERS_STORED_RESULTS_H

#include "base/vec.h"
#include "db/db.h"

struct stored_results {
    string_vec values; /* "-ENOMEM", "0", "1-s32max": by name where there is one, rising */
    bool has_negative, has_positive;
    bool has_unknown; /* some outcome can give more than is listed */
};

/* Adds those of a body whose result is an integer or a pointer. */
void stored_results_add(struct db *db, int64_t body_id, bool is_signed, bool is_pointer,
                        struct stored_results *results, struct arena *arena);

#endif
