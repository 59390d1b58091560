/* Reading the command line, and explaining it. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <stdio.h>

#include "cli/command.h"

/* Every command, and the options that all of them take. Each table ends in a null. */
extern const struct command *const all_commands[];
extern const struct command_option common_options[];

/* Fills the command, arguments, flags and options of `call`; the command may stay NULL.
 * `words` ends in NULL and leaves out the program's name. */
bool parse_command_line(struct invocation *call, char **words);

void print_overview(FILE *out);
void print_command_help(FILE *out, const struct command *command);

#endif
