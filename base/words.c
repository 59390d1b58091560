#include "base/words.h"

#include <string.h>

#include "base/file.h"
#include "base/source.h"

enum {
    RESPONSE_FILE_LIMIT = 256, /* for one command; it also ends a file that names itself */
    RESPONSE_DEPTH_LIMIT = 16,
};

static const char BLANKS[] = " \t\r\n\f\v";

struct syntax {
    const char *enders;
    bool escapes_in_quotes; /* any character, in either kind: GCC's response files */
};

/* `text` is at the opening quote. Returns what follows the closing one, or NULL. */
static const char *read_quoted(const char *text, const struct syntax *syntax, struct strbuf *word)
{
    char quote = *text++;
    for (; *text != quote; text++) {
        if (!*text)
            return NULL;
        if (text[0] == '\\' && text[1] &&
            (syntax->escapes_in_quotes || (quote == '"' && strchr("\"\\$`", text[1]))))
            text++;
        strbuf_putc(word, *text);
    }
    return text + 1;
}

/* Tools that write a command for no shell leave `-DFLAGS=A|B` unquoted. */
static bool ends_word(const char *text, const struct syntax *syntax, const struct strbuf *word)
{
    return strchr(BLANKS, *text) ||
           (strchr(syntax->enders, *text) &&
            (!starts_with(strbuf_text(word), "-D") || strchr(BLANKS, text[strspn(text, ";&|")])));
}

static const char *read_word(const char *text, const struct syntax *syntax, struct strbuf *word)
{
    strbuf_truncate(word, 0);
    while (text && *text && !ends_word(text, syntax, word)) {
        if (*text == '"' || *text == '\'') {
            text = read_quoted(text, syntax, word);
        } else if (text[0] == '\\' && text[1] == '\n') {
            text += 2;
        } else {
            text += text[0] == '\\' && text[1];
            strbuf_putc(word, *text++);
        }
    }
    return text;
}

static const char *split(const char *text, struct syntax syntax, struct arena *arena,
                         string_vec *words)
{
    struct strbuf word = {0};
    while (text && *text && !strchr(syntax.enders, *text)) {
        if (strchr(BLANKS, *text)) {
            text++;
        } else if (text[0] == '\\' && text[1] == '\n') {
            text += 2;
        } else {
            text = read_word(text, &syntax, &word);
            VEC_PUSH_IN(arena, words, arena_strdup(arena, strbuf_text(&word)));
        }
    }
    strbuf_free(&word);
    return text && *text ? text + 1 : text;
}

const char *split_command(const char *text, struct arena *arena, string_vec *words)
{
    return split(text, (struct syntax){"\n;&|"}, arena, words);
}

bool split_words(const char *text, struct arena *arena, string_vec *words)
{
    return split(text, (struct syntax){""}, arena, words) != NULL;
}

struct expansion {
    const char *directory;
    struct arena *arena;
    struct error *err;
    unsigned files;
    string_vec words;
};

static bool read_response_file(struct expansion *e, const char *path, string_vec *words)
{
    struct strbuf text = {0};
    bool ok = source_read(path, &text, NULL, e->err);
    if (ok && !split(strbuf_text(&text), (struct syntax){"", true}, e->arena, words))
        ok = error_set(e->err, "%s: a quote is not closed", path);
    strbuf_free(&text);
    return ok;
}

static bool expand(struct expansion *e, const string_vec *words, unsigned depth)
{
    VEC_EACH (word, words) {
        if (**word != '@') {
            VEC_PUSH_IN(e->arena, &e->words, *word);
            continue;
        }
        const char *path = path_join(e->arena, e->directory, *word + 1);
        if (++e->files > RESPONSE_FILE_LIMIT || depth == RESPONSE_DEPTH_LIMIT)
            return error_set(e->err, "%s: response files name each other without end", path);
        string_vec inner = {0};
        if (!read_response_file(e, path, &inner) || !expand(e, &inner, depth + 1))
            return false;
    }
    return true;
}

bool expand_response_files(string_vec *words, const char *directory, struct arena *arena,
                           struct error *err)
{
    struct expansion e = {.directory = directory, .arena = arena, .err = err};
    if (!expand(&e, words, 0))
        return false;
    *words = e.words;
    return true;
}
