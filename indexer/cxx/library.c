#include "indexer/cxx/library.h"

#include <string.h>

#include "base/assets.h"
#include "base/strbuf.h"
#include "base/yaml.h"

static const char *const KINDS[] = {
    "opaque",        "sole-owner", "shared-owner", "deleter",   "optional", "guard",
    "movable-guard", "adopt-tag",  "defer-tag",    "empty-tag", "sequence", "map",
    "array",         "pair",       "iterator",     "function",  NULL};
static const char *const OPERATIONS[] = {
    "unknown", "get",      "dereference", "element",   "test",     "release", "reset",
    "swap",    "assign",   "lock",        "unlock",    "try-lock", "last",    "append",
    "insert",  "iterate",  "advance",     "call",      "same",     "address", "exchange",
    "least",   "greatest", "make",        "construct", "equal",    "unequal", NULL};

/* Read once in each worker, which has one thread. */
static struct {
    struct arena arena;
    string_vec namespaces;
    struct strmap classes, functions;
    const char *lock_in_any_order;
} library;

static void read_operations(const struct yaml_node *map, struct strmap *operations)
{
    struct error built_in;

    YAML_EACH (entry, map) {
        int operation = DOES_UNKNOWN;

        yaml_choice(entry, OPERATIONS, &operation, &built_in);
        strmap_entry(operations, entry->key)->number = operation;
    }
}

static void load(void)
{
    if (library.namespaces.count)
        return;
    const struct asset *file = asset_find("rules/cxx.yaml");
    struct arena *arena = &library.arena;
    struct error built_in;
    const struct yaml_node *root =
        yaml_parse(file->path, file->text, file->end - file->text, arena, &built_in);

    yaml_strings(yaml_get(root, "namespaces"), arena, &library.namespaces, &built_in);
    yaml_string(yaml_get(root, "lock_in_any_order"), &library.lock_in_any_order, &built_in);
    read_operations(yaml_get(root, "functions"), &library.functions);
    YAML_EACH (entry, yaml_get(root, "classes")) {
        struct library_class *class = ARENA_NEW(arena, struct library_class);
        int kind = LIBRARY_OPAQUE;

        yaml_choice(yaml_get(entry, "is"), KINDS, &kind, &built_in);
        class->kind = (enum library_kind)kind;
        yaml_strings(yaml_get(entry, "locks"), arena, &class->locks, &built_in);
        read_operations(yaml_get(entry, "methods"), &class->methods);
        YAML_EACH (name, yaml_get(entry, "names"))
            strmap_put(&library.classes, name->text, class);
    }
}

/* A program's own specialization of `std::hash` or `std::lock_guard` is no part of it. */
bool is_in_library(struct unit *unit, CXCursor declaration)
{
    const struct unit_symbol *symbol = unit_symbol_of(unit, declaration);
    if (!symbol || !symbol->scope)
        return false;
    load();
    VEC_EACH (name, &library.namespaces) {
        if (!starts_with(symbol->scope, *name) || !strchr(":", symbol->scope[strlen(*name)]))
            continue;
        const struct unit_file *file = unit_place(unit, clang_getCursorLocation(declaration)).file;
        return !file || file->is_system;
    }
    return false;
}

const char *library_name_of(struct unit *unit, CXCursor declaration)
{
    const struct unit_symbol *symbol = unit_symbol_of(unit, declaration);
    bool is_function = symbol->kind == KIND_FUNCTION;
    struct strbuf name = {0};
    int depth = 0;

    for (const char *at = is_function ? symbol->scope : symbol->full_name; *at; at++) {
        depth += *at == '<';
        if (!depth)
            strbuf_putc(&name, *at);
        depth -= *at == '>' && depth;
    }
    if (is_function)
        strbuf_printf(&name, "::%s", symbol->name);
    return strbuf_finish(&name, &unit->arena);
}

const struct library_class *library_class_of(struct unit *unit, CXCursor record)
{
    static const struct library_class opaque;

    if (!is_in_library(unit, record))
        return NULL;
    const struct library_class *class = strmap_get(&library.classes, library_name_of(unit, record));
    return class ? class : &opaque;
}

static enum library_operation operation_in(const struct strmap *operations, const char *name)
{
    const struct strmap_entry *entry = strmap_find(operations, name);

    return entry ? (enum library_operation)entry->number : DOES_UNKNOWN;
}

enum library_operation library_method(const struct library_class *class, const char *name)
{
    return operation_in(&class->methods, name);
}

enum library_operation library_function(const char *name)
{
    return operation_in(&library.functions, name);
}

const char *library_lock_in_any_order(void)
{
    return library.lock_in_any_order;
}
