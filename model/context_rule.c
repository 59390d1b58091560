#include "model/context_rule.h"

#include <string.h>

#include "model/lock_tables.h"
#include "model/operand.h"

const char *const CONTEXT_TABLES[] = {"sleeping", "atomic_methods", NULL};

/* A list of rows, or the name of the table that holds them. */
static bool read_rows(const struct lint_rules *rules, enum world world, struct arena *arena,
                      const struct yaml_node *node, const char *table, lint_row_vec *rows,
                      struct error *err)
{
    if (node && node->kind == YAML_TEXT && strcmp(node->text, table) == 0) {
        *rows = lint_table_rows(rules, world, table, arena);
        return true;
    }
    if (node && node->kind != YAML_LIST)
        return yaml_error(node, err, "'%s' is a list, or the name of the table '%s'", node->key,
                          table);
    YAML_EACH (row, node)
        VEC_PUSH_IN(arena, rows, row);
    return true;
}

static bool read_method(const struct yaml_node *node, struct arena *arena, struct method_row *row,
                        struct error *err)
{
    static const char *const KEYS[] = {"members",    "functions", "arg",      "within",
                                       "lacks_bits", "flag",      "null_arg", NULL};

    *row = (struct method_row){.arg = API_NO_ARG, .null_arg = API_NO_ARG};
    if (node->kind == YAML_TEXT)
        return yaml_strings(node, arena, &row->members, err);
    if (!yaml_check_keys(node, KEYS, err) ||
        (!yaml_get(node, "functions") && !yaml_require(node, "members", err)) ||
        !yaml_strings(yaml_get(node, "functions"), arena, &row->functions, err) ||
        !yaml_strings(yaml_get(node, "members"), arena, &row->members, err) ||
        !operand_read_argument(yaml_get(node, "arg"), &row->arg, err) ||
        !operand_read_argument(yaml_get(node, "null_arg"), &row->null_arg, err) ||
        !yaml_string(yaml_get(node, "within"), &row->within, err) ||
        !yaml_int64(yaml_get(node, "lacks_bits"), &row->bits, err) ||
        !yaml_string(yaml_get(node, "flag"), &row->flag, err))
        return false;
    return (row->arg != API_NO_ARG) == (row->bits != 0) ||
           yaml_error(node, err, "'lacks_bits' goes with 'arg'");
}

static bool read_contexts(const struct yaml_node *list, unsigned *contexts, struct error *err)
{
    if (list && !yaml_expect(list, YAML_LIST, err))
        return false;
    YAML_EACH (item, list) {
        int context = 0;

        if (!yaml_choice(item, api_context_names, &context, err))
            return false;
        *contexts |= 1U << context;
    }
    return true;
}

bool context_rule_read(const struct lint_rules *rules, enum world world,
                       const struct lint_rule *rule, struct arena *arena, struct context_rule *out,
                       struct error *err)
{
    static const char *const KEYS[] = {"calls", "effect",  "waits_for",     "under", "locks",
                                       "in",    "methods", "context_tests", NULL};
    const struct yaml_node *settings = rule->settings;
    lint_row_vec calls = {0}, methods = {0};

    *out = (struct context_rule){rule, .effect = "is not allowed"};
    if (!yaml_require(rule->node, "settings", err) || !yaml_check_keys(settings, KEYS, err) ||
        !yaml_string(yaml_get(settings, "effect"), &out->effect, err) ||
        !read_rows(rules, world, arena, yaml_get(settings, "calls"), CONTEXT_TABLES[0], &calls,
                   err) ||
        !read_rows(rules, world, arena, yaml_get(settings, "methods"), CONTEXT_TABLES[1], &methods,
                   err) ||
        !read_lock_kinds(yaml_get(settings, "waits_for"), &out->waits_for, err) ||
        !read_lock_kinds(yaml_get(settings, "under"), &out->under, err) ||
        !yaml_strings(yaml_get(settings, "locks"), arena, &out->locks, err) ||
        !read_contexts(yaml_get(settings, "in"), &out->contexts, err) ||
        !yaml_strings(yaml_get(settings, "context_tests"), arena, &out->context_tests, err))
        return false;
    VEC_EACH (node, &methods) {
        VEC_PUSH_IN(arena, &out->methods, (struct method_row){0});
        if (!read_method(*node, arena, &VEC_LAST(&out->methods), err))
            return false;
    }
    bool means_sleepers =
        yaml_get(settings, "calls") && yaml_get(settings, "calls")->kind == YAML_TEXT;

    if (!calls.count && !means_sleepers && !out->waits_for)
        return yaml_error(settings, err, "say what is forbidden, with 'calls' or 'waits_for'");
    if (!out->under && !out->locks.count && !out->contexts && !methods.count)
        return yaml_error(settings, err,
                          "say where it is forbidden, with 'under', 'locks', 'in' or 'methods'");
    return (!means_sleepers ||
            call_set_add_sleepers(&rules->entries[world], arena, &out->calls, err)) &&
           call_set_read(&calls, arena, &out->calls, err);
}
