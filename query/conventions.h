/* How user space joins the kernel: rules/trace.yaml, or a user's own file. docs/trace.md explains
 * each key. */
#ifndef QUERY_CONVENTIONS_H
#define QUERY_CONVENTIONS_H

#include "base/yaml.h"

struct name_set {
    string_vec globs, exceptions;
};

bool name_set_has(const struct name_set *set, const char *name);
bool globs_match(const string_vec *globs, const char *name);

/* A way into the kernel, with commands of its own. */
struct channel {
    const char *name; /* of the system call */
    struct name_set commands;
    bool joins_by_name;
    /* The kernel's rows: either records with these members, */
    const char *handler, *key;
    const char *table;                 /* or an array of functions that the command indexes */
    const char *descriptor, *function; /* or, with no commands, one function behind a member */
    const char *entry, *destroy_entry; /* may be NULL */
    string_vec operations;             /* empty: any */
    const struct yaml_node *needs;     /* operation: another that the driver must have */
};

/* Where input enters the kernel. */
struct input_source {
    const char *name;
    string_vec members;    /* `struct_name.member`: the functions in them are its entry points */
    string_vec registrars; /* so are those that a driver hands to one of these */
    bool is_drivers_own;   /* common code has no entry points for it */
};

struct conventions {
    struct name_set driver_ids;
    const char *driver_member, *operations_struct;
    string_vec own_headers, provider_structs, incidental, kernel_only;

    VEC(struct channel) channels;

    const char *object_key;
    string_vec object_members, destroyed_by;
    const char *attribute_object, *attribute_access, *destroying_access;

    string_vec ignored_words;
    const struct yaml_node *other_names;
    struct name_set public_functions;
    string_vec system_calls;

    struct name_set firmware_commands;
    string_vec firmware_senders, firmware_paths;
    const struct yaml_node *firmware_words;

    string_vec abi_paths, spare_members;

    VEC(struct input_source) sources;
    string_vec common_paths, privilege_tests, privilege_flags;

    string_vec export_macros, published_paths, foreign_types, allocators, keep_private;
};

/* A NULL `path` gives the built-in ones. They live in `arena`. */
const struct conventions *conventions_load(const char *path, struct arena *arena,
                                           struct error *err);

/* Whether the members of this struct are a driver's or a provider's operations. */
bool is_operations_struct(const struct conventions *conventions, const char *name);

/* The text under `key` in `needs` or `other_names`; NULL if there is none. */
const char *convention_for(const struct yaml_node *map, const char *key);

#endif
