/* Runs Sparse on the indexed units, in parallel, and keeps what it says beside the database. */
#ifndef LINT_SPARSE_UNITS_H
#define LINT_SPARSE_UNITS_H

#include "lint/lint.h"

/* After an error Sparse keeps back its warnings, or their details. Such a unit is run again with
 * every warning made an error, and that run's diagnostics follow this line. */
#define SPARSE_SECOND_RUN "\nsecond run\n"

struct sparse_unit {
    int64_t id, file_id;
    bool is_kernel;
    const char *directory;
    string_vec argv;
    const char *cache_path;
    uint64_t key;         /* of the command and of all that the unit includes */
    struct strbuf output; /* Sparse's diagnostics */
    /* Below this, its files that Sparse cannot read have a copy that it can; or NULL. */
    const char *copies;
    int status; /* its exit status, or -1 if it could not run to its end */
};

typedef VEC(struct sparse_unit) sparse_unit_vec;

/* Those that are selected, or that include a selected file. `$SPARSE` names the program. */
bool sparse_units_check(const struct lint_request *request, struct lint_report *report,
                        sparse_unit_vec *units, struct error *err);
void sparse_units_free(sparse_unit_vec *units);

#endif
