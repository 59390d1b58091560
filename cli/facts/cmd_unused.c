#include <string.h>

#include "cli/listing.h"
#include "cli/terminal.h"
#include "query/unused.h"

static void show(struct invocation *call, const struct unused_symbol *unused)
{
    if (call->json) {
        struct json_writer json = begin_result(call, &unused->place);

        jw_string(&json, "symbol", unused->symbol->label);
        jw_string(&json, "kind", unused_kind_names[unused->kind]);
        jw_string(&json, "reason", unused->reason);
        jw_end(&json);
        return;
    }
    begin_line(call, &unused->place);
    printf("%s ", unused_kind_names[unused->kind]);
    print_styled(STYLE_NAME, "%s", unused->symbol->label);
    printf(": %s\n", unused->reason);
}

static void report_scope(struct invocation *call, const struct query_tree *tree)
{
    struct strbuf folders = {0};

    if (strcmp(tree->kind, "kernel") != 0) {
        notify("%s: only its indexed code counts as a user, in the configuration it was built with",
               tree->name);
        return;
    }
    const string_vec scope = query_scope(call->query, tree);

    VEC_EACH (folder, &scope)
        strbuf_printf(&folders, "%s%s", folders.length ? ", " : "", *folder);
    notify("%s: only the indexed files count as users; they lie in %s", tree->name,
           strbuf_text(&folders));
    strbuf_free(&folders);
}

static enum exit_status run(struct invocation *call)
{
    const struct conventions *conventions =
        conventions_load(option_value(call, "conventions"), &call->arena, &call->error);
    unused_symbol_vec found = {0};
    unsigned kinds = 0;

    if (!conventions ||
        !option_choices(call, "kind", unused_kind_names, UNUSED_KIND_COUNT, &kinds) ||
        !query_unused(call->query, conventions, kinds, &found, &call->error))
        return STATUS_FAILED;
    VEC_EACH (unused, &found)
        show(call, unused);
    VEC_EACH (tree, &call->query->trees)
        if (!tree->excluded)
            report_scope(call, tree);
    return found.count ? STATUS_OK : nothing_found(call, "nothing unused");
}

static const struct command_option options[] = {
    {"kind", 0, "KIND,...", "only these: export, op, member, flag"},
    {"conventions", 0, "FILE", "sections that replace those of rules/trace.yaml"},
    {0},
};

const struct command unused_command = {
    .name = "unused",
    .summary = "list the exports, ops, members and flags that nothing uses",
    .details = "Only indexed code counts as a user. What user space, a device or the peer may see\n"
               "is left out.\n",
    .options = options,
    .reads_index = true,
    .run = run,
};
