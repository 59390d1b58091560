/* The linker's work: which definition each file means by an external name or a bare tag.
 *
 * A name with one definition keeps its id, so most files need no binding. With several, each
 * definition gets an id of its own and a user takes the nearest: in its own file, its link target,
 * that target's libraries or, where targets are unknown, the closest folder. A tie binds to none.
 */
#include <string.h>

#include "base/hash.h"
#include "indexer/publish/files.h"

struct definition {
    const struct tree_file *file;
    struct link link;
};

struct name {
    VEC(struct definition) definitions, aliases;
    bool is_in_system; /* a system header declares it, so a library outside may define it */
};

enum {
    UNREACHABLE = INT32_MAX
};

int compare_bindings(const void *a, const void *b)
{
    return COMPARE(((const struct binding *)a)->from, ((const struct binding *)b)->from);
}

static void note_definition(struct map *names, const struct tree_file *file,
                            const struct link *link, struct arena *arena)
{
    struct map_entry *entry = map_entry(names, link->name);
    if (!entry->value)
        entry->value = ARENA_NEW(arena, struct name);
    struct name *name = entry->value;
    __typeof__(name->definitions) *list =
        link->kind == LINK_ALIAS ? &name->aliases : &name->definitions;
    if (!list->count || VEC_LAST(list).file != file || VEC_LAST(list).link.symbol != link->symbol)
        VEC_PUSH_IN(arena, list, (struct definition){file, *link});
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

/* `target` is one of the user's, or NULL to go by folders. */
static const struct definition *nearest(const struct name *name, const struct tree_file *user,
                                        const struct link_target *target)
{
    const struct definition *best = NULL;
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
            return NULL;
        agreed = found ? found : agreed;
    }
    return agreed;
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

static struct binding bind_name(const struct name *name, symbol_id id, const struct tree_file *user)
{
    if (!name->definitions.count)
        return (struct binding){id, newest_alias(name), BINDS_ALIAS};

    const struct definition *only = name->definitions.count == 1 ? name->definitions.items : NULL;
    if (name->definitions.items[0].link.kind == LINK_TAG) {
        const struct definition *found = only ? only : definition_for(name, user);
        return (struct binding){id, found ? found->link.symbol : id, BINDS_TAG};
    }
    if (only && !name->is_in_system)
        return (struct binding){id, id, BINDS_OBJECT};

    const struct definition *found = definition_for(name, user);
    if (only)
        return (struct binding){id, found ? id : hash_to_id(hash_number(id, 0)), BINDS_OBJECT};
    return (struct binding){id, found ? hash_to_id(hash_number(id, found->file->id)) : id,
                            BINDS_OBJECT};
}

static void load_links(struct run *run, struct tree_file *file, struct arena *arena)
{
    struct strbuf bytes = {0};
    VEC_EACH (part, &file->parts) {
        run->cache.is_damaged |= !cache_read_links(&run->cache, *part, &bytes);
        links_decode(bytes.data, bytes.length, &file->links, arena);
    }
    strbuf_free(&bytes);
}

static void bind_file(const struct map *names, struct tree_file *file, struct arena *arena)
{
    VEC_EACH (link, &file->links) {
        const struct name *name = link->kind == LINK_USE ? map_get(names, link->name) : NULL;
        struct binding binding = name ? bind_name(name, link->name, file) : (struct binding){0};
        if (binding.from != binding.to)
            VEC_PUSH_IN(arena, &file->bindings, binding);
    }
    VEC_SORT(&file->bindings, compare_bindings);
    VEC_UNIQUE(&file->bindings, compare_bindings);
    VEC_EACH (binding, &file->bindings) {
        uint64_t *hash = binding->kind == BINDS_TAG ? &file->state : &file->bindings_hash;
        *hash = hash_number(hash_number(*hash, binding->from), binding->to);
    }
    VEC_FREE(&file->links);
}

void bind_names(struct run *run, const tree_file_vec *files)
{
    struct arena arena = {0};
    struct map names = {0};
    VEC_EACH (file, files) {
        load_links(run, *file, &arena);
        VEC_EACH (link, &(*file)->links)
            if (link->kind != LINK_USE)
                note_definition(&names, *file, link, &arena);
    }
    VEC_EACH (file, files) {
        if ((*file)->origin != ORIGIN_SYSTEM)
            continue;
        VEC_EACH (link, &(*file)->links) {
            struct name *name = map_get(&names, link->name);
            if (name)
                name->is_in_system = true;
        }
    }
    VEC_EACH (file, files)
        bind_file(&names, *file, run->arena);
    map_free(&names);
    arena_free(&arena);
}
