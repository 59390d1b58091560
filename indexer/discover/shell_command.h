/* Finds the compiler's call in a line for the shell, such as `cd src && sh -c 'cc -c a.c'`. */
#ifndef INDEXER_DISCOVER_SHELL_COMMAND_H
#define INDEXER_DISCOVER_SHELL_COMMAND_H

#include <stdbool.h>

#include "base/vec.h"

struct simple_command {
    string_vec words;
    string_vec folders; /* those of each `cd` before it */
};

typedef VEC(struct simple_command) simple_command_vec;

/* Both append the simple commands, with those of an inner `sh -c` in its place. False if a quote is
 * not closed. In `words`, an operator is a word of its own. */
bool commands_of_line(const char *line, struct arena *arena, simple_command_vec *commands);
bool commands_of_words(const string_vec *words, struct arena *arena, simple_command_vec *commands);

/* The one that most likely compiles the file called `name`; NULL if there are none. */
const struct simple_command *compiling_command(const simple_command_vec *commands,
                                               const char *name);

#endif
