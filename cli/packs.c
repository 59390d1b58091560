#include "cli/packs.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "cli/terminal.h"

enum {
    MOST_SHARDS = 100000
};

/* 0 unless `text` starts with a number of shards. */
static unsigned take_number(const char **text)
{
    char *end = (char *)*text;
    unsigned long number = isdigit((unsigned char)**text) ? strtoul(*text, &end, 10) : 0;
    *text = end;
    return number <= MOST_SHARDS ? number : 0;
}

bool shard_from_arguments(struct invocation *call, struct shard *shard)
{
    const char *given = option_value(call, "shard"), *path = option_value(call, "pack");
    *shard = (struct shard){0};
    if (!given && !path)
        return true;
    if (!path)
        return error_set(&call->error, "--shard needs --pack FILE, which takes what it parses");
    if (option_given(call, "forget") || option_given(call, "rules"))
        return error_set(&call->error, "--pack leaves the index alone; give --forget and --rules "
                                       "to the run that merges");
    const char *rest = given ? given : "1/1";
    shard->number = take_number(&rest);
    if (*rest == '/') {
        rest++;
        shard->count = take_number(&rest);
    }
    if (*rest || !shard->number || shard->number > shard->count)
        return error_set(&call->error,
                         "--shard takes K/N, with K from 1 to N and N up to %d, not '%s'",
                         MOST_SHARDS, given);
    const char *real = path_real(&call->arena, path); /* a link stays */
    shard->pack_path = real ? real : path;
    return true;
}

static bool names_pack(const char *argument)
{
    return !is_folder(argument) &&
           (ends_with(argument, ".pack") ||
            (is_file(argument) && !is_source_name(argument) && !ends_with(argument, ".json")));
}

pack_vec packs_from_arguments(struct invocation *call)
{
    string_vec paths = option_values(call, "merge"), others = {0};
    bool merges = paths.count > 0;
    VEC_EACH (argument, &call->arguments) {
        string_vec *list = merges && names_pack(*argument) ? &paths : &others;
        VEC_PUSH_IN(&call->arena, list, *argument);
    }
    call->arguments.count = 0;
    VEC_EACH (argument, &others)
        call->arguments.items[call->arguments.count++] = *argument;

    pack_vec packs = {0};
    VEC_EACH (path, &paths)
        VEC_PUSH_IN(&call->arena, &packs, (struct pack){*path});
    return packs;
}

static void begin_message(const struct pack *pack)
{
    fputs("rdmaxref: ", stderr);
    print_guarded(stderr, pack->path);
}

void report_pack(const struct pack *pack)
{
    static const char *const REASONS[PACKED_FATE_COUNT] = {
        [PACKED_PLACED] = "hold the path at which they were parsed",
        [PACKED_OUTDATED] = "were parsed from other sources or headers",
        [PACKED_UNKNOWN] = "have other flags here, or are not to be indexed",
    };
    if (pack->problem) {
        begin_message(pack);
        fprintf(stderr, ": %s; what it should have brought was parsed here\n", pack->problem);
    }
    for (enum packed_fate fate = PACKED_FITS + 1; fate < PACKED_FATE_COUNT; fate++) {
        const char *first = NULL;
        size_t count = 0;
        VEC_EACH (unit, &pack->units)
            if (unit->fate == fate && !count++)
                first = unit->path;
        if (!first)
            continue;
        begin_message(pack);
        fprintf(stderr, ": left out %zu of %zu files, which %s (", count, pack->units.count,
                REASONS[fate]);
        print_guarded(stderr, first);
        fputs(count > 1 ? ", ...)\n" : ")\n", stderr);
    }
}
