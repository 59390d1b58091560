#include "query/writes.h"

#include <string.h>

#include "query/conventions.h"
#include "query/lore.h"
#include "query/statements.h"

enum {
    CALL_LINES = 2 /* above an argument */
};

bool changes_argument(struct query *query, const struct query_tree *tree, const char *function,
                      unsigned argument)
{
    const struct lore *lore = query_lore(query);

    /* atomic_add() has its object second, atomic_add_unless() and C11's atomic_fetch_add() first.
     * The other argument is a number, so both can count. */
    if (globs_match(&lore->readers, function))
        return false;
    if (argument < CHANGED_ARGUMENTS && globs_match(&lore->changers[argument], function))
        return true;
    const struct api_function *api =
        model_function(query_model(query), world_of_tree(query, tree), function);

    return api && api->write.kind != API_WRITE_NONE && api->write.to == (int)argument;
}

static bool is_array(struct query *query, const struct symbol *symbol)
{
    const struct definition *definition = main_definition(query, symbol);

    return definition && definition->type && ends_with(definition->type, "]");
}

bool is_written_by_call(struct query *query, const struct symbol *symbol, const struct place *place,
                        bool is_address)
{
    if (!is_address && !is_array(query, symbol))
        return false;
    const struct statements *statements = statements_read(
        query, place->file, place->line > CALL_LINES ? place->line - CALL_LINES : 1, place->line);
    const struct token *tokens = statements->tokens.items;
    size_t at = token_at(statements, (struct ir_pos){place->line, place->column});
    unsigned argument = 0;

    if (at >= statements->tokens.count || !token_is(&tokens[at], symbol->name) ||
        (!is_address && at + 1 < statements->tokens.count && token_is(&tokens[at + 1], "[")))
        return false;
    for (int depth = 0; at-- > 0 && !strchr(";{}", *tokens[at].text);) {
        const char mark = tokens[at].kind == TOKEN_PUNCTUATION ? *tokens[at].text : ' ';

        argument += mark == ',' && !depth;
        if (mark == ')' || mark == ']')
            depth++;
        else if (depth && (mark == '(' || mark == '['))
            depth--;
        else if (mark == '[' || (mark == '(' && at && tokens[at - 1].kind == TOKEN_KEYWORD))
            return false;
        else if (mark == '(' && at && tokens[at - 1].kind == TOKEN_NAME)
            return changes_argument(
                query, place->file->tree,
                arena_strndup(&query->arena, tokens[at - 1].text, tokens[at - 1].length), argument);
    }
    return false;
}

reference_vec query_uses_and_writes(struct query *query, const struct lookup *lookup,
                                    role_set roles, size_t *pasted)
{
    const role_set others = 1U << ROLE_READ | 1U << ROLE_ADDRESS;
    const bool has_objects = lookup_of_kind(query, lookup, KIND_MEMBER).count ||
                             lookup_of_kind(query, lookup, KIND_VARIABLE).count;

    if (!has_objects || !(roles >> ROLE_WRITE & 1))
        return query_uses(query, lookup, roles, pasted);
    reference_vec uses = query_uses(query, lookup, roles | others, pasted);
    size_t kept = 0;

    VEC_EACH (use, &uses) {
        if (others >> use->role & 1 &&
            (use->symbol->kind == KIND_MEMBER || use->symbol->kind == KIND_VARIABLE) &&
            is_written_by_call(query, use->symbol, &use->place, use->role == ROLE_ADDRESS))
            use->role = ROLE_WRITE;
        if (roles >> use->role & 1)
            uses.items[kept++] = *use;
    }
    uses.count = kept;
    return uses;
}
