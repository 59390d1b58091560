#include "model/released_forms.h"

#include <string.h>

#include "model/api_reader.h"

/* A copy of the mapping in which `key` has that value, or with NULL is gone. */
static const struct yaml_node *with(const struct yaml_node *map, const char *key,
                                    const struct yaml_node *value, struct arena *arena)
{
    struct yaml_node *copy = arena_copy(arena, map, sizeof *map);

    copy->items = ARENA_ARRAY(arena, const struct yaml_node *, map->count + 2);
    copy->count = 0;
    YAML_EACH (item, map)
        if (strcmp(item->key, key) != 0)
            copy->items[copy->count++] = item;
    if (value) {
        struct yaml_node *named = arena_copy(arena, value, sizeof *value);

        named->key = key;
        named->key_line = value->key ? value->key_line : value->line;
        copy->items[copy->count++] = named;
    }
    return copy;
}

static const struct yaml_node *with_text(const struct yaml_node *map, const char *key,
                                         const char *text, struct arena *arena)
{
    return with(map, key, &(struct yaml_node){YAML_TEXT, map->file, map->line, text}, arena);
}

/* `{names: ROW's names, key: the rest of ROW}` */
static bool add_entry(const struct yaml_node *row, const char *names, const char *key,
                      lint_row_vec *entries, struct arena *arena, struct error *err)
{
    const struct yaml_node empty = {YAML_MAP, row->file, row->line};

    if (!yaml_expect(row, YAML_MAP, err) || !yaml_require(row, names, err))
        return false;
    VEC_PUSH_IN(arena, entries,
                with(with(&empty, "names", yaml_get(row, names), arena), key,
                     with(row, names, NULL, arena), arena));
    return true;
}

/* Such a call failed in a way of its own, whatever the table `results` said. */
static const struct yaml_node *with_own_failure(const struct yaml_node *call, bool is_creation,
                                                struct arena *arena)
{
    const struct yaml_node *object = yaml_get(call, "object");
    bool is_result =
        !yaml_get(call, "on") && (!object || (object->text && strcmp(object->text, "result") == 0));

    if (yaml_get(call, "fails"))
        return with(with(call, "fails", NULL, arena), "unless", yaml_get(call, "fails"), arena);
    return with_text(call, "unless",
                     !is_creation ? "never"
                     : is_result  ? "null-pointer"
                                  : "nonzero",
                     arena);
}

static bool translate_resource(const struct yaml_node **row, lint_row_vec *entries,
                               struct arena *arena, struct error *err)
{
    static const char *const KEYS[][2] = {
        {"create", "creates"}, {"release", "releases"}, {"hand_over", "hands_over"}};

    if (!yaml_expect(*row, YAML_MAP, err) || !yaml_require(*row, "kind", err))
        return false;
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        const lint_row_vec calls = one_or_many(yaml_get(*row, KEYS[i][0]), arena);

        VEC_EACH (call, &calls)
            if (!yaml_expect(*call, YAML_MAP, err) ||
                !add_entry(with(with_own_failure(*call, i == 0, arena), "kind",
                                yaml_get(*row, "kind"), arena),
                           "names", KEYS[i][1], entries, arena, err))
                return false;
        *row = with(*row, KEYS[i][0], NULL, arena);
    }
    return true;
}

/* A row of these two tables is an entry already. */
static bool adopt_row(const struct yaml_node *row, const char *required, lint_row_vec *entries,
                      struct arena *arena, struct error *err)
{
    VEC_PUSH_IN(arena, entries, row);
    return api_check_entry(row, err) && yaml_require(row, "names", err) &&
           yaml_require(row, required, err);
}

bool translate_table(const struct yaml_node **table, lint_row_vec *entries, struct arena *arena,
                     struct error *err)
{
    const struct yaml_node *rows = *table;
    bool is_results = strcmp(rows->key, "results") == 0,
         is_operations = strcmp(rows->key, "operations") == 0;

    if (strcmp(rows->key, "resources") == 0) {
        struct yaml_node *kinds = arena_copy(arena, rows, sizeof *rows);

        kinds->items = ARENA_ARRAY(arena, const struct yaml_node *, rows->count + 1);
        *table = kinds;
        for (size_t i = 0; i < rows->count; i++) {
            kinds->items[i] = rows->items[i];
            if (!translate_resource(&kinds->items[i], entries, arena, err))
                return false;
        }
    } else if (is_results || is_operations || strcmp(rows->key, "resource_calls") == 0) {
        *table = NULL;
        YAML_EACH (row, rows)
            if (!(is_operations
                      ? add_entry(row, "calls", "does", entries, arena, err)
                      : adopt_row(row, is_results ? "fails" : "role", entries, arena, err)))
                return false;
    }
    return true;
}

const struct yaml_node *translate_rule(const struct yaml_node *rule, struct arena *arena)
{
    const struct yaml_node *checker = yaml_get(rule, "checker"),
                           *settings = yaml_get(rule, "settings");

    if (!checker || checker->kind != YAML_TEXT || strcmp(checker->text, "call-sequence") != 0)
        return rule;
    if (settings && settings->kind == YAML_MAP)
        rule = with(rule, "settings", with_text(settings, "per", "path", arena), arena);
    return with_text(rule, "checker", "typestate", arena);
}
