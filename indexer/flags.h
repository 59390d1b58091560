/* Reading the flags of a `struct unit_command`. */
#ifndef INDEXER_FLAGS_H
#define INDEXER_FLAGS_H

#include <stdbool.h>

#include "base/vec.h"
#include "db/units.h"

bool has_flag(const string_vec *flags, const char *wanted);
bool flags_are_for_cxx(const string_vec *flags);

/* The length of the macro's name in -D or -U, which starts at `flag + 2`; 0 for other flags. */
size_t flag_macro_length(const char *flag);
bool flag_sets_any_of(const char *flag, const string_vec *macros);

/* The folder of -I, -iquote, -isystem or -idirafter; NULL for other flags. */
const char *flag_include_folder(const char *flag);

/* The folders in which `#include` looks, in its order. The compiler's own are left out. */
string_vec search_folders(const string_vec *flags, bool is_quoted, struct arena *arena);

/* A unit with neither is C. */
#define FLAG_CXX "-xc++"
#define FLAG_GPU "-xcuda"

/* Flags of our own, which the compiler never sees. The first has a folder for the declarations of
 * indexer/stand_ins.h. The second says that no build gave the unit's flags. */
#define FLAG_STAND_INS "-fstand-ins="
#define FLAG_GUESSED_BUILD UNIT_FLAG_GUESSED_BUILD

#endif
