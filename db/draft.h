/* A draft of a database: it reads as the original did, and all that is written to it stays in
 * memory. Only the pages that change are copied. */
#ifndef DB_DRAFT_H
#define DB_DRAFT_H

#include "db/db.h"

/* Takes over `original`, even if it fails, and closes it with the draft. Nobody may write the
 * original during this call; nor afterwards, unless it came from db_open(), whose snapshot keeps
 * the file as the draft needs it. */
struct db *db_draft(struct db *original, struct error *err);

#endif
