/* A folder that does not outlive the program, however that ends. */
#ifndef BASE_TEMPORARY_FOLDER_H
#define BASE_TEMPORARY_FOLDER_H

#include "base/arena.h"
#include "base/error.h"

/* Below $TMPDIR. Call it before any thread starts, and remove the folder when done with it. */
const char *make_temporary_folder(struct arena *arena, struct error *err);

#endif
