/* A declaration reader that knows no types. A declaration is words up to `;`, `,` or a body; it
 * declares its last plain name, if some word came before. All branches of an #if are read, unless
 * the first leaves a bracket open, as two heads for one function body do. */
#include "indexer/publish/guess.h"

#include "db/keys.h"

enum {
    NESTING_LIMIT = 64
};

struct guesser {
    const struct token *at;
    int64_t file_key;
    unsigned depth;
    guess_vec guesses;
    struct arena *arena;
};

struct declaration {
    const struct part_symbol *record; /* around it, or NULL */
    const struct token *first, *name;
    unsigned words;
    bool is_typedef, is_static, is_extern, has_value;
    bool is_function;
    bool is_complete; /* what follows the declarator is attributes */
};

static bool at(const struct guesser *guesser, const char *text)
{
    return token_is(guesser->at, text);
}

static int bracket(const struct token *token)
{
    if (token->kind != TOKEN_PUNCTUATION)
        return 0;
    char c = *token->text;
    return (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
}

/* Passes one token, or a whole group in brackets. */
static const struct token *after(const struct token *token)
{
    for (int depth = 0; token->kind != TOKEN_END;)
        if ((depth += bracket(token++)) <= 0)
            break;
    return token;
}

static void skip_value(struct guesser *guesser)
{
    while (guesser->at->kind && !at(guesser, ",") && !at(guesser, ";") && !at(guesser, "}"))
        guesser->at = after(guesser->at);
}

static char *text_of(struct guesser *guesser, const struct token *token)
{
    return arena_strndup(guesser->arena, token->text, token->length);
}

static bool is_reserved(const struct token *token)
{
    return token->length > 2 && token->text[0] == '_' && token->text[1] == '_';
}

static struct guess *add(struct guesser *guesser, const struct token *name, enum symbol_kind kind,
                         int64_t scope, const struct part_symbol *owner)
{
    struct guess guess = {.symbol = {.kind = kind, .name = text_of(guesser, name)}};
    guess.symbol.id = symbol_key(scope, kind, guess.symbol.name);
    if (owner) {
        guess.owner = *owner;
        guess.symbol.owner_id = owner->id;
        guess.symbol.owner_name = owner->name;
    }
    guess.def = (struct part_def){.pos = {name->line, name->column},
                                  .symbol = guess.symbol.id,
                                  .kind = kind,
                                  .first_line = name->line,
                                  .last_line = name->line,
                                  .is_guessed = true};
    VEC_PUSH_IN(guesser->arena, &guesser->guesses, guess);
    return &VEC_LAST(&guesser->guesses);
}

/* `last` is the declaration's last token. */
static void declare(struct guesser *guesser, const struct declaration *found,
                    const struct token *last)
{
    if (!found->name || found->words < 2)
        return;
    bool has_body = found->is_function && token_is(last, "}");
    struct guess *guess;
    if (found->is_typedef) {
        guess = add(guesser, found->name, KIND_TYPEDEF, guesser->file_key, NULL);
    } else if (found->record) {
        guess = add(guesser, found->name, KIND_MEMBER, found->record->id, found->record);
    } else {
        guess = add(guesser, found->name, found->is_function ? KIND_FUNCTION : KIND_VARIABLE,
                    found->is_static ? guesser->file_key : GLOBAL_SCOPE, NULL);
        guess->symbol.is_static = found->is_static;
        if (!found->has_value && (found->is_function ? !has_body : found->is_extern))
            guess->def.kind = KIND_PROTOTYPE;
    }
    guess->def.first_line = found->first->line;
    guess->def.last_line = last->line > found->name->line ? last->line : found->name->line;
    if (has_body)
        guess->span = (struct part_span){{found->first->line, found->first->column},
                                         {last->line, last->column + 1},
                                         guess->symbol.id};
}

static void read_declaration(struct guesser *guesser, const struct part_symbol *record);

static void read_enumerators(struct guesser *guesser, const struct part_symbol *owner)
{
    while (guesser->at->kind && !at(guesser, "}") && !at(guesser, ";")) {
        if (guesser->at->kind == TOKEN_NAME && !token_is(guesser->at + 1, "("))
            add(guesser, guesser->at, KIND_ENUMERATOR, guesser->file_key, owner);
        skip_value(guesser);
        guesser->at += at(guesser, ",");
    }
}

/* A record without a tag goes by its declarator; without that too, it is the record around it. */
static struct part_symbol name_untagged(struct guesser *guesser, enum symbol_kind kind,
                                        const struct part_symbol *record)
{
    const struct token *next = after(guesser->at);
    while (is_reserved(next) && next[1].kind == TOKEN_NAME)
        next++;
    bool is_named = next->kind == TOKEN_NAME && (!record || !is_reserved(next));
    if (record && !is_named && kind != KIND_ENUM)
        return *record;
    const char *name = is_named ? text_of(guesser, next) : "(unnamed)";
    if (record && is_named)
        name = arena_printf(guesser->arena, "%s.%s", record->name, name);
    return (struct part_symbol){
        .id = symbol_key(guesser->file_key, kind, name), .kind = kind, .name = name};
}

static void read_tag(struct guesser *guesser, enum symbol_kind kind,
                     const struct part_symbol *record)
{
    const struct token *name = NULL, *end = ++guesser->at;
    for (; end->kind == TOKEN_NAME || token_is(end, "__attribute__"); end++) {
        if (token_is(end + 1, "(") && is_reserved(end))
            end = after(end + 1) - 1;
        else if (!name || !is_reserved(end))
            name = end;
    }
    if (!token_is(end, "{")) {
        guesser->at += guesser->at->kind == TOKEN_NAME;
        return;
    }

    guesser->at = end;
    struct part_symbol symbol;
    if (name) {
        struct guess *guess = add(guesser, name, kind, guesser->file_key, NULL);
        guess->def.last_line = after(end)[-1].line;
        symbol = guess->symbol;
    } else {
        symbol = name_untagged(guesser, kind, record);
    }
    if (guesser->depth == NESTING_LIMIT) {
        guesser->at = after(end);
        return;
    }
    guesser->depth++;
    guesser->at++;
    if (kind == KIND_ENUM)
        read_enumerators(guesser, &symbol);
    while (kind != KIND_ENUM && guesser->at->kind && !at(guesser, "}"))
        read_declaration(guesser, &symbol);
    guesser->at += at(guesser, "}");
    guesser->depth--;
}

static void read_keyword(struct guesser *guesser, struct declaration *found)
{
    /* The words before were macros that stand alone, or another #if branch's head for a body. */
    if (found->is_complete && !is_reserved(guesser->at) && !at(guesser, "asm")) {
        found->has_value = true;
        if (found->is_function && guesser->at->line > guesser->at[-1].line + 1)
            declare(guesser, found, guesser->at - 1);
        *found = (struct declaration){.record = found->record, .first = guesser->at};
    }

    for (enum symbol_kind kind = KIND_STRUCT; kind <= KIND_ENUM; kind++) {
        if (at(guesser, symbol_kind_names[kind])) {
            read_tag(guesser, kind, found->record);
            found->words = 1;
            found->name = NULL;
            return;
        }
    }
    bool is_attribute =
        at(guesser, "__attribute__") || at(guesser, "asm") || at(guesser, "__asm__");
    if (at(guesser, "typedef")) {
        found->is_typedef = true;
    } else if (at(guesser, "static")) {
        found->is_static = true;
    } else if (at(guesser, "extern")) {
        found->is_extern = true;
    } else if (!is_attribute) {
        found->words += !at(guesser, "const") && !at(guesser, "inline");
        found->name = NULL;
    }
    const struct token *keyword = guesser->at++;
    if (at(guesser, "(") && (is_reserved(keyword) || is_attribute || token_is(keyword, "typeof") ||
                             *keyword->text == '_'))
        guesser->at = after(guesser->at);
}

static void read_name(struct guesser *guesser, struct declaration *found)
{
    const struct token *name = guesser->at++;
    bool is_called = at(guesser, "(") && !token_is(guesser->at + 1, "*");
    if (is_called) {
        bool is_macro = found->is_complete || !found->words || found->record ||
                        guesser->at[1].kind == TOKEN_NUMBER || guesser->at[1].kind == TOKEN_STRING;
        guesser->at = after(guesser->at);
        if (is_macro)
            return;
        found->is_function = found->is_complete = true;
    } else if (found->is_complete || (found->name && found->words > 1 && is_reserved(name) &&
                                      !is_reserved(found->name))) {
        return;
    }
    found->name = name;
    found->words++;
}

/* `(*name)` and `(*name[4])`; other groups are parameters or sizes. */
static void read_group(struct guesser *guesser, struct declaration *found)
{
    if (at(guesser, "(") && !found->is_complete) {
        const struct token *name = NULL, *token = guesser->at + 1;
        for (; token->kind && !bracket(token); token++)
            name = token->kind == TOKEN_NAME ? token : name;
        found->name = name;
        found->words++;
        found->is_function = token_is(token, "(") || !token_is(guesser->at + 1, "*");
    }
    found->is_complete = true;
    guesser->at = after(guesser->at);
}

/* Always moves on, unless it stands at the end of the file or of `record`. */
static void read_declaration(struct guesser *guesser, const struct part_symbol *record)
{
    struct declaration found = {.record = record, .first = guesser->at};
    while (guesser->at->kind) {
        const struct token *token = guesser->at;
        if (token->kind == TOKEN_KEYWORD) {
            read_keyword(guesser, &found);
        } else if (token->kind == TOKEN_NAME) {
            read_name(guesser, &found);
        } else if (at(guesser, "(") || at(guesser, "[")) {
            read_group(guesser, &found);
        } else if (at(guesser, "=") || at(guesser, ":")) {
            found.has_value = true;
            skip_value(guesser);
        } else if (at(guesser, ",")) {
            declare(guesser, &found, guesser->at++);
            found.name = NULL;
            found.is_function = found.is_complete = found.has_value = false;
        } else if (at(guesser, "{")) {
            bool is_linkage = token[-1].kind == TOKEN_STRING; /* extern "C" { */
            guesser->at = is_linkage ? token + 1 : after(token);
            if (found.is_function)
                declare(guesser, &found, guesser->at - 1);
            return;
        } else if (at(guesser, "}")) {
            guesser->at += !record;
            return;
        } else if (token_is(guesser->at++, ";")) {
            declare(guesser, &found, token);
            return;
        }
    }
}

static void read_macro(struct guesser *guesser, const struct token *directive)
{
    const struct token *name = directive + 1, *last = name;
    if (!token_is_directive(directive, "define") || !name->in_directive || name->kind != TOKEN_NAME)
        return;
    while (last[1].in_directive)
        last++;
    add(guesser, name, KIND_MACRO, guesser->file_key, NULL)->def.last_line = last->line;
}

struct conditional {
    int depth; /* of brackets, at its #if */
    bool is_dropped;
};

/* Reads the macros, and returns the code between the directives. */
static token_vec read_directives(struct guesser *guesser, const token_vec *tokens)
{
    token_vec code = {0};
    VEC(struct conditional) open = {0};
    int depth = 0;
    size_t dropping = 0;
    VEC_EACH (token, tokens) {
        if (token->kind != TOKEN_DIRECTIVE) {
            if (!token->in_directive && (!dropping || token->kind == TOKEN_END)) {
                VEC_PUSH(&code, *token);
                depth += bracket(token);
            }
        } else if (token_opens_conditional(token)) {
            VEC_PUSH(&open, (struct conditional){depth, false});
        } else if (token_is_directive(token, "endif") && open.count) {
            dropping -= open.items[--open.count].is_dropped;
        } else if (token_is_directive(token, "else") || token_is_directive(token, "elif")) {
            if (open.count && !VEC_LAST(&open).is_dropped && VEC_LAST(&open).depth != depth) {
                VEC_LAST(&open).is_dropped = true;
                dropping++;
            }
        } else {
            read_macro(guesser, token);
        }
    }
    VEC_FREE(&open);
    return code;
}

guess_vec guess_definitions(const token_vec *tokens, int64_t file_key, struct arena *arena)
{
    struct guesser guesser = {.file_key = file_key, .arena = arena};
    token_vec code = read_directives(&guesser, tokens);
    if (code.count)
        for (guesser.at = code.items + 1; guesser.at->kind;)
            read_declaration(&guesser, NULL);
    VEC_FREE(&code);
    return guesser.guesses;
}
