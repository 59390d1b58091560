#include "model/lint_rule.h"

#include <string.h>

#include "base/map.h"
#include "model/released_forms.h"

const char *const severity_names[SEVERITY_COUNT + 1] = {"note", "warning", "error", NULL};

static const char *const RULE_KEYS[] = {"id",      "severity", "summary", "contract",
                                        "advice",  "wrong",    "right",   "off_because",
                                        "checker", "settings", NULL};

/* An id stands in comments, options and SARIF, so it is one plain word. */
static bool is_rule_id(const char *id)
{
    return id[0] >= 'a' && id[0] <= 'z' && !id[strspn(id, "abcdefghijklmnopqrstuvwxyz0123456789-")];
}

static bool read_rule(const struct yaml_node *node, struct lint_rule *rule, struct error *err)
{
    int severity = SEVERITY_WARNING;

    if (!yaml_check_keys(node, RULE_KEYS, err) || !yaml_require(node, "id", err) ||
        !yaml_require(node, "summary", err) || !yaml_require(node, "checker", err) ||
        !yaml_string(yaml_get(node, "id"), &rule->id, err) ||
        !yaml_string(yaml_get(node, "summary"), &rule->summary, err) ||
        !yaml_string(yaml_get(node, "checker"), &rule->checker, err) ||
        !yaml_string(yaml_get(node, "contract"), &rule->contract, err) ||
        !yaml_string(yaml_get(node, "advice"), &rule->advice, err) ||
        !yaml_string(yaml_get(node, "wrong"), &rule->wrong, err) ||
        !yaml_string(yaml_get(node, "right"), &rule->right, err) ||
        !yaml_string(yaml_get(node, "off_because"), &rule->off_because, err) ||
        !yaml_choice(yaml_get(node, "severity"), severity_names, &severity, err))
        return false;
    if (!is_rule_id(rule->id))
        return yaml_error(yaml_get(node, "id"), err,
                          "'%s' is no rule id: use lower-case letters, digits and dashes",
                          rule->id);
    rule->node = node;
    rule->settings = yaml_get(node, "settings");
    rule->severity = (enum severity)severity;
    rule->is_on = rule->severity != SEVERITY_NOTE;
    return true;
}

struct loading {
    struct arena *arena;
    struct lint_rules *rules;
    struct strmap by_id[WORLD_COUNT];
};

static bool add_rule(const struct model_document *document, const struct yaml_node *node,
                     struct loading *loading, struct error *err)
{
    struct lint_rule *rule = ARENA_NEW(loading->arena, struct lint_rule);

    if (!read_rule(node, rule, err))
        return false;
    rule->is_built_in = document->is_built_in;
    for (enum world world = 0; world < WORLD_COUNT; world++) {
        const struct lint_rule *earlier = strmap_get(&loading->by_id[world], rule->id);

        rule->applies_to[world] = document->applies_to[world];
        if (earlier && rule->applies_to[world])
            return yaml_error(node, err, "the rule '%s' is already defined, at %s:%u", rule->id,
                              earlier->node->file, earlier->node->line);
        if (rule->applies_to[world])
            strmap_put(&loading->by_id[world], rule->id, rule);
    }
    VEC_PUSH_IN(loading->arena, &loading->rules->all, rule);
    return true;
}

static bool add_document(const struct model_document *document, struct loading *loading,
                         struct error *err)
{
    struct arena *arena = loading->arena;
    struct lint_rules *rules = loading->rules;
    const struct yaml_node *list = yaml_get(document->root, "rules");
    const struct yaml_node *tables = yaml_get(document->root, "tables");
    lint_row_vec entries = {0};

    if ((list && !yaml_expect(list, YAML_LIST, err)) ||
        (tables && !yaml_expect(tables, YAML_MAP, err)))
        return false;
    YAML_EACH (node, list)
        if (!add_rule(document, translate_rule(node, arena), loading, err))
            return false;
    YAML_EACH (rows, tables) {
        struct lint_table_part part = {.rows = rows};

        if (!yaml_expect(rows, YAML_LIST, err) ||
            !translate_table(&part.rows, &entries, arena, err))
            return false;
        memcpy(part.applies_to, document->applies_to, sizeof part.applies_to);
        if (part.rows)
            VEC_PUSH_IN(arena, &rules->tables, part);
    }
    YAML_EACH (node, yaml_get(document->root, "functions"))
        VEC_PUSH_IN(arena, &entries, node);
    VEC_EACH (node, &entries) {
        struct api_entry entry = {*node};

        if (!yaml_strings(yaml_get(*node, "names"), arena, &entry.names, err))
            return false;
        for (enum world world = 0; world < WORLD_COUNT; world++)
            if (document->applies_to[world])
                VEC_PUSH_IN(arena, &rules->entries[world], entry);
    }
    return true;
}

static int compare_rules(const void *left, const void *right)
{
    const struct lint_rule *a = *(const struct lint_rule *const *)left;
    const struct lint_rule *b = *(const struct lint_rule *const *)right;
    int order = strcmp(a->id, b->id);

    return order ? order : COMPARE(b->applies_to[WORLD_KERNEL], a->applies_to[WORLD_KERNEL]);
}

bool lint_rules_load(const struct model *model, struct arena *arena, struct lint_rules *out,
                     struct error *err)
{
    struct loading loading = {arena, out};
    bool ok = true;

    *out = (struct lint_rules){0};
    VEC_EACH (document, model_documents(model))
        ok = ok && add_document(document, &loading, err);
    for (enum world world = 0; world < WORLD_COUNT; world++)
        strmap_free(&loading.by_id[world]);
    VEC_SORT(&out->all, compare_rules);
    return ok;
}

struct lint_rule *lint_rule_find(const struct lint_rules *rules, enum world world, const char *id)
{
    size_t first = 0;

    for (size_t end = rules->all.count; first < end;) {
        size_t middle = first + (end - first) / 2;

        if (strcmp(rules->all.items[middle]->id, id) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    for (; first < rules->all.count && strcmp(rules->all.items[first]->id, id) == 0; first++)
        if (rules->all.items[first]->applies_to[world])
            return rules->all.items[first];
    return NULL;
}

bool lint_rule_exists(const struct lint_rules *rules, const char *id)
{
    return lint_rule_find(rules, WORLD_KERNEL, id) || lint_rule_find(rules, WORLD_USER, id);
}

lint_row_vec lint_table_rows(const struct lint_rules *rules, enum world world, const char *name,
                             struct arena *arena)
{
    lint_row_vec rows = {0};

    VEC_EACH (part, &rules->tables)
        if (part->applies_to[world] && strcmp(part->rows->key, name) == 0)
            YAML_EACH (row, part->rows)
                VEC_PUSH_IN(arena, &rows, row);
    return rows;
}

lint_row_vec one_or_many(const struct yaml_node *node, struct arena *arena)
{
    lint_row_vec items = {0};

    if (node && node->kind != YAML_LIST)
        VEC_PUSH_IN(arena, &items, node);
    else
        YAML_EACH (item, node)
            VEC_PUSH_IN(arena, &items, item);
    return items;
}
