#include "model/call_set.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "ir/walk.h"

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
        !yaml_int(yaml_get(node, "arg"), 0, API_MAX_ARGS - 1, &row->arg, err) ||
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
        VEC_EACH (name, &row->names) {
            if (strpbrk(*name, "*?["))
                VEC_PUSH_IN(arena, &row->globs, *name);
            else
                strmap_put(&out->by_name, *name, row);
        }
        if (row->globs.count)
            VEC_PUSH_IN(arena, &out->globbed, row);
        if (row->arg_type)
            VEC_PUSH_IN(arena, &out->typed, row);
    }
    return true;
}

void call_set_free(struct call_set *set)
{
    strmap_free(&set->by_name);
}

bool name_matches(const char *name, const string_vec *patterns)
{
    VEC_EACH (pattern, patterns)
        if ((**pattern == *name || !isalnum((unsigned char)**pattern)) &&
            fnmatch(*pattern, name, 0) == 0)
            return true;
    return false;
}

static const struct call_row *row_named(const struct call_set *set, const char *name)
{
    const struct call_row *found = strmap_get(&set->by_name, name);

    for (size_t i = set->globbed.count; !found && i-- > 0;)
        if (name_matches(name, &set->globbed.items[i]->globs))
            found = set->globbed.items[i];
    return found;
}

struct call_match call_set_match(const struct call_set *set, const struct ir_call *call,
                                 const char *callee, bool has_body)
{
    const struct call_row *row = call->from_macro ? row_named(set, call->written_as) : NULL;
    struct call_match match = {NULL, API_NO_ARG};

    /* A macro's arguments are not those of the calls in it. */
    if (!row || row->bits)
        row = row_named(set, callee);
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
