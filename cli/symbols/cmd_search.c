#include <string.h>

#include "cli/listing.h"
#include "cli/terminal.h"
#include "query/messages.h"
#include "query/search.h"
#include "query/text.h"

static enum exit_status search_message(struct invocation *call, const char *message)
{
    message_source_vec sources = query_message(message_index_load(call->query), message, false);

    VEC_EACH (source, &sources) {
        const char *text = query_line(call->query, &source->place);
        if (call->json) {
            struct json_writer json = begin_result(call, &source->place);
            jw_string(&json, "function", name_of(source->function));
            jw_string(&json, "format", source->format);
            jw_string(&json, "text", text);
            jw_bool(&json, "partial", source->is_partial);
            jw_end(&json);
            continue;
        }
        begin_line(call, &source->place);
        if (source->function) {
            print_styled(STYLE_NAME, "%s", source->function->label);
            fputs("(): ", stdout);
        }
        puts(skip_blanks(text));
    }
    return sources.count ? STATUS_OK : nothing_found(call, "no string prints this message");
}

static enum exit_status find_by_pattern(struct invocation *call, const char *text,
                                        symbol_vec *symbols)
{
    struct name_pattern pattern = {text, strpbrk(text, "*?[") ? PATTERN_GLOB : PATTERN_PREFIX,
                                   option_given(call, "ignore-case")};

    if (option_given(call, "regex"))
        pattern.syntax = PATTERN_REGEX;
    return search_symbols(call->query, &pattern, symbols, &call->error) ? STATUS_OK : STATUS_FAILED;
}

static enum exit_status run(struct invocation *call)
{
    const char *text = call->arguments.items[0], *path;
    bool is_regex = option_given(call, "regex");
    struct lookup lookup = {0};
    uint32_t line, column;
    unsigned kinds;
    size_t shown = 0;

    if (!*skip_blanks(text))
        return fail(call, "there is nothing to search for; '*' lists every symbol");
    if (is_regex && option_given(call, "message"))
        return fail(call, "--regex and --message exclude each other");
    if (!option_choices(call, "kind", symbol_kind_names, KIND_TOKEN, &kinds))
        return STATUS_FAILED;
    bool has_blank = strchr(text, ' ');
    bool is_position = !is_regex && parse_position(&call->arena, text, &path, &line, &column) &&
                       (!has_blank || lookup_file(call->query, path, &call->error));
    bool is_symbol = is_position || (!is_regex && names_tag(text));
    if (option_given(call, "message") || (has_blank && !is_regex && !is_symbol))
        return search_message(call, text);

    enum exit_status status =
        is_symbol ? find_symbol(call, text, &lookup) : find_by_pattern(call, text, &lookup.symbols);
    if (status != STATUS_OK)
        return status;
    definition_vec definitions = query_definitions(call->query, &lookup.symbols);
    VEC_EACH (definition, &definitions)
        if (kinds >> definition->kind & 1) {
            print_definition(call, definition);
            shown++;
        }
    if (shown)
        return STATUS_OK;
    bool is_misspelt = !lookup.symbols.count && !is_regex && !strpbrk(text, "*?[");
    return nothing_found(call, "no definition matches '%s'%s", text,
                         is_misspelt ? spelling_hint(call, text) : "");
}

static const struct command_option options[] = {
    {"regex", 'E', NULL, "PATTERN is an extended regular expression"},
    {"message", 'm', NULL, "PATTERN is a line of a log, even if it has no blank"},
    {"ignore-case", 'i', NULL, "match names in either case"},
    {"kind", 0, "KIND,...", "only definitions of these kinds; repeatable"},
    {0},
};

const struct command search_command = {
    .name = "search",
    .synopsis = "PATTERN",
    .summary = "find symbols by a pattern or a position, and the source of a log message",
    .details = "PATTERN is taken by its form:\n"
               "  ib_post_                     names that begin so\n"
               "  '*_post_recv'                names that match a glob\n"
               "  core/cma.c:2176:20           the symbol at that place\n"
               "  'mlx5_0: create QP failed'   the string that printed this line of a log\n",
    .options = options,
    .min_arguments = 1,
    .max_arguments = 1,
    .reads_index = true,
    .ignores_analysis = true,
    .run = run,
};
