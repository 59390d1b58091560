#include "analyzers/analyze.h"

#include "analyzers/domains/inheritance.h"
#include "analyzers/solve/entry_values.h"
#include "analyzers/store.h"
#include "base/hash.h"
#include "db/derived.h"

/* Between them they change with anything that the analysis reads. */
static const char *const INPUTS[] = {
    "SELECT id, state FROM file",
    "SELECT id, result FROM unit",
    "SELECT file_id, from_id - to_id FROM binding",
};
static const char STORED_INPUTS[] = "SELECT hash FROM flow_state WHERE name = 'inputs'";
static const char PUT_STATE[] = "INSERT OR REPLACE INTO flow_state VALUES (?, ?)";

static int64_t hash_inputs(struct db *db)
{
    uint64_t hash = 0;

    for (size_t i = 0; i < COUNT_OF(INPUTS); i++)
        for (struct db_rows *row = db_query(db, INPUTS[i], ""); db_next(row);)
            hash += hash_number((uint64_t)db_int(row, 0) + i, (uint64_t)db_int(row, 1));
    return hash_to_id(hash);
}

void analysis_forget(struct db *db)
{
    derived_reset(db);
}

bool analyze_program(struct db *db, const struct model *model, unsigned jobs, struct error *err)
{
    int64_t version = analysis_version(model), inputs = hash_inputs(db);

    if (stored_analysis_version(db) != version)
        derived_reset(db);
    else if (db_scalar(db, STORED_INPUTS, "") == inputs)
        return db_ok(db, err);

    struct program *program = program_build(db, model, jobs, true, err);
    if (!program)
        return false;
    function_list callers_first = entry_values_update(program);

    inheritance_update(program, &callers_first);
    store_links(program);
    store_memos(program);
    db_run(db, PUT_STATE, "sl", "version", version);
    db_run(db, PUT_STATE, "sl", "inputs", inputs);

    bool ok = program_ok(program, err);
    VEC_FREE(&callers_first);
    program_free(program);
    return ok;
}
