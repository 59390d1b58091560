/* A command line as words. */
#ifndef BASE_WORDS_H
#define BASE_WORDS_H

#include "base/error.h"
#include "base/vec.h"

/* Appends the words of the first simple command in `text`, with the shell's quotes and backslashes
 * and no expansion. Returns where the next command starts, after a newline or one of `;&|`, or NULL
 * if a quote is not closed. */
const char *split_command(const char *text, struct arena *arena, string_vec *words);

/* The same for all of `text`, in which only white space separates. False if a quote is open. */
bool split_words(const char *text, struct arena *arena, string_vec *words);

/* Replaces each `@FILE` by the words in that file, as GCC reads them. It is looked for from
 * `directory`. */
bool expand_response_files(string_vec *words, const char *directory, struct arena *arena,
                           struct error *err);

#endif
