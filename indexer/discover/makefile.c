#include "indexer/discover/makefile.h"

#include <string.h>

#include "base/file.h"
#include "base/source.h"
#include "base/words.h"
#include "indexer/discover/flags.h"

enum {
    MAKEFILE_LIMIT = 16 /* files read, with those included */
};

struct makefile_reader {
    const char *folder;
    struct arena *arena;
    unsigned files;
    string_vec words;
};

static bool is_one_of(const char *word, size_t length, const char *const *names)
{
    for (; *names; names++) {
        if (strlen(*names) == length && !strncmp(word, *names, length))
            return true;
    }
    return false;
}

/* Words inside `$(if ...)` and the like are as unknown as variables. */
static void take_literal_words(struct makefile_reader *r, const char *value)
{
    string_vec words = {0};
    if (!split_words(value, r->arena, &words))
        return;
    int depth = 0;
    VEC_EACH (word, &words) {
        bool is_literal = !depth && !strpbrk(*word, "$`@");
        for (const char *at = *word; *at; at++)
            depth += (*at == '(') - (*at == ')');
        /* An empty word keeps `-D $(NAME)` from taking the next flag for its value. */
        VEC_PUSH_IN(r->arena, &r->words, is_literal ? *word : "");
    }
}

static void read_assignment(struct makefile_reader *r, const char *line)
{
    static const char *const VARIABLES[] = {"CFLAGS",      "CPPFLAGS",     "AM_CFLAGS",
                                            "AM_CPPFLAGS", "EXTRA_CFLAGS", "DEFS",
                                            "CXXFLAGS",    "AM_CXXFLAGS",  NULL};
    if (starts_with(line, "override "))
        line += strlen("override ");
    size_t length = strcspn(line, " \t:+?=");
    const char *sign = line + length + strspn(line + length, " \t:+?");
    if (*sign == '=' && is_one_of(line, length, VARIABLES))
        take_literal_words(r, sign + 1);
}

static bool read_makefile(struct makefile_reader *r, const char *name)
{
    static const char *const OPENERS[] = {"if", "ifdef", "ifndef", "ifeq", "ifneq", "define", NULL};
    static const char *const CLOSERS[] = {"endif", "endef", NULL};
    static const char *const INCLUDES[] = {"include", "-include", NULL};
    struct strbuf text = {0};
    struct error absent;
    bool exists = r->files++ < MAKEFILE_LIMIT &&
                  source_read(path_join(r->arena, r->folder, name), &text, NULL, &absent);
    char *rest = strbuf_finish(&text, r->arena);
    for (char *at = rest; (at = strstr(at, "\\\n"));)
        at[0] = at[1] = ' ';

    int depth = 0;
    for (char *line; exists && (line = strsep(&rest, "\n"));) {
        line[strcspn(line, "#")] = '\0';
        line += strspn(line, " ");
        size_t length = strcspn(line, " \t(");
        depth += is_one_of(line, length, OPENERS) - is_one_of(line, length, CLOSERS);
        if (is_one_of(line, length, INCLUDES) && !strchr(line, '$')) {
            char *file = line + length + strspn(line + length, " \t");
            read_makefile(r, strsep(&file, " \t"));
        } else if (!depth) {
            read_assignment(r, line);
        }
    }
    return exists;
}

static bool is_usable(const char *flag)
{
    if (starts_with(flag, "-include"))
        return is_file(flag + strlen("-include"));
    return starts_with(flag, "-D") || (starts_with(flag, "-I") && is_folder(flag + 2));
}

string_vec makefile_flags(const char *folder, struct arena *arena)
{
    struct makefile_reader r = {folder, arena};
    if (!read_makefile(&r, "GNUmakefile") && !read_makefile(&r, "Makefile"))
        read_makefile(&r, "Makefile.am");
    string_vec all = read_compiler_flags(&r.words, folder, arena);
    string_vec flags = {0};
    VEC_EACH (flag, &all) {
        if (is_usable(*flag))
            VEC_PUSH_IN(arena, &flags, *flag);
    }
    return flags;
}
