#include "query/unused/census.h"

#include <string.h>

#include "base/file.h"
#include "base/languages.h"
#include "query/refs.h"

static const char SOURCES[] = "SELECT DISTINCT f.path"
                              "  FROM unit AS u CROSS JOIN file AS f ON f.id = u.file_id"
                              " WHERE u.tree_id = ? ORDER BY f.path";

const char *const unused_kind_names[UNUSED_KIND_COUNT] = {"export", "op", "member", "flag"};

void add_unused(struct census *census, const struct symbol *symbol, enum unused_kind kind,
                const char *reason)
{
    const struct place place = place_of_symbol(census->query, symbol);

    if (place.file && place.file->selected && census->kinds >> kind & 1)
        VEC_PUSH_IN(&census->query->arena, census->found,
                    (struct unused_symbol){symbol, place, kind, reason});
}

/* Another folder's tokens are other things of that name, unless the header is for all to use. */
static bool can_see(struct census *census, const struct query_file *user,
                    const struct query_file *home)
{
    size_t folder = (size_t)(path_base(home->path) - home->path);

    if (is_source_file(home->path))
        return user == home;
    return !strncmp(user->path, home->path, folder) || strcmp(home->tree->kind, "kernel") != 0 ||
           globs_match(&census->conventions->own_headers, home->path);
}

bool may_have_unseen_use(struct census *census, const struct symbol *symbol)
{
    const symbol_vec named = symbols_named(census->query, symbol->name);
    const struct query_file *home = place_of_symbol(census->query, symbol).file;
    bool is_external = symbol->kind == KIND_FUNCTION || symbol->kind == KIND_VARIABLE;

    VEC_EACH (token, &named) {
        if ((*token)->kind != KIND_TOKEN || (*token)->tree != symbol->tree)
            continue;
        const reference_vec uses = references_of(census->query, *token);

        VEC_EACH (use, &uses)
            if (is_external || !home || can_see(census, use->place.file, home))
                return true;
    }
    return false;
}

/* How many sources each folder has. */
static struct strmap count_sources(struct query *query, const struct query_tree *tree)
{
    struct strmap counts = {0};

    for (struct db_rows *row = db_query(query->db, SOURCES, "l", tree->id); db_next(row);)
        strmap_entry(&counts, path_folder(&query->arena, db_text(row, 0)))->number++;
    return counts;
}

string_vec query_scope(struct query *query, const struct query_tree *tree)
{
    struct strmap counts = count_sources(query, tree);
    string_vec scope = {0};

    for (struct db_rows *row = db_query(query->db, SOURCES, "l", tree->id); db_next(row);) {
        const char *folder = path_folder(&query->arena, db_text(row, 0));

        VEC_PUSH_IN(&query->arena, &scope,
                    strmap_entry(&counts, folder)->number > 1 ? folder
                                                              : db_copy(row, 0, &query->arena));
    }
    strmap_free(&counts);
    VEC_SORT(&scope, compare_strings);
    VEC_UNIQUE(&scope, compare_strings);
    return scope;
}

/* Of a kernel only a part is indexed. Its other code uses the general headers, and those of a
 * folder from which just one file was taken. */
static void find_own_files(struct census *census)
{
    struct query *query = census->query;
    const query_file_vec files = query_files(query);
    const struct conventions *conventions = census->conventions;
    const struct query_tree *tree = NULL;
    struct strmap sources = {0};

    VEC_EACH (each, &files) {
        const struct query_file *file = *each;

        if (!tree || file->tree != tree) {
            tree = file->tree;
            strmap_free(&sources);
            sources = count_sources(query, tree);
        }
        const struct strmap_entry *folder =
            strmap_find(&sources, path_folder(&query->arena, file->path));
        bool is_own = strcmp(tree->kind, "kernel") != 0 || is_source_file(file->path) ||
                      (folder && folder->number > 1) ||
                      globs_match(&conventions->own_headers, file->path);

        if (is_own && !file->is_system && !file->location && !file->is_unanalysed &&
            !globs_match(&conventions->abi_paths, file->path) &&
            !globs_match(&conventions->published_paths, file->path))
            VEC_PUSH_IN(&query->arena, &census->own_files, file);
    }
    strmap_free(&sources);
}

static int compare_unused(const void *left, const void *right)
{
    const struct unused_symbol *a = left, *b = right;
    int order = compare_places(&a->place, &b->place);

    return order ? order : strcmp(a->symbol->label, b->symbol->label);
}

bool query_unused(struct query *query, const struct conventions *conventions, unsigned kinds,
                  unused_symbol_vec *found, struct error *err)
{
    struct census census = {query, conventions, kinds, bodies_open(query), .found = found};

    census.records = (struct foreign_records){&census.bodies, conventions};
    find_own_files(&census);
    if (kinds >> UNUSED_EXPORT & 1)
        find_unused_exports(&census);
    if (kinds & (1U << UNUSED_OP | 1U << UNUSED_MEMBER))
        find_unused_members(&census);
    if (kinds >> UNUSED_FLAG & 1)
        find_unused_flags(&census);
    VEC_SORT(found, compare_unused);
    VEC_UNIQUE(found, compare_unused);
    map_free(&census.records.verdicts);
    return bodies_close(&census.bodies, err);
}
