#include "indexer/discover/shell_command.h"

#include <fnmatch.h>
#include <string.h>

#include "base/file.h"
#include "base/words.h"

enum {
    SHELL_DEPTH_LIMIT = 8
};

static const char *const SHELLS[] = {"sh", "bash", "dash", "ash", "ksh", "zsh", NULL};
static const char *const OPERATORS[] = {"&&", "||", ";", "|", "&", NULL};
static const char *const LEADING_WORDS[] = {"",     "{",    "!",  "exec", "command",
                                            "then", "else", "if", "time", NULL};
static const char *const COMPILERS[] = {"*cc", "*cc-[0-9]*", "*clang*", "ic[cx]", "nvc", NULL};
static const char *const PREPROCESS_ONLY[] = {"-E", "-M", "-MM", NULL};

struct reader {
    struct arena *arena;
    simple_command_vec *commands;
    string_vec folders;
    unsigned depth;
};

static bool is_among(const char *word, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (!fnmatch(*patterns, word, 0))
            return true;
    return false;
}

/* The SCRIPT of `env bash -e -c SCRIPT`, or NULL. */
static const char *script_of(const string_vec *words)
{
    bool has_shell = false;
    for (size_t i = 0; i + 1 < words->count; i++) {
        const char *word = words->items[i];
        if (has_shell && word[0] == '-' && word[1] != '-' && strchr(word, 'c'))
            return words->items[i + 1];
        /* In `sh libtool cc -c a.c`, the option is the compiler's. */
        has_shell = is_among(path_base(word), SHELLS) ||
                    (has_shell && (word[0] == '-' || !strcmp(words->items[i - 1], "-o")));
    }
    return NULL;
}

static bool read_line(struct reader *r, const char *line);

/* What a subshell or an inner shell does to the folder ends with it. */
static bool read_script(const struct reader *outer, const char *script)
{
    struct reader inner = *outer;
    inner.depth++;
    return read_line(&inner, script);
}

static void enter_folder(struct reader *r, const char *folder)
{
    string_vec folders = {0};
    VEC_EACH (earlier, &r->folders)
        VEC_PUSH_IN(r->arena, &folders, *earlier);
    VEC_PUSH_IN(r->arena, &folders, folder);
    r->folders = folders;
}

static bool add_command(struct reader *r, string_vec words)
{
    for (; words.count && is_among(words.items[0], LEADING_WORDS); words.items++)
        words.capacity = --words.count;
    if (!words.count)
        return true;
    const char *script = r->depth < SHELL_DEPTH_LIMIT ? script_of(&words) : NULL;
    if (script)
        return read_script(r, script);
    if (words.count > 1 && !strcmp(words.items[0], "cd")) {
        enter_folder(r, VEC_LAST(&words));
    } else if (words.items[0][0] == '-' && r->commands->count) { /* a line that was wrapped */
        VEC_EACH (word, &words)
            VEC_PUSH_IN(r->arena, &VEC_LAST(r->commands).words, *word);
    } else {
        VEC_PUSH_IN(r->arena, r->commands, (struct simple_command){words, r->folders});
    }
    return true;
}

static bool read_line(struct reader *r, const char *line)
{
    string_vec outside = r->folders;
    bool is_in_subshell = false;
    while (line && *line) {
        string_vec words = {0};
        line += strspn(line, " \t");
        if (*line == '(') {
            outside = r->folders;
            is_in_subshell = true;
        }
        line = split_command(line + strspn(line, "("), r->arena, &words);
        const char *last = words.count ? VEC_LAST(&words) : "";
        bool ends_subshell = is_in_subshell && ends_with(last, ")");
        if (ends_subshell)
            VEC_LAST(&words) = arena_strndup(r->arena, last, strlen(last) - 1);
        if (!add_command(r, words))
            return false;
        if (ends_subshell) {
            r->folders = outside;
            is_in_subshell = false;
        }
    }
    return line != NULL;
}

bool commands_of_line(const char *line, struct arena *arena, simple_command_vec *commands)
{
    return read_line(&(struct reader){arena, commands}, line);
}

bool commands_of_words(const string_vec *words, struct arena *arena, simple_command_vec *commands)
{
    struct reader r = {arena, commands};
    string_vec command = {0};
    VEC_EACH (word, words) {
        if (!is_among(*word, OPERATORS)) {
            VEC_PUSH_IN(arena, &command, *word);
            continue;
        }
        if (!add_command(&r, command))
            return false;
        command = (string_vec){0};
    }
    return add_command(&r, command);
}

/* In order of weight: it is a compiler's call, it names the file, it does more than preprocess. */
static int likelihood(const struct simple_command *command, const char *name)
{
    bool compiles = is_among(path_base(command->words.items[0]), COMPILERS);
    bool names_file = false, preprocesses = false;
    VEC_EACH (word, &command->words) {
        compiles |= !strcmp(*word, "-c");
        names_file |= !strcmp(path_base(*word), name);
        preprocesses |= is_among(*word, PREPROCESS_ONLY);
    }
    return 4 * compiles + 2 * names_file + !preprocesses;
}

const struct simple_command *compiling_command(const simple_command_vec *commands, const char *name)
{
    const struct simple_command *best = NULL;
    VEC_EACH (command, commands)
        if (!best || likelihood(command, name) > likelihood(best, name))
            best = command;
    return best;
}
