#include "indexer/mentions.h"

#include "base/hash.h"
#include "base/lexer.h"

int64_t name_hash(const char *name, size_t length)
{
    return (int64_t)(hash_bytes(0, name, length) >> (64 - NAME_HASH_BITS));
}

static bool is_condition(const struct token *directive)
{
    return token_opens_conditional(directive) || token_is_directive(directive, "elif");
}

const struct mentions *mentions_of(struct mention_cache *cache, uint64_t content, const char *text,
                                   size_t length)
{
    struct mentions *mentions = map_get(&cache->by_content, content);
    if (mentions)
        return mentions;
    mentions = ARENA_NEW(&cache->arena, struct mentions);
    map_put(&cache->by_content, content, mentions);

    struct map seen = {0};
    struct token directive = {0};
    struct lexer lexer = lexer_of(text, length);
    for (struct token token; (token = lexer_next_code(&lexer)).kind;) {
        if (token.kind == TOKEN_DIRECTIVE)
            directive = token;
        if (token.kind != TOKEN_NAME && token.kind != TOKEN_KEYWORD)
            continue;
        int64_t name = name_hash(token.text, token.length);
        if (map_add(&seen, name))
            VEC_PUSH_IN(&cache->arena, &mentions->names, name);
        if (token.in_directive && token_is_directive(&directive, "undef"))
            VEC_PUSH_IN(&cache->arena, &mentions->undefined, name);
        if (token.in_directive && is_condition(&directive))
            VEC_PUSH_IN(&cache->arena, &mentions->tested,
                        (struct tested_name){name, token.line, token.text - text});
    }
    VEC_SORT(&mentions->names, compare_ids);
    VEC_SORT(&mentions->undefined, compare_ids);
    map_free(&seen);
    return mentions;
}

/* Blanks count, as `#` and the difference between `F(x)` and `F (x)` need. */
static uint64_t hash_definition(struct lexer lexer)
{
    uint64_t hash = 1;
    const char *end = lexer.next;
    for (struct token token; (token = lexer_next_code(&lexer)).kind &&
                             token.kind != TOKEN_DIRECTIVE && token.in_directive;) {
        hash = hash_bytes(hash_number(hash, token.text == end), token.text, token.length);
        end = lexer.next;
    }
    return hash;
}

bool defines_alike(const char *text, size_t length, const char *name, uint64_t *definition)
{
    struct lexer lexer = lexer_of(text, length);
    for (struct token before = {0}, token; (token = lexer_next_code(&lexer)).kind; before = token) {
        if (before.kind != TOKEN_DIRECTIVE || !token_is(&token, name))
            continue;
        if (token_is_directive(&before, "undef"))
            return false;
        if (!token_is_directive(&before, "define"))
            continue;
        uint64_t hash = hash_definition(lexer);
        if (*definition && *definition != hash)
            return false;
        *definition = hash;
    }
    return true;
}
