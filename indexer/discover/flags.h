/* From a compiler's command line to the flags of a struct unit_command. */
#ifndef INDEXER_DISCOVER_FLAGS_H
#define INDEXER_DISCOVER_FLAGS_H

#include <stdbool.h>

#include "base/vec.h"

struct compiler_call {
    string_vec flags;
    const char *source; /* the last C source named, absolute; or NULL */
    const char *output; /* as written after -o, or NULL */
    /* The target of a cross compiler whose system headers are not installed. The flags are then
     * for this machine. */
    const char *unavailable_target;
};

/* `words` start with the compiler, or with a wrapper such as ccache. */
struct compiler_call read_compiler_call(const string_vec *words, const char *directory,
                                        struct arena *arena);

/* The same for flags alone. */
string_vec read_compiler_flags(const string_vec *words, const char *directory, struct arena *arena);

/* `name` seen from `directory`, without `.` and `..`. It need not exist. */
char *absolute_path(struct arena *arena, const char *directory, const char *name);

/* The folder that a flag adds to the include path, or NULL. */
const char *include_folder_of(const char *flag);

#endif
