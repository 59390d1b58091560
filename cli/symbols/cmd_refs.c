#include "cli/listing.h"
#include "cli/terminal.h"
#include "query/writes.h"

static bool repeats_line(const struct reference *use, const struct reference *before)
{
    return before && before->symbol == use->symbol && before->place.file == use->place.file &&
           before->place.line == use->place.line;
}

static void print_uses(struct invocation *call, const struct lookup *lookup,
                       const reference_vec *uses)
{
    const struct reference *before = NULL;
    const char *name = NULL;

    VEC_EACH (use, uses) {
        if (!before || before->symbol != use->symbol)
            name = distinct_name(call, lookup, use->symbol);
        if (option_given(call, "function")) {
            const struct symbol *around = function_around(call->query, use);

            name = around ? around->label : "-";
        }
        if (call->quickfix)
            print_use_line(call, use);
        else if (!repeats_line(use, before))
            print_cross_reference(call, name, &use->place, use->symbol->kind != KIND_TOKEN);
        before = use;
    }
}

static void report_unresolved(struct invocation *call, const struct lookup *lookup,
                              const reference_vec *uses)
{
    struct lookup tokens = {.symbols = lookup->doubtful};
    size_t left_out = query_references(call->query, &tokens, ALL_ROLES).count;
    size_t shown = 0;

    if (left_out)
        notify("%zu unresolved token%s named '%s' left out; 'rdmaxref refs %s' lists all", left_out,
               plural(left_out), lookup->name, lookup->name);
    VEC_EACH (use, uses)
        shown += use->symbol->kind == KIND_TOKEN;
    if (shown && !call->json)
        notify("%zu of %zu matched by name only, in code that the compiler did not see", shown,
               uses->count);
}

static enum exit_status keep_stores(struct invocation *call, reference_vec *uses)
{
    struct lookup member;
    enum exit_status status = find_symbol(call, option_value(call, "into"), &member);

    if (status == STATUS_OK)
        keep_stores_into(call->query, uses, &member.symbols);
    return status;
}

static enum exit_status run(struct invocation *call)
{
    const char *text = call->arguments.items[0];
    string_vec role_lists = option_values(call, "role");
    role_set roles = role_lists.count ? 0 : ALL_ROLES;
    struct lookup lookup;

    VEC_EACH (list, &role_lists)
        if (!parse_roles(*list, &roles, &call->error))
            return STATUS_FAILED;
    enum exit_status status = find_symbol(call, text, &lookup);
    if (status != STATUS_OK)
        return status;
    size_t pasted = 0;
    bool shows_roles = role_lists.count || call->json;
    reference_vec uses = (shows_roles ? query_uses_and_writes : query_uses)(
        call->query, &lookup, roles, option_given(call, "pasted") ? NULL : &pasted);
    if (option_given(call, "into"))
        status = keep_stores(call, &uses);
    if (status != STATUS_OK)
        return status;

    if (call->json) {
        VEC_EACH (use, &uses)
            write_reference(call, use);
    } else {
        print_uses(call, &lookup, &uses);
    }
    report_unresolved(call, &lookup, &uses);
    if (pasted && !option_given(call, "into"))
        notify("%zu place%s where a macro pastes the name together left out; --pasted lists all",
               pasted, plural(pasted));
    if (uses.count)
        return STATUS_OK;
    return nothing_found(call, "no %suse of '%s'",
                         role_lists.count || option_given(call, "into") ? "such " : "", text);
}

static const struct command_option options[] = {
    {"role", 0, "ROLE,...", "only uses in these roles; repeatable"},
    {"into", 0, "STRUCT.MEMBER", "only uses in a value that is assigned to this member"},
    {"function", 0, NULL, "show the enclosing function in place of the symbol"},
    {"pasted", 0, NULL, "also where a macro pastes an enumerator's name together"},
    {0},
};

const struct command refs_command = {
    .name = "refs",
    .synopsis = "SYMBOL",
    .summary = "list every use of a symbol",
    .details = "The roles are call, read, write, address, type and expand; a constant also has\n"
               "compare, store, argument, return, case and index. 'produce' stands for store,\n"
               "argument and return, and 'test' for compare and case.\n",
    .options = options,
    .min_arguments = 1,
    .max_arguments = 1,
    .reads_index = true,
    .ignores_analysis = true,
    .run = run,
};
