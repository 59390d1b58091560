#include "query/values.h"

#include <string.h>

#include "base/lexer.h"
#include "query/refs.h"
#include "query/text.h"

enum {
    TYPEDEF_DEPTH = 8
};

static void add_enums(struct query *query, const struct symbol *symbol, unsigned depth,
                      symbol_vec *enums)
{
    if (symbol && symbol->kind == KIND_ENUMERATOR)
        symbol = query_symbol(query, symbol->owner_id);
    if (!symbol || depth > TYPEDEF_DEPTH || symbols_include(enums, symbol))
        return;
    if (symbol->kind == KIND_ENUM) {
        VEC_PUSH_IN(&query->arena, enums, symbol);
        return;
    }
    const struct definition *definition = main_definition(query, symbol);
    if (!definition || !definition->type || symbol->kind == KIND_FUNCTION)
        return;
    const char *space = strrchr(definition->type, ' ');
    symbol_vec types = symbols_named(query, space ? space + 1 : definition->type);
    VEC_EACH (type, &types)
        if ((*type)->tree == symbol->tree && *type != symbol &&
            ((*type)->kind == KIND_ENUM || (*type)->kind == KIND_TYPEDEF))
            add_enums(query, *type, depth + 1, enums);
}

symbol_vec enums_behind(struct query *query, const struct symbol *symbol)
{
    symbol_vec enums = {0};

    add_enums(query, symbol, 0, &enums);
    return enums;
}

definition_vec enumerators_of(struct query *query, const struct symbol *enumeration)
{
    symbol_vec enumerators = symbols_owned_by(query, enumeration);

    return query_definitions(query, &enumerators);
}

uint64_t bits_of(int64_t value)
{
    return value < 0 && value >= INT32_MIN ? (uint32_t)value : (uint64_t)value;
}

static bool is_one_bit(const struct definition *enumerator)
{
    return enumerator->has_value && __builtin_popcountll(bits_of(enumerator->value)) == 1;
}

/* 1, 2 and 4 also begin a plain count, so few flags must be written as bits to pass. */
static bool are_flags(struct query *query, const definition_vec *enumerators)
{
    size_t single = 0, others = 0, written_as_bits = 0;
    bool has_three = false;

    VEC_EACH (enumerator, enumerators) {
        const char *text = query_line(query, &enumerator->place);
        single += is_one_bit(enumerator);
        others += enumerator->value && !is_one_bit(enumerator);
        has_three |= enumerator->value == 3;
        written_as_bits += is_one_bit(enumerator) && (strstr(text, "<<") || strstr(text, "BIT"));
    }
    if (single <= others)
        return false;
    return 2 * written_as_bits > single || (single > 2 && !has_three);
}

struct decoded_value decode_value(struct query *query, const definition_vec *enumerators,
                                  int64_t number)
{
    struct decoded_value decoded = {0};

    VEC_EACH (enumerator, enumerators)
        if (enumerator->has_value && bits_of(enumerator->value) == bits_of(number))
            VEC_PUSH_IN(&query->arena, &decoded.enumerators, *enumerator);
    bool is_one_flag = __builtin_popcountll(bits_of(number)) < 2;
    if ((decoded.enumerators.count && is_one_flag) || !are_flags(query, enumerators))
        return decoded;

    uint64_t rest = bits_of(number);
    definition_vec flags = {0};
    VEC_EACH (enumerator, enumerators)
        if (is_one_bit(enumerator) && rest & bits_of(enumerator->value)) {
            VEC_PUSH_IN(&query->arena, &flags, *enumerator);
            rest &= ~bits_of(enumerator->value);
        }
    if (rest && decoded.enumerators.count)
        return decoded;
    return (struct decoded_value){flags, true, rest};
}

/* `[NAME] = "text"` or `case NAME: return "text"`. */
static const char *message_at(struct query *query, const struct reference *use)
{
    const char *text = query_text_from(query, &use->place, use->place.line + 1);
    struct lexer lexer = lexer_of(text, strlen(text));
    struct token tokens[4];

    for (size_t i = 0; i < COUNT_OF(tokens); i++)
        tokens[i] = lexer_next_code(&lexer);
    bool in_table = token_is(&tokens[1], "]") && token_is(&tokens[2], "=");
    bool in_switch = token_is(&tokens[1], ":") && token_is(&tokens[2], "return");
    if (tokens[3].kind != TOKEN_STRING || !(in_table || in_switch))
        return NULL;
    return arena_strndup(&query->arena, tokens[3].text, tokens[3].length);
}

const char *enumerator_message(struct query *query, const struct symbol *enumerator)
{
    struct lookup lookup = {.symbols = {&enumerator, 1, 1}};
    reference_vec uses = query_references(query, &lookup, 1U << ROLE_INDEX | 1U << ROLE_CASE);
    const char *longest = NULL;

    VEC_EACH (use, &uses) {
        const char *message = message_at(query, use);
        if (message && !strstr(message, enumerator->name) &&
            (!longest || strlen(message) > strlen(longest)))
            longest = message;
    }
    return longest;
}
