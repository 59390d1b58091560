/* One page about a name, in the manner of Elixir. With --json or --quickfix it is the output of
 * def, refs and caller-info in turn. */
#include "cli/call_listing.h"
#include "cli/pager.h"
#include "cli/provider.h"
#include "cli/signature_listing.h"
#include "cli/terminal.h"
#include "query/lifetimes.h"
#include "query/returns.h"
#include "query/text.h"
#include "query/writes.h"

enum {
    FOLDED_USES = 12
};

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
        printf(" in %s", around->label);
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
    const size_t shown = folds(call) && uses->count > FOLDED_USES ? FOLDED_USES : uses->count;

    for (const struct reference *use = uses->items; use < uses->items + shown; use++) {
        if (begins_file(uses, use)) {
            print_styled(STYLE_PATH, "  %s", shown_path(call, use->place.file));
            putchar('\n');
        }
        print_use(call, lookup, use);
    }
    print_folded(uses->count - shown, "--all");
}

static void print_results(struct invocation *call, struct drivers *drivers,
                          const struct lookup *lookup, bool *is_first)
{
    const struct lookup named = {lookup->name, lookup_of_kind(call->query, lookup, KIND_FUNCTION)};
    const symbol_vec functions = returning_functions(call->query, &named);
    struct returns_request request = {.stays_in_tree = true};

    choose_provider(call, drivers, &request.driver);
    VEC_EACH (function, &functions) {
        const struct place place = place_of_symbol(call->query, *function);
        const result_row_vec rows = place.file && place.file->selected
                                        ? query_returns(drivers, *function, &request)
                                        : (result_row_vec){0};
        const char *brief = results_in_brief(call->query, &rows);

        if (!brief)
            continue;
        print_heading(is_first, functions.count == 1
                                    ? "Returns"
                                    : arena_printf(&call->arena, "The one in %s returns",
                                                   shown_path(call, place.file)));
        printf("  %s\n", brief);
    }
}

/* `as` names the first member that they go by, or is "". Returns how many there are. */
static size_t print_lifetime_calls(struct invocation *call, const lifetime_call_vec *calls,
                                   bool frees, const char *as, bool *is_first)
{
    size_t count = 0, shown = 0;

    VEC_EACH (one, calls)
        count += one->frees == frees;
    if (count)
        print_heading(is_first,
                      arena_printf(&call->arena, "%s at %zu place%s%s",
                                   frees ? "Freed" : "Allocated", count, plural(count), as));
    VEC_EACH (one, calls)
        if (one->frees == frees && shown < rows_to_show(call, count)) {
            fputs("  ", stdout);
            begin_line(call, &one->place);
            printf("%s() -> %s()\n", one->function->label, one->callee);
            shown++;
        }
    print_folded(count - shown, "--all");
    return count;
}

/* The core allocates and frees a driver's object by the struct that it begins with. */
static void print_lifetime(struct invocation *call, const struct drivers *drivers,
                           const struct symbol *record, bool *is_first)
{
    const lifetime_call_vec calls = query_lifetime(call->query, record);
    const size_t allocations = print_lifetime_calls(call, &calls, false, "", is_first);
    const size_t frees = print_lifetime_calls(call, &calls, true, "", is_first);
    const struct symbol *first = allocations || frees ? NULL : first_embedded(call->query, record);

    if (!first)
        return;
    const lifetime_call_vec all = query_lifetime(call->query, first);
    const struct query_file *home = place_of_symbol(call->query, record).file;
    lifetime_call_vec outer = {0};
    const char *as =
        arena_printf(&call->arena, ", perhaps, as the %s that it begins with", first->name);

    VEC_EACH (one, &all) {
        const struct driver *driver = driver_of_file(drivers, one->place.file);

        if (!driver || (home && driver == driver_of_file(drivers, home)))
            VEC_PUSH_IN(&call->arena, &outer, *one);
    }
    print_lifetime_calls(call, &outer, false, as, is_first);
    print_lifetime_calls(call, &outer, true, as, is_first);
}

static void print_page(struct invocation *call, const struct lookup *lookup,
                       const definition_vec *definitions, const reference_vec *uses, bool *is_first)
{
    struct drivers *drivers =
        drivers_load(call->query, conventions_load(NULL, &call->arena, &call->error));

    print_definitions(call, definitions, KIND_PROTOTYPE, is_first);
    for (enum symbol_kind kind = 0; kind < KIND_TOKEN; kind++)
        if (kind != KIND_PROTOTYPE)
            print_definitions(call, definitions, kind, is_first);
    print_results(call, drivers, lookup, is_first);
    VEC_EACH (symbol, &lookup->symbols)
        if (((*symbol)->kind == KIND_STRUCT || (*symbol)->kind == KIND_UNION) &&
            !(*symbol)->tree->excluded)
            print_lifetime(call, drivers, *symbol, is_first);
    print_uses(call, lookup, uses, is_first);
    drivers_free(drivers);
}

static enum exit_status run(struct invocation *call)
{
    const char *text = call->arguments.items[0];
    struct lookup lookup;
    struct fact_listing listing = {call, &lookup, ~0U, !option_given(call, "no-via")};
    bool is_first = true;
    size_t pasted = 0;

    if (!narrow_to_provider(call))
        return STATUS_FAILED;
    enum exit_status status = find_symbol(call, text, &lookup);
    if (status != STATUS_OK)
        return status;
    definition_vec definitions = query_definitions(call->query, &lookup.symbols);
    reference_vec uses = query_uses_and_writes(call->query, &lookup, ALL_ROLES, &pasted);
    call_site_vec sites = query_callers(call->query, &lookup.symbols);

    if (call->json || call->quickfix) {
        VEC_EACH (definition, &definitions)
            print_definition(call, definition);
        VEC_EACH (use, &uses)
            (call->json ? write_reference : print_use_line)(call, use);
        print_signature_parts(call, &lookup.symbols);
    } else {
        print_page(call, &lookup, &definitions, &uses, &is_first);
        print_signature_parts(call, &lookup.symbols);
        if (sites.count)
            print_heading(&is_first, "Caller information");
    }
    if (folds(call) && sites.count)
        printf("  %zu call%s, with values, locks and context: --all\n", sites.count,
               plural(sites.count));
    else
        print_caller_info(&listing, &sites);
    end_fact_listing(&listing);
    if (definitions.count || uses.count || sites.count)
        return STATUS_OK;
    return nothing_found(call, "nothing about '%s'", text);
}

static const struct command_option options[] = {
    {"no-via", 0, NULL, "leave out the chains behind locks and contexts"},
    {"provider", 'p', "NAME", "leave out the code of all other drivers"},
    {"all", 0, NULL, "on a terminal too, show every row"},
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
    .is_paged = true,
    .run = run,
};
