#include "indexer/flags.h"

#include <string.h>

#include "base/strbuf.h"

/* In the order of the search. */
static const char *const FOLDER_OPTIONS[] = {"-iquote", "-I", "-isystem", "-idirafter"};

size_t flag_macro_length(const char *flag)
{
    return starts_with(flag, "-D") || starts_with(flag, "-U") ? strcspn(flag + 2, "=(") : 0;
}

bool flag_sets_any_of(const char *flag, const string_vec *macros)
{
    size_t length = flag_macro_length(flag);
    VEC_EACH (macro, macros)
        if (length == strlen(*macro) && strncmp(flag + 2, *macro, length) == 0)
            return true;
    return false;
}

const char *flag_include_folder(const char *flag)
{
    for (size_t i = 0; i < COUNT_OF(FOLDER_OPTIONS); i++)
        if (starts_with(flag, FOLDER_OPTIONS[i]))
            return flag + strlen(FOLDER_OPTIONS[i]);
    return NULL;
}

string_vec search_folders(const string_vec *flags, bool is_quoted, struct arena *arena)
{
    string_vec folders = {0};
    for (size_t i = is_quoted ? 0 : 1; i < COUNT_OF(FOLDER_OPTIONS); i++)
        VEC_EACH (flag, flags)
            if (starts_with(*flag, FOLDER_OPTIONS[i]))
                VEC_PUSH_IN(arena, &folders, *flag + strlen(FOLDER_OPTIONS[i]));
    return folders;
}

bool has_flag(const string_vec *flags, const char *wanted)
{
    VEC_EACH (flag, flags)
        if (strcmp(*flag, wanted) == 0)
            return true;
    return false;
}

bool flags_are_for_cxx(const string_vec *flags)
{
    return has_flag(flags, FLAG_CXX) || has_flag(flags, FLAG_GPU);
}
