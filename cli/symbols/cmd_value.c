#include <errno.h>

#include "cli/listing.h"
#include "cli/terminal.h"
#include "query/values.h"

/* A leading 0 does not mean octal: logs pad decimal numbers with it. */
static bool parse_number(const char *text, int64_t *number)
{
    const char *digits = text + (*text == '-');
    bool is_hex = starts_with(digits, "0x") || starts_with(digits, "0X");
    char *end;

    if (*digits < '0' || *digits > '9')
        return false;
    errno = 0;
    uint64_t size = strtoull(digits, &end, is_hex ? 16 : 10);
    *number = (int64_t)(*text == '-' ? -size : size);
    return !errno && !*end && (*text != '-' || *number <= 0);
}

static void print_enumerator(struct invocation *call, const struct definition *enumerator,
                             bool is_flag)
{
    const char *message = enumerator_message(call->query, enumerator->symbol);

    if (call->json) {
        struct json_writer json = begin_result(call, &enumerator->place);
        jw_string(&json, "symbol", enumerator->symbol->name);
        if (enumerator->has_value)
            jw_int(&json, "value", enumerator->value);
        else
            jw_null(&json, "value");
        jw_string(&json, "enum", enumerator->symbol->owner);
        jw_bool(&json, "flag", is_flag);
        jw_string(&json, "message", message);
        jw_end(&json);
        return;
    }
    begin_line(call, &enumerator->place);
    print_styled(STYLE_NAME, "%s", enumerator->symbol->name);
    if (!enumerator->has_value)
        fputs(" = ?", stdout);
    else if (is_flag)
        printf(" = %#llx", (unsigned long long)bits_of(enumerator->value));
    else
        printf(" = %lld", (long long)enumerator->value);
    printf("%s%s\n", message ? " " : "", message ? message : "");
}

/* Prints what the number stands for, or without one every enumerator; returns how many. */
static size_t print_enum(struct invocation *call, const struct symbol *enumeration,
                         const int64_t *number)
{
    struct decoded_value decoded = {.enumerators = enumerators_of(call->query, enumeration)};
    size_t unknown = 0;

    VEC_EACH (enumerator, &decoded.enumerators)
        unknown += !enumerator->has_value;
    if (number)
        decoded = decode_value(call->query, &decoded.enumerators, *number);
    VEC_EACH (enumerator, &decoded.enumerators)
        print_enumerator(call, enumerator, decoded.is_mask);
    if (decoded.unnamed_bits)
        notify("no flag stands for the bits %#llx", (unsigned long long)decoded.unnamed_bits);
    if (unknown && !decoded.enumerators.count)
        notify("the compiler did not see the value of %zu enumerator%s", unknown, plural(unknown));
    return decoded.enumerators.count;
}

static enum exit_status run(struct invocation *call)
{
    const char *text = call->arguments.items[0];
    const char *digits = call->arguments.count > 1 ? call->arguments.items[1] : NULL;
    symbol_vec seen = {0};
    struct lookup lookup;
    int64_t number = 0;
    size_t shown = 0;

    if (digits && !parse_number(digits, &number))
        return fail(call, "'%s' is not a decimal or 0x number of at most 64 bits", digits);
    enum exit_status status = find_symbol(call, text, &lookup);
    if (status != STATUS_OK)
        return status;
    VEC_EACH (symbol, &lookup.symbols) {
        symbol_vec enums = enums_behind(call->query, *symbol);
        VEC_EACH (enumeration, &enums)
            if (!symbols_include(&seen, *enumeration))
                VEC_PUSH_IN(&call->arena, &seen, *enumeration);
    }
    if (!seen.count)
        return nothing_found(call, "'%s' is not an enum, and has no enum type", text);
    sort_by_definition(call->query, &seen);
    VEC_EACH (enumeration, &seen)
        shown += print_enum(call, *enumeration, digits ? &number : NULL);
    if (shown)
        return STATUS_OK;
    return nothing_found(call, "no enumerator of '%s'%s%s", text, digits ? " is " : "",
                         digits ? digits : "");
}

const struct command value_command = {
    .name = "value",
    .synopsis = "ENUM [NUMBER]",
    .summary = "name the enumerator, or the flags, that a number stands for",
    .details =
        "ENUM is a tag, a typedef, a STRUCT.MEMBER of that type, or any of its enumerators.\n"
        "Without a number, every enumerator is listed.\n",
    .min_arguments = 1,
    .max_arguments = 2,
    .reads_index = true,
    .run = run,
};
