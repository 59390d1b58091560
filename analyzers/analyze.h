/* The whole-program analysis: from the stored IR to the tables of db/schema_flow.sql. */
#ifndef ANALYZERS_ANALYZE_H
#define ANALYZERS_ANALYZE_H

#include "db/db.h"
#include "model/model.h"

/* Brings the tables up to date with the `body` table, inside the caller's transaction. Only what
 * a change can reach is computed again, and the outcome is that of a fresh run. */
bool analyze_program(struct db *db, const struct model *model, unsigned jobs, struct error *err);

/* Empties the tables, so that the next analysis reuses nothing. */
void analysis_forget(struct db *db);

#endif
