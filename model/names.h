/* The one way in which names in rule files meet the names of functions. */
#ifndef MODEL_NAMES_H
#define MODEL_NAMES_H

#include "base/map.h"
#include "base/yaml.h"
#include "ir/ir.h"

struct name_glob {
    const char *pattern;
    void *value;
};

/* A name beats a glob, and a later glob an earlier one. A zeroed table is empty. */
struct name_table {
    struct strmap exact;
    VEC(struct name_glob) globs;
};

/* Where the value of a name or glob goes; valid until the next call. `name` is not copied. */
void **name_table_slot(struct name_table *table, const char *name);
/* Each is NULL if there is none. */
void *name_table_find(const struct name_table *table, const char *name);
/* By the callee, which may be NULL for the one that the call names. Else by the macro that the call
 * stands for: one of the callee's name without its underscores, or with as many arguments. */
void *name_table_for_call(const struct name_table *table, const struct ir_call *call,
                          const struct ir_global *callee);
void name_table_free(struct name_table *table);

/* `patterns` are globs. */
bool name_matches(const char *name, const string_vec *patterns);

/* Reads a list of `struct_name.member`. */
bool members_read(const struct yaml_node *node, struct arena *arena, string_vec *out,
                  struct error *err);
bool member_check(const struct yaml_node *node, const char *name, struct error *err);

#endif
