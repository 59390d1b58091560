#include "cli/options.h"

enum {
    HELP_COLUMN = 28
};

static void print_options(FILE *out, const char *heading, const struct command_option *table)
{
    if (!table)
        return;
    fprintf(out, "\n%s:\n", heading);
    for (const struct command_option *option = table; option->name; option++) {
        int width = option->letter ? fprintf(out, "  -%c, --%s", option->letter, option->name)
                                   : fprintf(out, "      --%s", option->name);
        if (option->value_name)
            width += fprintf(out, " %s", option->value_name);
        if (width + 2 > HELP_COLUMN) {
            fputc('\n', out);
            width = 0;
        }
        fprintf(out, "%*s%s\n", HELP_COLUMN - width, "", option->help);
    }
}

void print_overview(FILE *out)
{
    fputs("usage: rdmaxref COMMAND [OPTIONS] [ARGUMENTS]\n\n"
          "A cross-reference and static analyser for RDMA code. Begin with 'rdmaxref index TREE'.\n"
          "\nCommands:\n",
          out);
    for (const struct command *const *command = all_commands; *command; command++)
        fprintf(out, "  %-13s%s\n", (*command)->name, (*command)->summary);
    print_options(out, "Common options", common_options);
    fputs("\nA SYMBOL is a name, struct_name.member, path:name or path:line:column.\n"
          "Exit status: 0 success; 1 nothing found (for lint: something found); 2 failure.\n",
          out);
}

void print_command_help(FILE *out, const struct command *command)
{
    fprintf(out, "usage: rdmaxref %s [OPTIONS]%s%s\n\n%s: %s\n", command->name,
            command->synopsis ? " " : "", command->synopsis ? command->synopsis : "", command->name,
            command->summary);
    if (command->details)
        fprintf(out, "\n%s", command->details);
    print_options(out, "Options", command->options);
    print_options(out, "Common options", common_options);
}
