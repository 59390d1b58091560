/* The indexed sources, as they are on disk now. A tree whose root is gone is passed over: an index
 * may be used without its trees. */
#ifndef WORKSPACE_SURVEY_H
#define WORKSPACE_SURVEY_H

#include "base/vec.h"
#include "db/db.h"

/* Those that hold a source, and those between them and their tree's root. */
string_vec source_folders(struct db *db, struct arena *arena);

/* Whether one has another text or is gone, or one that is newer than the index lies beside them. */
bool sources_have_changed(struct db *db);

/* Whether a change of a file so named can change an index, or what lint finds in it. */
bool bears_on_index(const char *name);

#endif
