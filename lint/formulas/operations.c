#include "lint/formulas/operations.h"

#include <string.h>

#include "model/operand.h"

static struct operation *find_or_add(struct operations *operations, const char *name)
{
    struct strmap_entry *entry = strmap_entry(&operations->by_name, name);

    if (!entry->value) {
        struct operation *operation = ARENA_NEW(operations->formulas->arena, struct operation);

        operation->name = entry->key;
        entry->value = operation;
    }
    return entry->value;
}

static void add_row(struct operations *operations, const char *name, struct operation_row *row,
                    const string_vec *calls)
{
    struct arena *arena = operations->formulas->arena;

    row->operation = find_or_add(operations, name);
    VEC_PUSH_IN(arena, &row->operation->rows, row);
    VEC_EACH (call, calls) {
        void **rows = name_table_slot(&operations->by_call, *call);

        if (!*rows)
            *rows = ARENA_NEW(arena, operation_row_vec);
        VEC_PUSH_IN(arena, (operation_row_vec *)*rows, row);
    }
}

/* `allowed` has the names that the formulas from `first` on may use. */
static bool check_names(const struct formula_pool *pool, size_t first, const string_vec *allowed,
                        struct error *err)
{
    for (size_t i = first; i < pool->nodes.count; i++) {
        const struct formula *node = pool->nodes.items[i];
        struct strbuf list = {0};

        if (node->kind != FORMULA_NAME || strings_include(allowed, node->name))
            continue;
        VEC_EACH (name, allowed)
            strbuf_printf(&list, "%s, ", *name);
        return yaml_error(node->node, err, "no operand '%s'; here are %sresult, arg0, arg1...",
                          node->name, strbuf_finish(&list, pool->arena));
    }
    return true;
}

/* An operand may use those before it, and so never itself. */
static bool read_named(struct formula_pool *pool, const struct yaml_node *map, string_vec *operands,
                       bool are_operands, named_formula_vec *out, struct error *err)
{
    if (map && !yaml_expect(map, YAML_MAP, err))
        return false;
    YAML_EACH (node, map) {
        struct named_formula named = {node->key, NULL};
        size_t first = pool->nodes.count;

        if (!yaml_expect(node, YAML_TEXT, err) || !formula_read(pool, node, &named.formula, err) ||
            !check_names(pool, first, operands, err))
            return false;
        VEC_PUSH_IN(pool->arena, out, named);
        if (are_operands)
            VEC_PUSH_IN(pool->arena, operands, node->key);
    }
    return true;
}

static bool read_list(const struct yaml_node *node, struct operation_row *row, struct error *err)
{
    static const char *const KEYS[] = {"arg", "link", NULL};

    return !node || (yaml_check_keys(node, KEYS, err) && yaml_require(node, "arg", err) &&
                     yaml_require(node, "link", err) &&
                     operand_read_argument(yaml_get(node, "arg"), &row->list_arg, err) &&
                     yaml_string(yaml_get(node, "link"), &row->link, err));
}

static bool read_row(struct operations *operations, const struct yaml_node *node,
                     const string_vec *calls, struct error *err)
{
    static const char *const KEYS[] = {"name", "operands", "writes", "gives", "to", "list", NULL};
    struct formula_pool *pool = operations->formulas;
    struct operation_row *row = ARENA_NEW(pool->arena, struct operation_row);
    string_vec operands = {0};
    const char *name = "";
    size_t first;

    if (!yaml_check_keys(node, KEYS, err) || !yaml_require(node, "name", err) ||
        !yaml_string(yaml_get(node, "name"), &name, err) ||
        !read_named(pool, yaml_get(node, "operands"), &operands, true, &row->operands, err) ||
        !read_named(pool, yaml_get(node, "gives"), &operands, false, &row->gives, err) ||
        (row->gives.count && !yaml_require(node, "to", err)))
        return false;
    first = pool->nodes.count;
    row->has_known_effect = yaml_get(node, "writes") || row->gives.count;
    add_row(operations, name, row, calls);
    return formula_read_list(pool, yaml_get(node, "writes"), &row->writes, err) &&
           formula_read_list(pool, yaml_get(node, "to"), &row->receivers, err) &&
           check_names(pool, first, &operands, err) && read_list(yaml_get(node, "list"), row, err);
}

bool operations_load(struct operations *operations, struct lint *lint,
                     struct formula_pool *formulas, struct error *err)
{
    operations->formulas = formulas;
    VEC_EACH (entry, &lint->all_rules->entries[lint->world]) {
        const lint_row_vec rows = one_or_many(yaml_get(entry->node, "does"), lint->arena);

        VEC_EACH (row, &rows)
            if (!read_row(operations, *row, &entry->names, err))
                return false;
    }
    return true;
}

void operations_free(struct operations *operations)
{
    strmap_free(&operations->by_name);
    name_table_free(&operations->by_call);
}

const struct operation *operations_select(struct operations *operations,
                                          const struct yaml_node *node, struct error *err)
{
    struct arena *arena = operations->formulas->arena;
    const struct yaml_node *calls = yaml_get(node, "calls"), *on = yaml_get(node, "on");
    const char *name = arena_printf(arena, "#%zu", operations->by_name.count);
    struct operation *operation;
    string_vec names = {0};

    if (!calls == !on) {
        yaml_error(node, err, "give either 'calls' (functions) or 'on' (an operation)");
        return NULL;
    }
    if (!yaml_string(on, &name, err) || !yaml_strings(calls, arena, &names, err))
        return NULL;
    if (calls)
        add_row(operations, name, ARENA_NEW(arena, struct operation_row), &names);
    operation = strmap_get(&operations->by_name, name);
    if (operation)
        operation->is_watched = true;
    else
        yaml_error(on, err, "no function does the operation '%s'", name);
    return operation;
}

bool operations_check_names(const struct operations *operations, const struct operation *operation,
                            size_t first, struct error *err)
{
    string_vec allowed = {0};

    VEC_EACH (row, &operation->rows)
        VEC_EACH (operand, &(*row)->operands)
            if (!strings_include(&allowed, operand->name))
                VEC_PUSH_IN(operations->formulas->arena, &allowed, operand->name);
    return check_names(operations->formulas, first, &allowed, err);
}

operation_row_vec operations_of_call(const struct operations *operations,
                                     const struct ir_call *call, const struct ir_global *callee)
{
    const operation_row_vec *rows = name_table_for_call(&operations->by_call, call, callee);

    return rows ? *rows : (operation_row_vec){0};
}

const struct operation_row *operations_match(const struct operations *operations,
                                             const struct operation *operation,
                                             const struct call_event *event)
{
    operation_row_vec rows = operations_of_call(operations, event->call, event->callee);

    VEC_EACH (row, &rows)
        if ((*row)->operation == operation)
            return *row;
    return NULL;
}

const struct operation_row *operations_row_of(const struct operations *operations,
                                              const struct operation *operation,
                                              const struct ir_call *call)
{
    return operations_match(operations, operation, &(struct call_event){.call = call});
}

bool operations_has_call(const struct operations *operations, const struct operation *operation,
                         const struct ir_body *body)
{
    if (operation)
        EACH_INSN (insn, body)
            if (insn->kind == IR_CALL && operations_row_of(operations, operation, insn->call))
                return true;
    return false;
}

bool operations_any_watched(const struct operations *operations, const struct ir_body *body)
{
    EACH_INSN (insn, body) {
        operation_row_vec rows = {0};

        if (insn->kind == IR_CALL)
            rows = operations_of_call(operations, insn->call, NULL);
        VEC_EACH (row, &rows)
            if ((*row)->operation->is_watched)
                return true;
    }
    return false;
}

const struct formula *operation_operand(const struct operation_row *row, const char *name)
{
    VEC_EACH (operand, &row->operands)
        if (strcmp(operand->name, name) == 0)
            return operand->formula;
    return NULL;
}

int operation_argument(const struct operation_row *row, const struct formula *formula)
{
    int found;

    if (!formula)
        return -1;
    if (formula->kind == FORMULA_ARGUMENT)
        return formula->number >= 0 && formula->number < API_MAX_ARGS ? (int)formula->number : -1;
    if (formula->kind == FORMULA_NAME)
        return operation_argument(row, operation_operand(row, formula->name));
    found = operation_argument(row, formula->parts[0]);
    return found >= 0 ? found : operation_argument(row, formula->parts[1]);
}

const struct ir_expr *operations_written(const struct operations *operations,
                                         const struct operation *operation,
                                         const struct ir_call *call, const char *name)
{
    const struct operation_row *row =
        operation ? operations_row_of(operations, operation, call) : NULL;
    const struct formula *formula = row ? operation_operand(row, name) : NULL;
    int index = formula ? operation_argument(row, formula) : -1;

    return index >= 0 && (uint32_t)index < call->arg_count ? call->args[index] : NULL;
}
