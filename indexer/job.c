#include "indexer/job.h"

#include <stdio.h>

#include "indexer/pch/check.h"

struct attempt {
    struct parser *parser;
    const struct unit_command *command;
    const struct pch_manifest *pch;
    struct probes probes;
    struct map borrowed;
    struct delivery *delivery;
    struct arena *arena;
};

static const char *extract(struct attempt *attempt, struct parsed *parsed)
{
    struct parser *parser = attempt->parser;
    const string_vec *flags = &attempt->command->flags;
    struct outcome *outcome = &attempt->delivery->outcome;
    if (attempt->pch) {
        const struct parse_error *error = outcome->errors.items;
        if (outcome->error_count)
            return arena_printf(attempt->arena, "%s:%u: %s", error->location, error->line,
                                error->message);
        const char *objection =
            check_macros(&attempt->pch, parser->extractor.project, &parsed->reading, flags, outcome,
                         &attempt->borrowed, attempt->arena);
        if (objection)
            return objection;
        parsed->unit.borrowed = &attempt->borrowed;
    }

    struct extract_request request = {&parsed->reading, flags, attempt->pch, outcome->error_count};
    const char *name =
        extract_parts(&parser->extractor, &request, attempt->delivery, attempt->arena);
    if (name)
        return arena_printf(attempt->arena, "%s is declared in a header that is not included",
                            name);
    probe_inclusions(&attempt->probes, &parser->probed, &parsed->reading, flags);
    probes_deliver(&attempt->probes, attempt->delivery, attempt->arena);
    return NULL;
}

/* Returns what stands against the precompiled header, or NULL. */
static const char *try_parse(struct attempt *attempt)
{
    const struct unit_command *command = attempt->command;
    const char *objection = check_folders(attempt->pch, &command->flags, &attempt->probes,
                                          &attempt->parser->probed, attempt->arena);
    if (objection)
        return objection;

    struct parse_request request = {command->link ? command->link : command->path, &command->flags,
                                    attempt->pch ? attempt->pch->path : NULL};
    struct parsed parsed;
    if (!parse(attempt->parser, &request, &parsed, &attempt->delivery->outcome, attempt->arena))
        return "the compiler refused it";
    objection = extract(attempt, &parsed);
    parsed_free(&parsed);
    return objection;
}

void index_unit(struct parser *parser, const struct unit_command *command,
                const struct pch_manifest *pch, struct delivery *delivery, struct arena *arena)
{
    for (;; pch = pch->parent) {
        *delivery = (struct delivery){0};
        struct attempt attempt = {
            .parser = parser, .command = command, .pch = pch, .delivery = delivery, .arena = arena};
        const char *objection = try_parse(&attempt);
        strmap_free(&attempt.probes.paths);
        map_free(&attempt.borrowed);
        if (!objection || !pch)
            return;
        pch = attempt.pch;
        if (getenv("RDMAXREF_DEBUG"))
            fprintf(stderr, "%s: not with %s precompiled header: %s\n", command->path,
                    pch->parent ? "this" : "any", objection);
    }
}
