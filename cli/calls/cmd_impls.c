#include "cli/listing.h"
#include "cli/terminal.h"
#include "query/calls.h"

static void write_one(struct invocation *call, const struct implementation *one)
{
    struct json_writer json = begin_result(call, &one->store);
    struct place origin = one->origin;
    struct place definition = place_of_symbol(call->query, one->function);

    origin.column += !origin.column;
    jw_string(&json, "function", one->function->label);
    jw_string(&json, "member", one->member->label);
    jw_string(&json, "stored_by", one->stored_by->label);
    write_place_as(call, &json, "origin", &origin);
    write_place_as(call, &json, "definition", &definition);
    jw_end(&json);
}

static void print_one(struct invocation *call, const struct implementation *one)
{
    begin_line(call, &one->store);
    printf("%s = ", one->member->label);
    print_styled(STYLE_NAME, "%s", one->function->label);
    if (one->member->kind == KIND_MEMBER)
        printf(" in %s", one->stored_by->label);
    if (one->named_by) {
        printf(", from %s ", one->named_by->label);
        print_place(call, &one->origin);
    }
    putchar('\n');
}

static enum exit_status run(struct invocation *call)
{
    const char *text = call->arguments.items[0];
    struct lookup lookup;
    enum exit_status status = find_symbol_of(call, text, 1U << KIND_MEMBER | 1U << KIND_FUNCTION,
                                             "a member or function", &lookup);

    if (status != STATUS_OK)
        return status;
    implementation_vec found = query_implementations(call->query, &lookup.symbols);
    VEC_EACH (one, &found)
        (call->json ? write_one : print_one)(call, one);
    if (found.count)
        return STATUS_OK;
    if (lookup_of_kind(call->query, &lookup, KIND_MEMBER).count)
        return nothing_found(call, "no function is stored in '%s'", text);
    if (lookup.symbols.items[0]->owner)
        return nothing_found(call, "'%s' has no overrider, and is stored in no member", text);
    return nothing_found(call, "'%s' is stored in no member", text);
}

const struct command impls_command = {
    .name = "impls",
    .synopsis = "STRUCT.MEMBER",
    .summary = "list the functions that a member can hold",
    .details =
        "Each stands at the place of its store. Given a function, it lists the members that\n"
        "can hold it; given a virtual function, its overriders.\n",
    .min_arguments = 1,
    .max_arguments = 1,
    .reads_index = true,
    .run = run,
};
