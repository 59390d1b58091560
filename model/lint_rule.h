/* Lint rules and their fact tables, as rule files give them (docs/writing-rules.md).
 *
 *     applies_to: kernel                  # kernel, user or both
 *     rules:
 *       - id: sleep-in-atomic
 *         severity: warning               # error, warning (the default) or note
 *         summary: a call may sleep where sleeping is not allowed
 *         contract: Nothing that may sleep runs under a spinlock...
 *         advice: Move the call out of the lock, or hand it to a work item.
 *         wrong: |                        # C, shown by --explain
 *           ...
 *         right: |
 *           ...
 *         off_because: ...                # why a rule of severity `note` is off by default
 *         checker: calling-context        # the general checker that carries it out
 *         settings: {...}                 # that checker's own; any YAML
 *     tables:                             # facts that are about no one function
 *       constants:
 *         - {ACME_MAX_DEPTH: 4096}
 *
 * `id`, `summary` and `checker` are required. An id names one rule in each world, so the kernel
 * and user space may each have their own `destroy-order`. A table is a list; the rows of all files
 * add up, the user's last, as do the entries of `functions`.
 *
 * This module checks the frame. Settings and rows are checked by the checker that reads them. */
#ifndef MODEL_LINT_RULE_H
#define MODEL_LINT_RULE_H

#include "model/model.h"

enum severity {
    SEVERITY_NOTE,
    SEVERITY_WARNING,
    SEVERITY_ERROR,
    SEVERITY_COUNT
};

/* Ends with NULL. */
extern const char *const severity_names[SEVERITY_COUNT + 1];

struct lint_rule {
    const char *id, *summary, *checker;
    const char *contract, *advice, *wrong, *right, *off_because; /* each may be NULL */
    const struct yaml_node *node;                                /* for messages about the rule */
    const struct yaml_node *settings;                            /* or NULL */
    bool applies_to[WORLD_COUNT];
    bool is_built_in;
    /* As the rule file says, until the project file and the command line have had their say. */
    enum severity severity;
    bool is_on;
    bool shows_notes; /* its findings that are only notes are wanted too */
};

typedef VEC(struct lint_rule *) lint_rule_vec;
typedef VEC(const struct yaml_node *) lint_row_vec;

struct lint_table_part {
    const struct yaml_node *rows; /* rows->key is the table's name */
    bool applies_to[WORLD_COUNT];
};

/* An entry of `functions`. */
struct api_entry {
    const struct yaml_node *node;
    string_vec names;
};

typedef VEC(struct api_entry) api_entry_vec;

struct lint_rules {
    api_entry_vec entries[WORLD_COUNT]; /* the user's last */
    lint_rule_vec all;                  /* by id, the kernel's first */
    VEC(struct lint_table_part) tables;
};

/* All lives in `arena`, and points into `model`. */
bool lint_rules_load(const struct model *model, struct arena *arena, struct lint_rules *out,
                     struct error *err);

/* NULL if there is none. */
struct lint_rule *lint_rule_find(const struct lint_rules *rules, enum world world, const char *id);

/* In either world. */
bool lint_rule_exists(const struct lint_rules *rules, const char *id);

/* Every row of the table, in the order of the files; none if no file has it. */
lint_row_vec lint_table_rows(const struct lint_rules *rules, enum world world, const char *name,
                             struct arena *arena);

/* The items of a list, or else the node alone; none for NULL. */
lint_row_vec one_or_many(const struct yaml_node *node, struct arena *arena);

#endif
