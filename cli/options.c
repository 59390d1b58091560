#include "cli/options.h"

#include <errno.h>
#include <string.h>

#include "base/strbuf.h"
#include "query/spelling.h"

#define COMMAND(name) extern const struct command name##_command;
#include "commands.def"
#undef COMMAND

const struct command *const all_commands[] = {
#define COMMAND(name) &name##_command,
#include "commands.def"
#undef COMMAND
    NULL,
};

const struct command_option common_options[] = {
    {"db", 0, "FILE", "the database (default: $RDMAXREF_DB, or the nearest .rdmaxref/xref.db)"},
    {"json", 0, NULL, "print JSON Lines"},
    {"quickfix", 'q', NULL, "print path:line:column: text, for an editor"},
    {"absolute", 0, NULL, "print paths that open from anywhere"},
    {"tree", 0, "NAME", "only results in this tree; repeatable"},
    {"in", 0, "PATH", "only results in this file or folder; repeatable"},
    {"color", 0, "WHEN", "auto, always or never"},
    {"no-pager", 0, NULL, "do not send a long answer through the pager"},
    {"help", 'h', NULL, "print this help"},
    {"version", 0, NULL, "print the version"},
    {0},
};

/* `word` is "--name", "--name=value", "-l" or "-lvalue". */
static const struct command_option *find_in_table(const struct command_option *table,
                                                  const char *word)
{
    size_t length = strcspn(word + 2, "=");

    for (const struct command_option *option = table; option && option->name; option++) {
        bool is_long = word[1] == '-';
        if (is_long ? strlen(option->name) == length && !memcmp(option->name, word + 2, length)
                    : option->letter == word[1])
            return option;
    }
    return NULL;
}

static const struct command_option *find_option(const struct invocation *call, const char *word)
{
    const struct command_option *own =
        call->command ? find_in_table(call->command->options, word) : NULL;

    return own ? own : find_in_table(common_options, word);
}

static const char *attached_value(const char *word)
{
    if (word[1] != '-')
        return word[2] ? word + 2 : NULL;
    const char *equals = strchr(word, '=');
    return equals ? equals + 1 : NULL;
}

/* Moves `*word` on to the option's value, if that is a word of its own. */
static bool parse_option(struct invocation *call, char ***word)
{
    const char *text = **word;
    const struct command_option *option = find_option(call, text);
    const char *value = attached_value(text);

    if (!option && call->command && call->command->takes_flags && strchr("IDU", text[1]))
        return error_set(&call->error, "unknown option '%s'; compiler flags go after --", text);
    if (!option)
        return error_set(&call->error, "unknown option '%s'; see 'rdmaxref %s%s--help'", text,
                         call->command ? call->command->name : "", call->command ? " " : "");
    if (value && !option->value_name)
        return error_set(&call->error, "option --%s takes no value", option->name);
    if (!value && option->value_name && (*word)[1])
        value = *++*word;
    if (option->value_name && (!value || !*value))
        return error_set(&call->error, "option --%s needs a value: %s", option->name,
                         option->value_name);
    VEC_PUSH_IN(&call->arena, &call->options, (struct given_option){option, value});
    return true;
}

static bool choose_command(struct invocation *call, const char *name)
{
    const char *closest = NULL;
    unsigned least = 3;

    if (!strcmp(name, "help")) {
        struct given_option help = {find_in_table(common_options, "--help"), NULL};
        VEC_PUSH_IN(&call->arena, &call->options, help);
        return true;
    }
    for (const struct command *const *command = all_commands; *command; command++) {
        if (!strcmp((*command)->name, name)) {
            call->command = *command;
            return true;
        }
        unsigned distance =
            starts_with((*command)->name, name) ? 0 : edit_distance(name, (*command)->name, least);
        if (distance < least) {
            least = distance;
            closest = (*command)->name;
        }
    }
    if (closest)
        return error_set(&call->error, "unknown command '%s'; did you mean '%s'?", name, closest);
    return error_set(&call->error, "unknown command '%s'; see 'rdmaxref --help'", name);
}

/* A negative number is an argument. */
static bool looks_like_option(const char *word)
{
    return word[0] == '-' && word[1] && (word[1] < '0' || word[1] > '9');
}

bool parse_command_line(struct invocation *call, char **words)
{
    for (; *words && strcmp(*words, "--") != 0; words++) {
        if (looks_like_option(*words)) {
            if (!parse_option(call, &words))
                return false;
        } else if (call->command) {
            VEC_PUSH_IN(&call->arena, &call->arguments, *words);
        } else if (!choose_command(call, *words)) {
            return false;
        }
    }
    string_vec *rest =
        call->command && call->command->takes_flags ? &call->flags : &call->arguments;
    while (*words && *++words)
        VEC_PUSH_IN(&call->arena, rest, *words);
    return true;
}

static const struct given_option *last_given(const struct invocation *call, const char *name)
{
    const struct given_option *last = NULL;

    VEC_EACH (given, &call->options)
        if (!strcmp(given->option->name, name))
            last = given;
    return last;
}

bool option_given(const struct invocation *call, const char *name)
{
    return last_given(call, name) != NULL;
}

const char *option_value(const struct invocation *call, const char *name)
{
    const struct given_option *given = last_given(call, name);

    return given ? given->value : NULL;
}

string_vec option_values(struct invocation *call, const char *name)
{
    string_vec values = {0};

    VEC_EACH (given, &call->options)
        if (!strcmp(given->option->name, name))
            VEC_PUSH_IN(&call->arena, &values, given->value);
    return values;
}

static bool unknown_choice(struct invocation *call, const char *name, const char *word,
                           const char *const *choices, unsigned count)
{
    struct strbuf list = {0};

    for (unsigned i = 0; i < count; i++)
        strbuf_printf(&list, "%s%s", i ? ", " : "", choices[i]);
    return error_set(&call->error, "option --%s does not know '%s'; choose from %s", name, word,
                     strbuf_finish(&list, &call->arena));
}

bool option_choices(struct invocation *call, const char *name, const char *const *choices,
                    unsigned count, unsigned *chosen)
{
    string_vec lists = option_values(call, name);

    *chosen = lists.count ? 0 : ~0U;
    VEC_EACH (list, &lists)
        for (char *rest = arena_strdup(&call->arena, *list); rest;) {
            const char *word = strsep(&rest, ",");
            unsigned choice = 0;
            while (choice < count && strcasecmp(word, choices[choice]) != 0)
                choice++;
            if (choice == count)
                return unknown_choice(call, name, word, choices, count);
            *chosen |= 1U << choice;
        }
    return true;
}

bool sole_format(struct invocation *call, const char *name)
{
    if (!option_given(call, name) || !(call->json || call->quickfix))
        return true;
    return error_set(&call->error, "--%s and --%s exclude each other", name,
                     call->json ? "json" : "quickfix");
}

bool option_number(struct invocation *call, const char *name, unsigned least, unsigned most,
                   unsigned *number)
{
    const char *text = option_value(call, name);
    char *end;

    if (!text)
        return true;
    errno = 0;
    long long value = strtoll(text, &end, 10);
    if (errno || *end || value < least || value > most)
        return error_set(&call->error, "option --%s needs a number from %u to %u, not '%s'", name,
                         least, most, text);
    *number = (unsigned)value;
    return true;
}
