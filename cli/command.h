/* A command is a table row, from which dispatch, option parsing and --help come.
 * cli/GROUP/cmd_NAME.c defines `const struct command NAME_command`, and the build registers it.
 *
 *     static const struct command_option options[] = {
 *         {"jobs", 'j', "N", "parse with N processes"},
 *         {"strict", 0, NULL, "fail if a file has errors"},
 *         {0},
 *     };
 *
 *     const struct command index_command = {
 *         .name = "index", .synopsis = "[[NAME=]TREE...] [-- FLAGS]", .summary = "...",
 *         .options = options, .max_arguments = ANY_NUMBER, .takes_flags = true, .run = run,
 *     };
 */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <stdint.h>

#include "base/error.h"
#include "base/vec.h"

#ifndef RDMAXREF_VERSION
#define RDMAXREF_VERSION "1.1.0"
#endif

enum exit_status {
    STATUS_OK = 0,
    STATUS_NOTHING_FOUND = 1,
    STATUS_FINDINGS = 1, /* of `lint` */
    STATUS_FAILED = 2,
};

struct command_option {
    const char *name;       /* without the dashes; NULL ends a table */
    char letter;            /* or 0 */
    const char *value_name; /* "FILE"; NULL if it takes no value */
    const char *help;
};

struct given_option {
    const struct command_option *option;
    const char *value;
};

/* One run of a command. */
struct invocation {
    const struct command *command;
    string_vec arguments;
    string_vec flags; /* what follows `--` */
    VEC(struct given_option) options;

    /* --db, else $RDMAXREF_DB, else the nearest .rdmaxref/xref.db, else where one would be made
     * in the current folder. Whether --db was given: option_given(call, "db"). */
    const char *db_path;
    const struct project_file *project; /* if the command has chosen one for its sources */
    bool json, absolute, quickfix;
    bool is_on_terminal; /* stdout, before any pager */
    const char *folder;  /* the current one, once it was needed */

    /* All NULL until open_index(). */
    struct workspace *workspace;
    struct db *db;
    struct query *query; /* narrowed by --tree and --in */

    struct arena arena; /* lives until the command ends */
    struct error error; /* printed if the command returns STATUS_FAILED */
};

enum {
    ANY_NUMBER = INT32_MAX,
    MOST_JOBS = 1024, /* for -j */
};

struct command {
    const char *name;     /* as typed: "caller-info" */
    const char *synopsis; /* of the arguments: "[FUNCTION]"; may be NULL */
    const char *summary;  /* one line, in lower case */
    const char *details;  /* paragraphs for --help, each line ended by \n; may be NULL */
    const struct command_option *options; /* besides the common ones; may be NULL */
    unsigned min_arguments, max_arguments;
    bool takes_flags;      /* else `--` only ends the options */
    bool reads_index;      /* open_index() is called before `run` */
    bool ignores_analysis; /* it reads nothing that is derived, so that may be out of date */
    bool is_paged;         /* on a terminal */
    enum exit_status (*run)(struct invocation *call);
};

/* Options go by their long name, and any of them may be repeated. */
bool option_given(const struct invocation *call, const char *name);
/* The last value, or NULL. */
const char *option_value(const struct invocation *call, const char *name);
/* All values in order; the array lives in the invocation's arena. */
string_vec option_values(struct invocation *call, const char *name);
/* For lists like "a,b": sets a bit for each of the `choices` that is named, in any case, or all
 * bits if the option was not given. False, with the invocation's error set, for another word. */
bool option_choices(struct invocation *call, const char *name, const char *const *choices,
                    unsigned count, unsigned *chosen);
/* False, with the error set, if this format option was given beside --json or --quickfix. */
bool sole_format(struct invocation *call, const char *name);
/* Leaves `number` alone if the option was not given. False, with the invocation's error set, if
 * its value is not a whole number from `least` to `most`. */
bool option_number(struct invocation *call, const char *name, unsigned least, unsigned most,
                   unsigned *number);

/* Opens `db_path` for reading and sets `db` and `query`. They are closed when the command ends,
 * and a failure of the database makes the command fail. */
bool open_index(struct invocation *call);
/* The same without --in, which may name a file that the index has yet to get. */
bool open_trees(struct invocation *call);
void close_index(struct invocation *call);

/* Sets the invocation's error, for `return fail(call, ...)`. */
enum exit_status fail(struct invocation *call, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
