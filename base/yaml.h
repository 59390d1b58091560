/* YAML as a tree whose nodes know their file and line, and readers that check a node's form.
 *
 * Every error reads `file:line: cause`. A file holds one document. Duplicate keys, NUL bytes,
 * merge keys and alias cycles are refused, as is input past the limits below.
 *
 *     static const char *const KEYS[] = {"names", "arg", NULL};
 *     string_vec names = {0};
 *     int arg = -1;
 *
 *     return yaml_check_keys(entry, KEYS, err) && yaml_require(entry, "names", err) &&
 *            yaml_strings(yaml_get(entry, "names"), arena, &names, err) &&
 *            yaml_int(yaml_get(entry, "arg"), 0, 63, &arg, err);
 *
 * The readers take NULL for an absent key, and then succeed and leave `out` as it was. */
#ifndef BASE_YAML_H
#define BASE_YAML_H

#include <stdint.h>

#include "base/error.h"
#include "base/vec.h"

enum {
    YAML_SIZE_LIMIT = 16 << 20,
    YAML_DEPTH_LIMIT = 64,
    YAML_NODE_LIMIT = 1000000, /* with aliases expanded */
};

enum yaml_kind {
    YAML_NOTHING, /* an empty file, or a key without a value */
    YAML_TEXT,
    YAML_LIST,
    YAML_MAP,
};

struct yaml_node {
    enum yaml_kind kind;
    const char *file;
    uint32_t line;
    const char *text; /* YAML_TEXT */
    /* A list's items, or a mapping's values in the order written. */
    const struct yaml_node **items;
    size_t count;
    const char *key; /* in a mapping: the key that this node is the value of */
    uint32_t key_line;
};

/* The tree lives in `arena`. `file` names the text in messages. */
const struct yaml_node *yaml_parse(const char *file, const char *text, size_t length,
                                   struct arena *arena, struct error *err);
const struct yaml_node *yaml_load(const char *path, struct arena *arena, struct error *err);

/* Sets `file:line: message` and returns false. */
bool yaml_error(const struct yaml_node *node, struct error *err, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* NULL if `map` is NULL, is no mapping or lacks the key. */
const struct yaml_node *yaml_get(const struct yaml_node *map, const char *key);

/* Over a list's items or a mapping's values; `parent` may be NULL. */
#define YAML_EACH(item, parent)                                                \
    for (const struct yaml_node *item, *const *item##_at = yaml_first(parent); \
         item##_at && (item = *item##_at) != NULL; item##_at++)
const struct yaml_node *const *yaml_first(const struct yaml_node *parent);

/* YAML_NOTHING passes for an empty list or mapping. */
bool yaml_expect(const struct yaml_node *node, enum yaml_kind kind, struct error *err);
/* A mapping with no key outside `known`, which ends with NULL. */
bool yaml_check_keys(const struct yaml_node *map, const char *const *known, struct error *err);
bool yaml_require(const struct yaml_node *map, const char *key, struct error *err);

bool yaml_string(const struct yaml_node *node, const char **out, struct error *err);
/* Appends one text or a list of them; `out` grows in `arena`. */
bool yaml_strings(const struct yaml_node *node, struct arena *arena, string_vec *out,
                  struct error *err);
bool yaml_bool(const struct yaml_node *node, bool *out, struct error *err);
/* Decimal or 0x hexadecimal. */
bool yaml_int64(const struct yaml_node *node, int64_t *out, struct error *err);
bool yaml_int(const struct yaml_node *node, int least, int most, int *out, struct error *err);
/* The index of the node's text in `choices`, which ends with NULL. */
bool yaml_choice(const struct yaml_node *node, const char *const *choices, int *out,
                 struct error *err);

#endif
