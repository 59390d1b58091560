#include "model/call_set.h"

#include "ir/walk.h"
#include "model/operand.h"

static const char *const KEYS[] = {"names", "arg", "arg_type", "has_bits", "never", NULL};

static bool read_row(const struct yaml_node *node, struct arena *arena, struct call_row *row,
                     struct error *err)
{
    row->arg = API_NO_ARG;
    if (node->kind == YAML_TEXT)
        return yaml_strings(node, arena, &row->names, err);
    if (!yaml_check_keys(node, KEYS, err) ||
        !yaml_strings(yaml_get(node, "names"), arena, &row->names, err) ||
        !yaml_string(yaml_get(node, "arg_type"), &row->arg_type, err) ||
        !operand_read_argument(yaml_get(node, "arg"), &row->arg, err) ||
        !yaml_int64(yaml_get(node, "has_bits"), &row->bits, err) ||
        !yaml_bool(yaml_get(node, "never"), &row->is_never, err))
        return false;
    if (!row->names.count == !row->arg_type)
        return yaml_error(node, err, "a row needs either 'names' or 'arg_type'");
    if ((row->arg != API_NO_ARG || row->arg_type) != (row->bits != 0))
        return yaml_error(node, err, "'has_bits' goes with 'arg' or 'arg_type'");
    return true;
}

bool call_set_read(const lint_row_vec *rows, struct arena *arena, struct call_set *out,
                   struct error *err)
{
    VEC_EACH (node, rows) {
        struct call_row *row = ARENA_NEW(arena, struct call_row);

        if (!read_row(*node, arena, row, err)) {
            call_set_free(out);
            return false;
        }
        VEC_EACH (name, &row->names)
            *name_table_slot(&out->by_name, *name) = row;
        if (row->arg_type)
            VEC_PUSH_IN(arena, &out->typed, row);
    }
    return true;
}

bool call_set_add_sleepers(const api_entry_vec *entries, struct arena *arena, struct call_set *set,
                           struct error *err)
{
    static const char *const CONDITION[] = {"arg", "has_bits", NULL};

    VEC_EACH (entry, entries) {
        const struct yaml_node *node = yaml_get(entry->node, "sleeps");
        struct call_row row = {entry->names, .arg = API_NO_ARG};
        bool sleeps = true;

        if (!node)
            continue;
        if (node->kind != YAML_MAP
                ? !yaml_bool(node, &sleeps, err)
                : !yaml_check_keys(node, CONDITION, err) || !yaml_require(node, "arg", err) ||
                      !yaml_require(node, "has_bits", err) ||
                      !operand_read_argument(yaml_get(node, "arg"), &row.arg, err) ||
                      !yaml_int64(yaml_get(node, "has_bits"), &row.bits, err)) {
            call_set_free(set);
            return false;
        }
        row.is_never = !sleeps;
        VEC_EACH (name, &entry->names)
            *name_table_slot(&set->by_name, *name) = arena_copy(arena, &row, sizeof row);
    }
    return true;
}

void call_set_free(struct call_set *set)
{
    name_table_free(&set->by_name);
}

struct call_match call_set_match(const struct call_set *set, const struct ir_call *call,
                                 const char *callee, bool has_body)
{
    const struct call_row *row =
        call->from_macro ? name_table_find(&set->by_name, call->written_as) : NULL;
    struct call_match match = {NULL, API_NO_ARG};

    /* A macro's arguments are not those of the calls in it. */
    if (!row || row->bits)
        row = name_table_find(&set->by_name, callee);
    if (row)
        return row->arg < (int)call->arg_count ? (struct call_match){row, row->arg} : match;
    if (has_body || !*callee)
        return match;
    VEC_EACH (typed, &set->typed)
        for (uint32_t i = 0; i < call->arg_count && i < call->param_count; i++)
            if (ir_has_typedef(call->args[i]->type, (*typed)->arg_type))
                match = (struct call_match){*typed, (int)i};
    return match;
}

bool call_may_be_in_set(struct call_match match, const struct ir_call *call)
{
    const struct ir_expr *arg;

    if (!match.row || match.row->is_never)
        return false;
    if (match.arg == API_NO_ARG)
        return true;
    arg = ir_strip_casts(call->args[match.arg]);
    return arg->kind != IR_CONST || (arg->constant.value & (uint64_t)match.row->bits);
}
