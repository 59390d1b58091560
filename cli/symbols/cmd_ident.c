/* One page about a name, in the manner of Elixir. With --json or --quickfix it is the output of
 * def, refs and caller-info in turn. */
#include "cli/call_listing.h"
#include "cli/signature_listing.h"
#include "cli/terminal.h"
#include "query/text.h"

static void print_heading(bool *is_first, const char *text)
{
    print_styled(STYLE_BOLD, "%s%s:", *is_first ? "" : "\n", text);
    putchar('\n');
    *is_first = false;
}

static void print_definitions(struct invocation *call, const definition_vec *definitions,
                              enum symbol_kind kind, bool *is_first)
{
    const char *name = symbol_kind_names[kind];
    const struct query_file *last = NULL;
    size_t files = 0;

    VEC_EACH (definition, definitions)
        if (definition->kind == kind && definition->place.file != last) {
            last = definition->place.file;
            files++;
        }
    if (!files)
        return;
    print_heading(is_first, arena_printf(&call->arena, "Defined in %zu file%s as %s %s", files,
                                         plural(files), *name == 'e' ? "an" : "a", name));
    VEC_EACH (definition, definitions)
        if (definition->kind == kind) {
            fputs("  ", stdout);
            print_definition(call, definition);
        }
}

static void print_use(struct invocation *call, const struct lookup *lookup,
                      const struct reference *use)
{
    const struct symbol *around = function_around(call->query, use);
    const char *name = distinct_name(call, lookup, use->symbol);

    print_styled(STYLE_NUMBER, "%8u", use->place.line);
    printf(" %s", ref_role_names[use->role]);
    if (name != use->symbol->name)
        printf(" of %s", name);
    if (around)
        printf(" in %s", around->name);
    if (use->symbol->kind == KIND_TOKEN)
        print_styled(STYLE_DIM, " (unresolved)");
    printf(": %s\n", skip_blanks(query_line(call->query, &use->place)));
}

static bool begins_file(const reference_vec *uses, const struct reference *use)
{
    return use == uses->items || use[-1].place.file != use->place.file;
}

static void print_uses(struct invocation *call, const struct lookup *lookup,
                       const reference_vec *uses, bool *is_first)
{
    size_t files = 0;

    VEC_EACH (use, uses)
        files += begins_file(uses, use);
    if (files)
        print_heading(is_first,
                      arena_printf(&call->arena, "Referenced in %zu file%s", files, plural(files)));
    VEC_EACH (use, uses) {
        if (begins_file(uses, use)) {
            print_styled(STYLE_PATH, "  %s", shown_path(call, use->place.file));
            putchar('\n');
        }
        print_use(call, lookup, use);
    }
}

static enum exit_status run(struct invocation *call)
{
    const char *text = call->arguments.items[0];
    struct lookup lookup;
    struct fact_listing listing = {call, &lookup, ~0U, !option_given(call, "no-via")};
    enum exit_status status = find_symbol(call, text, &lookup);
    bool is_first = true;

    if (status != STATUS_OK)
        return status;
    definition_vec definitions = query_definitions(call->query, &lookup.symbols);
    reference_vec uses = query_references(call->query, &lookup, ALL_ROLES);
    call_site_vec sites = query_callers(call->query, &lookup.symbols);

    if (call->json || call->quickfix) {
        VEC_EACH (definition, &definitions)
            print_definition(call, definition);
        VEC_EACH (use, &uses)
            (call->json ? write_reference : print_use_line)(call, use);
        print_signature_parts(call, &lookup.symbols);
    } else {
        print_definitions(call, &definitions, KIND_PROTOTYPE, &is_first);
        for (enum symbol_kind kind = 0; kind < KIND_TOKEN; kind++)
            if (kind != KIND_PROTOTYPE)
                print_definitions(call, &definitions, kind, &is_first);
        print_uses(call, &lookup, &uses, &is_first);
        print_signature_parts(call, &lookup.symbols);
        if (sites.count)
            print_heading(&is_first, "Caller information");
    }
    print_caller_info(&listing, &sites);
    end_fact_listing(&listing);
    if (definitions.count || uses.count || sites.count)
        return STATUS_OK;
    return nothing_found(call, "nothing about '%s'", text);
}

static const struct command_option options[] = {
    {"no-via", 0, NULL, "leave out the chains behind locks and contexts"},
    {0},
};

const struct command ident_command = {
    .name = "ident",
    .synopsis = "SYMBOL",
    .summary = "show definitions, uses and caller information on one page",
    .options = options,
    .min_arguments = 1,
    .max_arguments = 1,
    .reads_index = true,
    .run = run,
};
