/* An old id is a hash of a scope and a name, as a key is, but the scope was not stored. So each
 * scope that a symbol may have is tried: if it gives the old id, it also gives the key that parsing
 * would. What is local to a function, unnamed or numbered by __COUNTER__ gets a key from its place
 * instead, until its tree is indexed again. */
#include "db/version1/rekey.h"

#include "base/hash.h"
#include "db/keys.h"

static const char FILES[] = "SELECT id, path FROM file WHERE tree_id = ?";
static const char SYMBOLS[] =
    "SELECT id, owner_id, kind, name, owner_name, is_static FROM symbol WHERE tree_id = ?";
static const char DEFINITIONS[] = "SELECT d.symbol_id, f.id, d.line, d.col"
                                  "  FROM file AS f CROSS JOIN def AS d ON d.file_id = f.id"
                                  " WHERE f.tree_id = ? ORDER BY f.path, d.line, d.col";

/* One thing in both versions. */
struct twin {
    int64_t id, key;
};

struct old_symbol {
    struct part_symbol row;
    uint64_t place;                /* a hash of where it is first declared, or 0 */
    struct old_symbol *declarator; /* of an unnamed tag: the member that has it as its type */
    bool is_visited;
};

struct search {
    struct rekeying *rekeying;
    int64_t tree_id;
    struct map symbols; /* struct old_symbol by old id */
    struct map taken;   /* keys */
    VEC(struct old_symbol *) in_order;
};

int64_t rekey(const struct rekeying *rekeying, int64_t old_id)
{
    const struct map_entry *known = map_find(&rekeying->keys, old_id);
    return known ? known->number : old_id ? key_of_hash(hash_number(0, old_id)) : 0;
}

static int64_t old_id_in(int64_t scope, enum symbol_kind kind, const char *name)
{
    return hash_to_id(hash_string(hash_number(scope, kind), name));
}

static struct twin named_in(struct twin scope, enum symbol_kind kind, const char *name)
{
    return (struct twin){old_id_in(scope.id, kind, name), symbol_key(scope.key, kind, name)};
}

/* One of several definitions of an external name: see the `binding` table. */
static struct twin bound_to(struct twin name, struct twin file)
{
    return (struct twin){hash_to_id(hash_number(name.id, file.id)),
                         key_of_hash(hash_number(name.key, file.key))};
}

static void note(struct search *search, struct twin twin)
{
    if (!map_find(&search->rekeying->keys, twin.id) && map_add(&search->taken, twin.key))
        map_entry(&search->rekeying->keys, twin.id)->number = twin.key;
}

static void try_out(struct search *search, const struct old_symbol *symbol, struct twin twin)
{
    if (twin.id == symbol->row.id)
        note(search, twin);
}

static struct twin file_at(const struct search *search, const char *path)
{
    return (struct twin){hash_to_id(hash_string(search->tree_id, path)), file_key(path)};
}

static struct twin as_global(const struct search *search, const struct part_symbol *row)
{
    return named_in((struct twin){search->tree_id, GLOBAL_SCOPE}, row->kind, row->name);
}

static void load_symbols(struct search *search, struct db *old)
{
    struct arena *arena = &search->rekeying->arena;
    const struct twin system = file_at(search, "/"), built_in = file_at(search, "");
    for (struct db_rows *row = db_query(old, SYMBOLS, "l", search->tree_id); db_next(row);) {
        struct old_symbol *symbol = ARENA_NEW(arena, struct old_symbol);
        symbol->row = (struct part_symbol){
            db_int(row, 0),         db_int(row, 1),         symbol_kind_named(db_text(row, 2)),
            db_copy(row, 3, arena), db_copy(row, 4, arena), db_int(row, 5)};
        map_put(&search->symbols, symbol->row.id, symbol);
        VEC_PUSH(&search->in_order, symbol);

        /* IR holds an external name's id even where the tables hold only what it is bound to. */
        struct twin global = as_global(search, &symbol->row);
        if (symbol->row.kind == KIND_FUNCTION || symbol->row.kind == KIND_VARIABLE) {
            note(search, global);
            note(search, bound_to(global, (struct twin){0}));
        }
        try_out(search, symbol, global);
        try_out(search, symbol, named_in(system, symbol->row.kind, symbol->row.name));
        try_out(search, symbol, named_in(built_in, symbol->row.kind, symbol->row.name));
    }
}

static void try_defining_files(struct search *search, struct db *old)
{
    for (struct db_rows *row = db_query(old, DEFINITIONS, "l", search->tree_id); db_next(row);) {
        struct old_symbol *symbol = map_get(&search->symbols, db_int(row, 0));
        if (!symbol)
            continue;
        struct twin file = {db_int(row, 1), rekey(search->rekeying, db_int(row, 1))};
        try_out(search, symbol, named_in(file, symbol->row.kind, symbol->row.name));
        try_out(search, symbol, bound_to(as_global(search, &symbol->row), file));
        if (!symbol->place)
            symbol->place = hash_number(hash_number(file.key, db_int(row, 2)), db_int(row, 3));
    }
}

static void find_declarators(struct search *search)
{
    VEC_EACH (member, &search->in_order) {
        if ((*member)->row.kind != KIND_MEMBER)
            continue;
        for (enum symbol_kind kind = KIND_STRUCT; kind <= KIND_ENUM; kind++) {
            struct old_symbol *tag =
                map_get(&search->symbols, old_id_in((*member)->row.id, kind, ""));
            if (tag)
                tag->declarator = *member;
        }
    }
}

/* A member's scope is its record, and that of an unnamed record is its member. */
static struct twin settle(struct search *search, struct old_symbol *symbol)
{
    const struct part_symbol *row = &symbol->row;
    if (!symbol->is_visited) {
        symbol->is_visited = true;
        struct old_symbol *owner = map_get(&search->symbols, row->owner_id);
        if (owner)
            try_out(search, symbol, named_in(settle(search, owner), row->kind, row->name));
        if (symbol->declarator)
            note(search, named_in(settle(search, symbol->declarator), row->kind, ""));
        if (symbol->place)
            note(search,
                 (struct twin){row->id, symbol_key((int64_t)symbol->place, row->kind, row->name)});
    }
    return (struct twin){row->id, rekey(search->rekeying, row->id)};
}

void rekey_tree(struct rekeying *rekeying, struct db *old, int64_t old_tree_id)
{
    *rekeying = (struct rekeying){0};
    struct search search = {rekeying, old_tree_id};
    for (struct db_rows *row = db_query(old, FILES, "l", old_tree_id); db_next(row);)
        note(&search, (struct twin){db_int(row, 0), file_key(db_text(row, 1))});
    load_symbols(&search, old);
    try_defining_files(&search, old);
    find_declarators(&search);
    VEC_EACH (symbol, &search.in_order) {
        struct part_symbol row = (*symbol)->row;
        row.id = settle(&search, *symbol).key;
        row.owner_id = rekey(rekeying, row.owner_id);
        VEC_PUSH(&rekeying->symbols.symbols, row);
    }
    map_free(&search.symbols);
    map_free(&search.taken);
    VEC_FREE(&search.in_order);
}

void rekeying_free(struct rekeying *rekeying)
{
    map_free(&rekeying->keys);
    VEC_FREE(&rekeying->symbols.symbols);
    arena_free(&rekeying->arena);
}
