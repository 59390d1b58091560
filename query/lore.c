#include "query/lore.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "analyzers/world.h"
#include "base/assets.h"
#include "db/rule_files.h"

static const char BUILT_IN[] = "rules/questions.yaml";

static string_vec list_in(struct query *query, const struct yaml_node *map, const char *key)
{
    string_vec list = {0};
    struct error err;
    bool is_read = yaml_strings(yaml_get(map, key), &query->lasting, &list, &err);

    assert(is_read && list.count);
    (void)is_read;
    return list;
}

const struct lore *query_lore(struct query *query)
{
    if (query->lore)
        return query->lore;
    const struct asset *asset = asset_find(BUILT_IN);
    struct error err;
    const struct yaml_node *root =
        yaml_parse(BUILT_IN, asset->text, strlen(asset->text), &query->lasting, &err);
    const struct yaml_node *changes = yaml_get(root, "changes");
    const struct lore lore = {
        list_in(query, root, "errno"),
        list_in(query, root, "errno_headers"),
        list_in(query, root, "logged_errors"),
        list_in(query, root, "error_makers"),
        list_in(query, root, "frees"),
        list_in(query, root, "sets_up"),
        {list_in(query, changes, "arg0"), list_in(query, changes, "arg1")},
        list_in(query, changes, "except"),
    };

    return query->lore = arena_copy(&query->lasting, &lore, sizeof lore);
}

const struct model *query_model(struct query *query)
{
    struct error err;

    if (!query->model &&
        !(query->model = model_for_index(query->db, NULL, MODEL_FOR_ANALYSIS, &err))) {
        fprintf(stderr, "rdmaxref: %s; going on with the built-in rules\n", err.message);
        query->model = model_load(NULL, MODEL_FOR_ANALYSIS, &err);
    }
    return query->model;
}

struct stored_program *query_program(struct query *query)
{
    if (!query->program)
        query->program = stored_program_open(query->db, query_ir(query), query_model(query));
    return query->program;
}

enum world world_of_tree(struct query *query, const struct query_tree *tree)
{
    struct map_entry *known = map_entry(&query->worlds, (uint64_t)tree->id);

    if (!known->number) {
        bool is_kernel = !strcmp(tree->kind, "kernel") || !strcmp(tree->kind, "module") ||
                         uses_kernel_api(query->db, query_model(query), tree->id);

        known->number = 1 + (is_kernel ? WORLD_KERNEL : WORLD_USER);
    }
    return (enum world)(known->number - 1);
}

static bool says(const struct yaml_node *node, const char *role)
{
    if (node && node->kind == YAML_LIST)
        YAML_EACH (item, node)
            if (says(item, role))
                return true;
    if (node && node->kind == YAML_MAP)
        return says(yaml_get(node, "name"), role);
    return node && node->text && !strcmp(node->text, role);
}

string_vec functions_in_role(struct query *query, const char *role)
{
    string_vec all = {0};

    VEC_EACH (document, model_documents(query_model(query)))
        YAML_EACH (entry, yaml_get(document->root, "functions")) {
            string_vec names = {0};
            struct error checked_by_the_model;

            if (says(yaml_get(entry, "role"), role) || says(yaml_get(entry, "does"), role))
                yaml_strings(yaml_get(entry, "names"), &query->arena, &names,
                             &checked_by_the_model);
            VEC_EACH (name, &names)
                VEC_PUSH_IN(&query->arena, &all, *name);
        }
    return all;
}
