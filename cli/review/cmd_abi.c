#include <inttypes.h>

#include "cli/listing.h"
#include "cli/terminal.h"
#include "query/abi.h"

static void write_number(struct json_writer *json, const char *key, int64_t number, bool is_set)
{
    if (is_set)
        jw_int(json, key, number);
    else
        jw_null(json, key);
}

static void write_pair(struct invocation *call, const struct abi_pair *pair)
{
    struct json_writer json = begin_result(call, &pair->kernel.place);
    bool is_record = pair->kernel.kind != KIND_ENUMERATOR;

    jw_string(&json, "symbol", pair->kernel.symbol->name);
    jw_string(&json, "kind", symbol_kind_names[pair->kernel.kind]);
    write_number(&json, "kernel_size", pair->kernel.value, is_record);
    write_number(&json, "user_size", pair->user.value, is_record);
    write_number(&json, "kernel_value", pair->kernel.value, !is_record);
    write_number(&json, "user_value", pair->user.value, !is_record);
    jw_string(&json, "verdict", abi_verdict_names[pair->verdict]);
    jw_string(&json, "detail", pair->detail);
    write_place_as(call, &json, "user", &pair->user.place);
    jw_end(&json);
}

static void print_pair(struct invocation *call, const struct abi_pair *pair)
{
    const struct definition *kernel = &pair->kernel, *user = &pair->user;
    const struct definition *less = kernel->value < user->value ? kernel : user;
    const struct definition *more = less == kernel ? user : kernel;
    const char *unit = kernel->kind == KIND_ENUMERATOR ? "" : " bytes";

    begin_line(call, &kernel->place);
    print_styled(STYLE_NAME, "%s", kernel->symbol->name);
    print_styled(pair->verdict == ABI_INCOMPATIBLE ? STYLE_ERROR : STYLE_PLAIN, " %s",
                 abi_verdict_names[pair->verdict]);
    if (pair->verdict == ABI_EXTENDED)
        printf(" from %" PRId64 " to %" PRId64 "%s in %s", less->value, more->value, unit,
               more->place.file->tree->name);
    else if (kernel->value == user->value)
        printf(" at %" PRId64 "%s in %s", user->value, unit, user->place.file->tree->name);
    else
        printf(": %" PRId64 "%s here, %" PRId64 " in %s", kernel->value, unit, user->value,
               user->place.file->tree->name);
    printf("%s%s\n", pair->detail ? "; " : "", pair->detail ? pair->detail : "");
}

static void sum_up(const abi_pair_vec *pairs)
{
    size_t verdicts[ABI_VERDICT_COUNT] = {0}, enumerators = 0;

    VEC_EACH (pair, pairs) {
        verdicts[pair->verdict]++;
        enumerators += pair->kernel.kind == KIND_ENUMERATOR;
    }
    notify("%zu struct%s and %zu enumerator%s: %zu the same, %zu extended, %zu incompatible",
           pairs->count - enumerators, plural(pairs->count - enumerators), enumerators,
           plural(enumerators), verdicts[ABI_SAME], verdicts[ABI_EXTENDED],
           verdicts[ABI_INCOMPATIBLE]);
}

static enum exit_status run(struct invocation *call)
{
    const struct conventions *conventions =
        conventions_load(option_value(call, "conventions"), &call->arena, &call->error);

    if (!conventions)
        return STATUS_FAILED;
    struct drivers *drivers = drivers_load(call->query, conventions);
    const abi_pair_vec pairs = query_abi(drivers);
    size_t kernels = 0;

    VEC_EACH (tree, &call->query->trees)
        kernels += is_kernel_tree(drivers, tree);
    drivers_free(drivers);
    if (!kernels || kernels == call->query->trees.count)
        return nothing_found(call, "the index needs a kernel and a user-space tree, and has no %s",
                             kernels ? "user-space tree" : "kernel");
    if (!pairs.count)
        return nothing_found(call, "the kernel and user space declare nothing in common");
    VEC_EACH (pair, &pairs) {
        if (call->json)
            write_pair(call, pair);
        else if (pair->verdict != ABI_SAME || option_given(call, "all"))
            print_pair(call, pair);
    }
    sum_up(&pairs);
    return STATUS_OK;
}

static const struct command_option options[] = {
    {"all", 0, NULL, "also list what is the same, as --json does"},
    {"conventions", 0, "FILE", "sections that replace those of rules/trace.yaml"},
    {0},
};

const struct command abi_command = {
    .name = "abi",
    .summary = "compare the kernel's uapi structs and enumerators with user space's copies",
    .details = "Each that both declare is the same, extended at the end, or incompatible.\n",
    .options = options,
    .reads_index = true,
    .run = run,
};
