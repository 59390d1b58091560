/* The linker's work: which definition each file means by an external name or a bare tag.
 *
 * A name with one definition keeps its key, so most files need no binding. With several, each
 * definition gets a key of its own and a user takes the nearest: in its own file, its link target,
 * that target's libraries or, where targets are unknown, the closest folder. A tie binds to none.
 * A weak definition is one more body of the definition that replaces it. In the IR, an alias or an
 * asm label is bound to what it stands for. */
#include <string.h>

#include "base/hash.h"
#include "indexer/publish/files.h"

enum {
    UNREACHABLE = INT32_MAX,
    ALIAS_CHAIN_LIMIT = 16
};

static int compare_bindings(const void *a, const void *b)
{
    return COMPARE(((const struct binding *)a)->from, ((const struct binding *)b)->from);
}

struct name *name_for(struct map *names, symbol_id id, struct arena *arena)
{
    struct map_entry *entry = map_entry(names, id);
    if (!entry->value)
        entry->value = ARENA_NEW(arena, struct name);
    return entry->value;
}

static void note_definition(struct name *name, const struct tree_file *file, struct link link,
                            struct arena *arena)
{
    symbol_id same_as = link.kind == LINK_SYNONYM ? link.symbol : 0;
    if (same_as)
        link.symbol = link.name;
    __typeof__(name->definitions) *list =
        link.kind == LINK_ALIAS ? &name->aliases : &name->definitions;
    if (!list->count || VEC_LAST(list).file != file || VEC_LAST(list).link.symbol != link.symbol)
        VEC_PUSH_IN(arena, list, (struct definition){file, link});
    VEC_LAST(list).is_weak |= link.kind == LINK_WEAK;
    if (same_as)
        VEC_LAST(list).same_as = same_as;
}

/* Of several weak ones alone the linker takes the first that it meets, so they share an id too. */
static void drop_weak_definitions(struct name *name)
{
    size_t kept = 0;
    VEC_EACH (definition, &name->definitions)
        if (!definition->is_weak)
            name->definitions.items[kept++] = *definition;
    if (!kept && name->definitions.count > 1) {
        name->is_in_system = false;
        name->definitions.items[0].same_as = 0;
    }
    if (kept || name->definitions.count)
        name->definitions.count = kept ? kept : 1;
}

static int target_distance(const struct link_target *from, const struct tree_file *definer)
{
    int best = UNREACHABLE;
    VEC_EACH (target, &definer->targets) {
        if (*target == from)
            return 1;
        for (size_t i = 0; i < from->libraries.count && (int)i + 2 < best; i++)
            if (from->libraries.items[i] == *target)
                best = (int)i + 2;
    }
    return best;
}

static int folder_distance(const char *user, const char *definer)
{
    size_t shared = 0;
    for (size_t i = 0; user[i] && user[i] == definer[i]; i++)
        if (user[i] == '/')
            shared = i + 1;
    /* Each folder up counts for more than all the way down. */
    int distance = 1;
    for (const char *c = user + shared; *c; c++)
        distance += *c == '/' ? 2 : 0;
    return distance + (strchr(definer + shared, '/') != NULL);
}

static int compare_definers(const void *a, const void *b)
{
    return COMPARE(((const struct definition *)a)->file->key,
                   ((const struct definition *)b)->file->key);
}

/* The user's only one, if it has that. Each of a kernel's thousands of modules defines
 * `init_module`.
 */
static const struct definition *own_definition(const struct name *name,
                                               const struct tree_file *user)
{
    const struct definition *own =
        VEC_SEARCH(&name->definitions, &(struct definition){user}, compare_definers);
    return own && (own == name->definitions.items || own[-1].file != user) &&
                   (own == &VEC_LAST(&name->definitions) || own[1].file != user)
               ? own
               : NULL;
}

/* `target` is one of the user's, or NULL to go by folders. */
static const struct definition *nearest(const struct name *name, const struct tree_file *user,
                                        const struct link_target *target)
{
    const struct definition *best = own_definition(name, user);
    if (best)
        return best;
    int best_distance = UNREACHABLE;
    VEC_EACH (definition, &name->definitions) {
        int distance = definition->file == user ? 0
                       : target                 ? target_distance(target, definition->file)
                                : folder_distance(user->location, definition->file->location);
        if (distance <= best_distance)
            best = distance < best_distance ? definition : NULL;
        if (distance < best_distance)
            best_distance = distance;
    }
    return best;
}

/* A source that tests link with mocks too means the definition beside it. */
static const struct definition *neighbour_in_a_target(const struct name *name,
                                                      const struct tree_file *user)
{
    const struct definition *closest = nearest(name, user, NULL);
    if (!closest || folder_distance(user->location, closest->file->location) > 1)
        return NULL;
    VEC_EACH (target, &user->targets)
        if (nearest(name, user, *target) == closest)
            return closest;
    return NULL;
}

/* For a header, the one on which its includers agree. */
static const struct definition *definition_for(const struct name *name,
                                               const struct tree_file *user)
{
    if (!user->targets.count)
        return nearest(name, user, NULL);
    const struct definition *agreed = NULL;
    VEC_EACH (target, &user->targets) {
        const struct definition *found = nearest(name, user, *target);
        if (found && agreed && found != agreed)
            return neighbour_in_a_target(name, user);
        agreed = found ? found : agreed;
    }
    return agreed;
}

static bool share_a_unit(const struct tree_file *a, const struct tree_file *b)
{
    for (size_t i = 0, j = 0; i < a->readers.count && j < b->readers.count;) {
        if (a->readers.items[i] == b->readers.items[j])
            return true;
        if (a->readers.items[i] < b->readers.items[j])
            i++;
        else
            j++;
    }
    return false;
}

/* The one that the user's units see; none if they see several; the nearest if they see none. */
static const struct definition *tag_for(const struct name *name, const struct tree_file *user)
{
    const struct definition *seen = NULL;
    VEC_EACH (definition, &name->definitions) {
        if (!share_a_unit(definition->file, user))
            continue;
        if (seen && seen->link.symbol != definition->link.symbol)
            return NULL;
        seen = definition;
    }
    return seen ? seen : definition_for(name, user);
}

/* Of `__f_1_0` and `__f_1_1`, both written as `f`, a new program gets the later version. */
static symbol_id newest_alias(const struct name *name)
{
    const struct link *newest = &name->aliases.items[0].link;
    VEC_EACH (alias, &name->aliases)
        if (strverscmp(alias->link.symbol_name, newest->symbol_name) > 0)
            newest = &alias->link;
    return newest->symbol;
}

/* Sets `*found` to the definition of a function or variable, if one is meant. */
static struct binding bind_name(const struct name *name, symbol_id id, const struct tree_file *user,
                                const struct definition **found)
{
    *found = NULL;
    if (!name || !name->definitions.count)
        return (struct binding){id, id, name && name->aliases.count ? newest_alias(name) : id};

    const struct definition *only = name->definitions.count == 1 ? name->definitions.items : NULL;
    if (name->definitions.items[0].link.kind == LINK_TAG) {
        const struct definition *tag = only ? only : tag_for(name, user);
        return (struct binding){id, tag ? tag->link.symbol : id, id};
    }
    *found = only && !name->is_in_system ? only : definition_for(name, user);
    symbol_id to = id;
    if (only ? !*found : *found != NULL)
        to = key_of_hash(hash_number(id, only ? 0 : (*found)->file->key));
    return (struct binding){id, to, to};
}

/* A label that names nothing in the tree changes nothing. */
static symbol_id renamed(const struct map *names, const struct tree_file *file, symbol_id id)
{
    VEC_EACH (rename, &file->renames)
        if (rename->name == id && map_get(names, rename->symbol))
            return rename->symbol;
    return id;
}

static struct binding bind_use(const struct map *names, symbol_id id, struct tree_file *user)
{
    const struct definition *found;
    struct binding binding = bind_name(map_get(names, id), id, user, &found);
    user->uses_focus |= found && found->file->is_in_focus;
    symbol_id meant = renamed(names, user, id);
    if (meant != id)
        binding.in_ir = bind_name(map_get(names, meant), meant, user, &found).in_ir;
    for (int i = 0; found && found->same_as && i < ALIAS_CHAIN_LIMIT; i++) {
        meant = found->same_as;
        binding.in_ir = bind_name(map_get(names, meant), meant, found->file, &found).in_ir;
    }
    return binding;
}

void load_links(struct run *run, struct tree_file *file, const id_vec *parts, struct arena *arena)
{
    struct strbuf bytes = {0};
    VEC_EACH (part, parts) {
        run->cache.is_damaged |= !cache_read_links(&run->cache, *part, &bytes);
        links_decode(bytes.data, bytes.length, &file->links, arena);
    }
    strbuf_free(&bytes);
}

void bind_file(const struct map *names, struct tree_file *file, struct arena *arena)
{
    VEC_EACH (link, &file->links)
        if (link->kind == LINK_RENAME)
            VEC_PUSH(&file->renames, *link);
    VEC_EACH (link, &file->links) {
        if (link->kind != LINK_USE && link->kind != LINK_RENAME)
            continue;
        struct binding binding = bind_use(names, link->name, file);
        if (binding.in_rows != binding.from || binding.in_ir != binding.from)
            VEC_PUSH_IN(arena, &file->bindings, binding);
    }
    VEC_SORT(&file->bindings, compare_bindings);
    VEC_UNIQUE(&file->bindings, compare_bindings);
    VEC_EACH (binding, &file->bindings) {
        uint64_t *hash = binding->in_ir == binding->from ? &file->state : &file->bindings_hash;
        *hash = hash_number(hash_number(hash_number(*hash, binding->from), binding->in_rows),
                            binding->in_ir);
    }
    VEC_FREE(&file->links);
    VEC_FREE(&file->renames);
}

void bind_names(struct run *run, const tree_file_vec *files, struct map *names, struct arena *arena)
{
    struct map wanted = {0}; /* what other names stand for */
    VEC_EACH (file, files) {
        load_links(run, *file, &(*file)->parts, arena);
        load_links(run, *file, &(*file)->failed_parts, arena);
        VEC_EACH (link, &(*file)->links) {
            if (link->kind == LINK_RENAME)
                map_add(&wanted, link->symbol);
            else if (link->kind != LINK_USE)
                note_definition(name_for(names, link->name, arena), *file, *link, arena);
        }
    }
    VEC_EACH (file, files) {
        bool is_system = (*file)->origin == ORIGIN_SYSTEM;
        VEC_EACH (link, &(*file)->links) {
            if (map_find(&wanted, link->name))
                name_for(names, link->name, arena)->is_wanted = true;
            struct name *name = is_system ? map_get(names, link->name) : NULL;
            if (name)
                name->is_in_system = true;
        }
    }
    MAP_EACH (entry, names)
        drop_weak_definitions(entry->value);
    VEC_EACH (file, files)
        bind_file(names, *file, run->arena);
    map_free(&wanted);
}

static void bind_in_row(const struct tree_file *file, symbol_id *symbol)
{
    const struct binding *binding =
        VEC_SEARCH(&file->bindings, &(struct binding){.from = *symbol}, compare_bindings);
    if (binding)
        *symbol = binding->in_rows;
}

void bind_rows(const struct tree_file *file, struct part *part, struct file_rows *rows,
               struct arena *arena)
{
    VEC_EACH (symbol, &part->symbols) {
        bind_in_row(file, &symbol->id);
        bind_in_row(file, &symbol->owner_id);
    }
    VEC_EACH (def, &part->defs)
        bind_in_row(file, &def->symbol);
    VEC_EACH (ref, &part->refs) {
        bind_in_row(file, &ref->symbol);
        bind_in_row(file, &ref->function);
    }
    VEC_EACH (ir, &part->irs)
        bind_in_row(file, &ir->symbol);
    VEC_EACH (binding, &file->bindings)
        if (binding->in_ir != binding->from)
            VEC_PUSH_IN(arena, &rows->bindings, (struct ir_binding){binding->from, binding->in_ir});
}
