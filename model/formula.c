/* A precedence-climbing parser. */
#include "model/formula.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "base/strbuf.h"

/* It bounds the depth of the tree, and so every recursion over it. */
enum {
    FORMULA_LENGTH_LIMIT = 2000
};

struct parser {
    struct formula_pool *pool;
    const struct yaml_node *node;
    const char *at;
    const char *problem;
};

/* Longer spellings come before their prefixes. */
static const struct binary_operator {
    const char *text;
    int level;
    enum formula_kind kind;
    enum ir_expr_kind op;
} OPERATORS[] = {
    {"||", 1, FORMULA_OR},
    {"&&", 2, FORMULA_AND},
    {"|", 3, FORMULA_BINARY, IR_OR},
    {"&", 4, FORMULA_BINARY, IR_AND},
    {"==", 5, FORMULA_BINARY, IR_EQ},
    {"!=", 5, FORMULA_BINARY, IR_NE},
    {"<<", 7, FORMULA_BINARY, IR_SHL},
    {">>", 7, FORMULA_BINARY, IR_SHR},
    {"<=", 6, FORMULA_BINARY, IR_LE},
    {">=", 6, FORMULA_BINARY, IR_GE},
    {"<", 6, FORMULA_BINARY, IR_LT},
    {">", 6, FORMULA_BINARY, IR_GT},
    {"+", 8, FORMULA_BINARY, IR_ADD},
    {"-", 8, FORMULA_BINARY, IR_SUB},
    {"*", 9, FORMULA_BINARY, IR_MUL},
    {"/", 9, FORMULA_BINARY, IR_DIV},
    {"%", 9, FORMULA_BINARY, IR_MOD},
    {NULL},
};

static const struct builtin {
    const char *name;
    enum formula_kind kind;
    int formulas;
    bool ends_with_word;
} FUNCTIONS[] = {
    {"known", FORMULA_KNOWN, 1, false},
    {"most", FORMULA_MOST, 1, false},
    {"same", FORMULA_SAME, 2, false},
    {"sum", FORMULA_SUM, 2, true},
    {"made", FORMULA_MADE, 1, true},
    {"tested", FORMULA_TESTED, 1, false},
    {"called", FORMULA_CALLED, 0, true},
    {"size", FORMULA_SIZE, 1, false},
    {"first_size", FORMULA_FIRST_SIZE, 1, false},
    {"room", FORMULA_ROOM, 1, false},
    {"read_from", FORMULA_READ_FROM, 1, true},
    {"given", FORMULA_GIVEN, 1, true},
    {"chose", FORMULA_CHOSE, 1, false},
    {"skips", FORMULA_SKIPS, 1, false},
    {"looked_at", FORMULA_LOOKED_AT, 0, true},
    {"sets", FORMULA_SETS, 0, true},
    {NULL},
};

static struct formula *parse_binary(struct parser *parser, int least_level);

static struct formula *add(struct parser *parser, struct formula formula)
{
    struct formula *copy = arena_copy(parser->pool->arena, &formula, sizeof formula);

    copy->node = parser->node;
    VEC_PUSH_IN(parser->pool->arena, &parser->pool->nodes, copy);
    return copy;
}

static void complain(struct parser *parser, const char *problem)
{
    if (!parser->problem)
        parser->problem = problem;
    parser->at = "";
}

static bool comes_next(struct parser *parser, const char *text)
{
    while (isspace((unsigned char)*parser->at))
        parser->at++;
    return starts_with(parser->at, text);
}

static bool take(struct parser *parser, const char *text)
{
    if (!comes_next(parser, text))
        return false;
    parser->at += strlen(text);
    return true;
}

static void expect(struct parser *parser, const char *text)
{
    if (!take(parser, text))
        complain(parser, arena_printf(parser->pool->arena, "'%s' is missing", text));
}

static const char *take_word(struct parser *parser)
{
    const char *start = comes_next(parser, "") ? parser->at : "";

    while (isalnum((unsigned char)*parser->at) || *parser->at == '_')
        parser->at++;
    if (parser->at == start) {
        complain(parser, "a name or a number is missing");
        return "";
    }
    return arena_strndup(parser->pool->arena, start, (size_t)(parser->at - start));
}

static struct formula *parse_function(struct parser *parser, const char *name)
{
    const struct builtin *function = FUNCTIONS;
    struct formula call = {0};

    while (function->name && strcmp(function->name, name) != 0)
        function++;
    if (!function->name)
        complain(
            parser,
            "the functions are known, most, same, sum, size, first_size, made, tested and called");
    call.kind = function->kind;
    for (int i = 0; i < function->formulas; i++) {
        call.parts[i] = parse_binary(parser, 0);
        if (i + 1 < function->formulas || function->ends_with_word)
            expect(parser, ",");
    }
    if (function->ends_with_word)
        call.name = take_word(parser);
    /* The names of operations have dashes. */
    while (function->ends_with_word && take(parser, "-"))
        call.name = arena_printf(parser->pool->arena, "%s-%s", call.name, take_word(parser));
    expect(parser, ")");
    return add(parser, call);
}

static int64_t parse_number(struct parser *parser, const char *word)
{
    char *end;
    uint64_t number;

    errno = 0;
    number = strtoull(word, &end, 0);
    if (*end || errno)
        complain(parser, arena_printf(parser->pool->arena, "'%s' is no number", word));
    return (int64_t)number;
}

static struct formula *parse_primary(struct parser *parser)
{
    const char *word;

    if (take(parser, "(")) {
        struct formula *inner = parse_binary(parser, 0);

        expect(parser, ")");
        return inner;
    }
    word = take_word(parser);
    if (isdigit((unsigned char)word[0]))
        return add(parser, (struct formula){FORMULA_NUMBER, .number = parse_number(parser, word)});
    if (take(parser, "("))
        return parse_function(parser, word);
    if (starts_with(word, "arg") && isdigit((unsigned char)word[3]))
        return add(parser,
                   (struct formula){FORMULA_ARGUMENT, .number = parse_number(parser, word + 3)});
    if (strcmp(word, "result") == 0)
        return add(parser, (struct formula){FORMULA_RESULT});
    return add(parser,
               (struct formula){isupper((unsigned char)word[strspn(word, "_")]) ? FORMULA_CONSTANT
                                                                                : FORMULA_NAME,
                                .name = word});
}

static struct formula *parse_unary(struct parser *parser)
{
    struct formula *left;

    if (take(parser, "!"))
        return add(parser, (struct formula){FORMULA_NOT, .parts = {parse_unary(parser)}});
    if (take(parser, "*"))
        return add(parser,
                   (struct formula){FORMULA_MEMBER, .name = "", .parts = {parse_unary(parser)}});
    if (comes_next(parser, "-") || comes_next(parser, "~")) {
        /* -x is 0 - x, and ~x is -1 - x. */
        left = add(parser, (struct formula){FORMULA_NUMBER, .number = -(*parser->at++ == '~')});
        return add(parser,
                   (struct formula){FORMULA_BINARY, IR_SUB, .parts = {left, parse_unary(parser)}});
    }
    left = parse_primary(parser);
    while (take(parser, "->") || take(parser, "."))
        left = add(parser,
                   (struct formula){FORMULA_MEMBER, .name = take_word(parser), .parts = {left}});
    return left;
}

static struct formula *parse_binary(struct parser *parser, int least_level)
{
    struct formula *left = parse_unary(parser);

    for (;;) {
        const struct binary_operator *next = OPERATORS;

        while (next->text && !comes_next(parser, next->text))
            next++;
        if (!next->text || next->level < least_level)
            return left;
        expect(parser, next->text);
        left =
            add(parser, (struct formula){next->kind, next->op,
                                         .parts = {left, parse_binary(parser, next->level + 1)}});
    }
}

bool formula_parse(struct formula_pool *pool, const struct yaml_node *node, const char *text,
                   const struct formula **out, struct error *err)
{
    struct parser parser = {pool, node, text, NULL};

    if (strlen(text) > FORMULA_LENGTH_LIMIT)
        return yaml_error(node, err, "a formula may have %d characters at most",
                          FORMULA_LENGTH_LIMIT);
    *out = parse_binary(&parser, 0);
    if (comes_next(&parser, "") && *parser.at)
        complain(&parser,
                 arena_printf(pool->arena, "an operator is missing before '%s'", parser.at));
    return !parser.problem || yaml_error(node, err, "in '%s': %s", text, parser.problem);
}

bool formula_read(struct formula_pool *pool, const struct yaml_node *node,
                  const struct formula **out, struct error *err)
{
    const char *text = NULL;

    return yaml_string(node, &text, err) && (!text || formula_parse(pool, node, text, out, err));
}

bool formula_read_list(struct formula_pool *pool, const struct yaml_node *node, formula_vec *out,
                       struct error *err)
{
    string_vec texts = {0};

    if (!yaml_strings(node, pool->arena, &texts, err))
        return false;
    VEC_EACH (text, &texts) {
        const struct formula *formula = NULL;

        if (!formula_parse(pool, node, *text, &formula, err))
            return false;
        VEC_PUSH_IN(pool->arena, out, formula);
    }
    return true;
}

bool wording_read(struct formula_pool *pool, const struct yaml_node *node, wording *out,
                  struct error *err)
{
    const char *text = "";

    if (!yaml_string(node, &text, err))
        return false;
    while (*text) {
        size_t length = strcspn(text, "{");
        struct wording_part part = {arena_strndup(pool->arena, text, length), NULL, false};

        text += length;
        if (*text) {
            length = strcspn(++text, "}");
            if (!text[length])
                return yaml_error(node, err, "a '{' in this message is never closed");
            part.is_call = starts_with(text, "call}");
            if (!part.is_call &&
                !formula_parse(pool, node, arena_strndup(pool->arena, text, length), &part.formula,
                               err))
                return false;
            text += length + 1;
        }
        VEC_PUSH_IN(pool->arena, out, part);
    }
    return true;
}

const char *formula_unknown_constant(const struct formula *formula)
{
    const char *name;

    if (!formula)
        return NULL;
    if (formula->kind == FORMULA_CONSTANT && !formula->is_known)
        return formula->name;
    name = formula_unknown_constant(formula->parts[0]);
    return name ? name : formula_unknown_constant(formula->parts[1]);
}
