#include "cli/listing.h"

static enum exit_status run(struct invocation *call)
{
    const char *text = call->arguments.items[0];
    struct lookup lookup;
    enum exit_status status = find_symbol(call, text, &lookup);

    if (status != STATUS_OK)
        return status;
    definition_vec definitions = query_definitions(call->query, &lookup.symbols);
    VEC_EACH (definition, &definitions)
        print_definition(call, definition);
    return definitions.count ? STATUS_OK : nothing_found(call, "no definition of '%s'", text);
}

const struct command def_command = {
    .name = "def",
    .synopsis = "SYMBOL",
    .summary = "show a symbol's definitions and prototypes",
    .min_arguments = 1,
    .max_arguments = 1,
    .reads_index = true,
    .ignores_analysis = true,
    .run = run,
};
