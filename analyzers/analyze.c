#include "analyzers/analyze.h"

#include "analyzers/domains/inheritance.h"
#include "analyzers/solve/entry_values.h"
#include "analyzers/solve/memo_store.h"
#include "analyzers/store.h"
#include "db/derived.h"
#include "db/program_rows.h"

void analysis_forget(struct db *db)
{
    derived_reset(db);
    memo_store_remove(db);
}

bool analyze_program(struct db *db, const struct model *model, unsigned jobs, struct error *err)
{
    int64_t version = analysis_version(db, model), inputs = program_rows_hash(db);

    if (flow_state(db, "version") != version)
        derived_reset(db);
    else if (flow_state(db, "inputs") == inputs)
        return db_ok(db, err);

    struct program *program = program_build(db, model, jobs, true, err);
    if (!program)
        return false;
    function_list callers_first = entry_values_update(program);

    inheritance_update(program, &callers_first);
    store_links(program);
    store_drivers(program);
    store_memos(program);
    flow_set_state(db, "version", version);
    flow_set_state(db, "inputs", inputs);

    bool ok = program_ok(program, err);
    VEC_FREE(&callers_first);
    program_free(program);
    return ok;
}
