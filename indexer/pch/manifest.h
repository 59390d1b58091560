/* What a precompiled header holds, and what its headers assumed of each other. libclang tells
 * neither, so it is recorded when the header is built and kept in a file beside it. */
#ifndef INDEXER_PCH_MANIFEST_H
#define INDEXER_PCH_MANIFEST_H

#include "base/error.h"
#include "base/map.h"
#include "base/vec.h"
#include "indexer/clang/unit.h"
#include "indexer/mentions.h"

/* Headers are numbered along the chain: a manifest's own follow its parent's. */
typedef VEC(uint32_t) header_vec;

struct pch_header {
    const char *location; /* from tree_real_path() */
    const char *folder;   /* where it looked for its "headers"; NULL if it has none */
    int64_t part_id;
    header_vec includes;
    header_vec needs;     /* it used their macros */
    header_vec precedes;  /* they found a macro undefined that this one defines */
    header_vec overrides; /* it redefines a macro of theirs */
    bool is_system;
    /* Before any #include, it tests a macro that its includer may define; or it includes a header
     * that was read through another link. */
    bool is_unusable;
};

enum mention_flag {
    MENTION_FOUND_UNDEFINED = 1,
    MENTION_DEFINES = 2,
    MENTION_KEEPS_DEFINED = 4, /* it has no #undef for it */
};

struct pch_mention {
    int64_t name : NAME_HASH_BITS + 1;
    uint64_t header : 18, flags : 3;
};

typedef VEC(struct pch_mention) mention_vec;

/* A name that an #include looked up in the search path. */
struct pch_lookup {
    const char *name;
    uint32_t header; /* that was found */
};

struct pch_manifest {
    int64_t key, probes_id;
    uint64_t stamp; /* differs from one build to the next */
    const struct pch_manifest *parent;
    const char *path; /* of the precompiled header */
    string_vec flags;

    uint32_t first;
    VEC(struct pch_header) headers;
    header_vec forced;    /* by -include */
    mention_vec mentions; /* sorted */
    VEC(struct pch_lookup) lookups;
    string_vec plain_macros; /* named by a word in lower case */
    struct strmap cleanups;  /* for lowering_add_cleanups(); its parents' too */
    struct map numbers;      /* of its own headers, by location */
};

/* The manifests that a worker has read. */
struct pch_shelf {
    const char *folder;
    const struct tree_naming *tree;
    struct map manifests;
    struct arena arena;
};

/* `suffix` is ".pch", ".h" or ".manifest". */
char *pch_file(struct arena *arena, const char *folder, int64_t key, const char *suffix);

bool manifest_save(const struct pch_manifest *manifest, const char *folder, struct error *err);
/* NULL if it or a parent is missing, damaged or outdated. */
const struct pch_manifest *manifest_load(struct pch_shelf *shelf, int64_t key);

/* These look through the whole chain. `manifest` may be NULL. */
uint32_t manifest_size(const struct pch_manifest *manifest);
const struct pch_header *manifest_header(const struct pch_manifest *manifest, uint32_t number);
bool manifest_find(const struct pch_manifest *manifest, const char *location, uint32_t *number);
/* Whether that header, if opened as `name`, would look for its own in another folder. */
bool is_linked_otherwise(const struct pch_header *header, struct unit *unit, const char *name);
bool manifest_has(const struct pch_manifest *manifest, int64_t name, enum mention_flag flag);
/* Replaces the contents of `found`, which is on the heap. */
void manifest_mentions(const struct pch_manifest *manifest, int64_t name, mention_vec *found);

#endif
