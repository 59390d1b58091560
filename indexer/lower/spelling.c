/* Positions, and what the user wrote at them. A token from a macro's body has the position of the
 * macro's name, so the text at a position tells the user's code from a macro's. */
#include <ctype.h>
#include <string.h>

#include "base/lexer.h"
#include "base/strbuf.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/syntax.h"

enum {
    ARGUMENT_TEXT_LIMIT = 160,
    CONSTANT_NAME_LIMIT = 80,
};

typedef VEC(uint32_t) offset_vec;

/* A name in the source, and the arguments in parentheses behind it. */
struct written {
    struct ir_pos pos, end;
    const char *name; /* NULL if none stands there */
    string_vec args;
    bool has_args;
};

uint64_t position_key(struct ir_pos pos)
{
    return (uint64_t)pos.line << 32 | pos.column;
}

static struct ir_pos position_in_body(struct builder *b, CXFile file, struct ir_pos pos)
{
    /* An #include inside a definition brings code that has no place in the body's file. */
    return file && unit_file_of(b->lowering->unit, file) == b->file ? pos : b->body->pos;
}

struct ir_pos position_at(struct builder *b, CXSourceLocation location)
{
    CXFile file;
    struct ir_pos pos;
    clang_getFileLocation(location, &file, &pos.line, &pos.column, NULL);
    return position_in_body(b, file, pos);
}

struct ir_pos position_in_class(struct builder *b, CXCursor member, struct ir_pos otherwise)
{
    struct place place = unit_place(b->lowering->unit, clang_getCursorLocation(member));
    return place.file == b->file ? (struct ir_pos){place.line, place.column} : otherwise;
}

struct ir_pos position_of(struct builder *b, const struct ast *node)
{
    if (node->kind != CXCursor_BinaryOperator || !node->first)
        return position_at(b, clang_getCursorLocation(node->cursor));

    /* libclang would go down all of `a + a + ...` for each operator. */
    const struct map_entry *known = map_find(&b->positions, (uintptr_t)node);
    if (known)
        return (struct ir_pos){(uint32_t)(known->number >> 32), (uint32_t)known->number};
    struct ir_pos pos = position_of(b, node->first);
    map_entry(&b->positions, (uintptr_t)node)->number = (int64_t)position_key(pos);
    return pos;
}

struct ir_pos expansion_of(struct builder *b, const struct ast *node)
{
    CXFile file;
    struct ir_pos pos;
    clang_getExpansionLocation(clang_getCursorLocation(node->cursor), &file, &pos.line, &pos.column,
                               NULL);
    return position_in_body(b, file, pos);
}

struct ir_pos end_of(struct builder *b, const struct ast *node)
{
    struct ir_pos pos = position_at(b, clang_getRangeEnd(clang_getCursorExtent(node->cursor)));
    pos.column -= pos.column > 1;
    return pos;
}

static const offset_vec *line_starts(struct builder *b, const char *text, size_t length)
{
    struct lowering *lowering = b->lowering;
    offset_vec *starts = map_get(&lowering->line_starts, (uintptr_t)b->file);
    if (starts)
        return starts;
    starts = ARENA_NEW(&lowering->arena, offset_vec);
    VEC_PUSH_IN(&lowering->arena, starts, 0);
    for (const char *next = text; (next = memchr(next, '\n', length - (size_t)(next - text)));)
        VEC_PUSH_IN(&lowering->arena, starts, (uint32_t)(++next - text));
    map_put(&lowering->line_starts, (uintptr_t)b->file, starts);
    return starts;
}

struct lexer lexer_at(struct builder *b, struct ir_pos pos)
{
    if (!b->file || !pos.line)
        return lexer_of("", 0);
    size_t length;
    const char *text = unit_file_text(b->lowering->unit, b->file, &length);
    const offset_vec *starts = line_starts(b, text, length);
    if (pos.line > starts->count || starts->items[pos.line - 1] + pos.column - 1 > length)
        return lexer_of("", 0);
    struct lexer lexer = lexer_of(text, length);
    lexer.line = pos.line;
    lexer.line_start = text + starts->items[pos.line - 1];
    lexer.next = lexer.line_start + pos.column - 1;
    lexer.line_has_code = true;
    return lexer;
}

bool is_name_at(struct builder *b, struct ir_pos pos)
{
    struct lexer lexer = lexer_at(b, pos);
    return lexer.next < lexer.end && (isalpha((unsigned char)*lexer.next) || *lexer.next == '_');
}

bool is_spelled_at(struct builder *b, struct ir_pos pos, const char *name)
{
    struct lexer lexer = lexer_at(b, pos);
    struct token token = lexer_next(&lexer);
    return token_is(&token, name);
}

static bool is_one_of(const struct token *token, const char *punctuation)
{
    return token->kind == TOKEN_PUNCTUATION && token->length == 1 && token->text[0] &&
           strchr(punctuation, token->text[0]);
}

/* Source text on one line: each run of white space and comments becomes one space. */
struct excerpt {
    char text[ARGUMENT_TEXT_LIMIT + sizeof "..."];
    size_t length;
    const char *last_end;
    bool is_cut;
};

static void excerpt_add(struct excerpt *excerpt, const struct token *token)
{
    bool has_gap = excerpt->length && token->text != excerpt->last_end;
    excerpt->last_end = token->text + token->length;
    if (excerpt->is_cut)
        return;
    excerpt->is_cut = excerpt->length + has_gap + token->length > ARGUMENT_TEXT_LIMIT;
    if (has_gap && !excerpt->is_cut)
        excerpt->text[excerpt->length++] = ' ';
    size_t length = excerpt->is_cut ? strlen("...") : token->length;
    memcpy(excerpt->text + excerpt->length, excerpt->is_cut ? "..." : token->text, length);
    excerpt->length += length;
}

static const char *excerpt_take(struct excerpt *excerpt, struct arena *arena)
{
    const char *text = arena_strndup(arena, excerpt->text, excerpt->length);
    excerpt->length = 0;
    excerpt->is_cut = false;
    return text;
}

/* If a parenthesis comes next, reads up to its partner. */
static void read_arguments(struct builder *b, struct lexer *lexer, struct written *out)
{
    struct token token = lexer_next_code(lexer);
    out->has_args = is_one_of(&token, "(");
    struct excerpt argument = {0};
    for (unsigned depth = out->has_args; depth > 0 && token.kind != TOKEN_END;) {
        token = lexer_next_code(lexer);
        if (token.in_directive || token.kind == TOKEN_DIRECTIVE)
            continue;
        depth += is_one_of(&token, "({");
        depth -= is_one_of(&token, ")}");
        bool is_comma = depth == 1 && is_one_of(&token, ",");
        if (depth > 0 && !is_comma)
            excerpt_add(&argument, &token);
        else if (is_comma || argument.length || out->args.count)
            VEC_PUSH_IN(b->arena, &out->args, excerpt_take(&argument, b->arena));
        out->end = (struct ir_pos){token.line, token.column};
    }
}

static const struct written *written_at(struct builder *b, struct ir_pos pos)
{
    struct written *written = map_get(&b->invocations, position_key(pos));
    if (written)
        return written;
    written = ARENA_NEW(b->arena, struct written);
    written->pos = written->end = pos;
    struct lexer lexer = lexer_at(b, pos);
    struct token token = lexer_next(&lexer);
    if (token.kind == TOKEN_NAME) {
        written->name = arena_strndup(b->arena, token.text, token.length);
        read_arguments(b, &lexer, written);
    }
    map_put(&b->invocations, position_key(pos), written);
    return written;
}

uint32_t last_line_of_use(struct builder *b, struct ir_pos pos)
{
    return written_at(b, pos)->end.line;
}

static bool starts_inside(struct builder *b, const struct ast *node, const struct written *macro)
{
    uint64_t start = position_key(position_of(b, node));
    return start >= position_key(macro->pos) && start <= position_key(macro->end);
}

static bool is_whole_expansion(struct builder *b, const struct ast *node,
                               const struct written *macro)
{
    const struct ast *parent = node->parent;
    if (!parent || (node->next && starts_inside(b, node->next, macro)))
        return false;
    if (node != parent->first && starts_inside(b, parent->first, macro))
        return false;
    if (!(node == parent->first && node->next) && starts_inside(b, parent, macro))
        return false;
    while (node->last)
        node = node->last;
    return starts_inside(b, node, macro);
}

const char *macro_behind(struct builder *b, const struct ast *node)
{
    struct ir_pos pos = position_of(b, node);
    if (!is_name_at(b, pos))
        return NULL;
    const struct written *macro = written_at(b, pos);
    if (!macro->name || starts_with(macro->name, "__builtin_") ||
        !is_whole_expansion(b, node, macro))
        return NULL;
    if (!macro->has_args)
        return macro->name;

    struct strbuf text = {0};
    strbuf_printf(&text, "%s(", macro->name);
    VEC_EACH (argument, &macro->args)
        strbuf_printf(&text, "%s%s", argument == macro->args.items ? "" : ", ", *argument);
    strbuf_putc(&text, ')');
    const char *name = strbuf_finish(&text, b->arena);
    return strlen(name) <= CONSTANT_NAME_LIMIT ? name : NULL;
}

/* A macro may have the name of the function that it calls. */
static bool is_from_macro_body(const struct ast *name)
{
    CXSourceLocation location = clang_getCursorLocation(name->cursor);
    CXFile spelled_in, used_in;
    unsigned spelled_at, used_at;
    clang_getSpellingLocation(location, &spelled_in, NULL, NULL, &spelled_at);
    clang_getFileLocation(location, &used_in, NULL, NULL, &used_at);
    return spelled_at != used_at || !clang_File_isEqual(spelled_in, used_in);
}

/* The callee's text, if an argument list follows it in the source. */
static bool read_indirect_call(struct builder *b, const struct ast *callee, struct written *out)
{
    CXSourceRange extent = clang_getCursorExtent(callee->cursor);
    struct lexer lexer = lexer_at(b, position_at(b, clang_getRangeStart(extent)));
    struct lexer rest = lexer_at(b, position_at(b, clang_getRangeEnd(extent)));
    if (lexer.end != rest.end || lexer.next >= rest.next)
        return false;
    lexer.end = rest.next;
    read_arguments(b, &rest, out);
    if (!out->has_args)
        return false;
    struct excerpt text = {0};
    for (struct token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;)
        excerpt_add(&text, &token);
    out->name = excerpt_take(&text, b->arena);
    return true;
}

struct ir_pos spell_call(struct builder *b, const struct ast *node, struct ir_call *call)
{
    const struct ast *callee = unwrapped(node->first);
    const char *name = call->callee->kind == IR_FUNCTION ? call->callee->global->name : NULL;
    struct written as_text = {.pos = position_of(b, callee)};
    const struct written *written = written_at(b, as_text.pos);

    if (written->name && is_from_macro_body(callee)) {
        call->from_macro = true;
    } else if (name && written->has_args) {
        call->from_macro = false;
    } else if (read_indirect_call(b, node->first, &as_text)) {
        written = &as_text;
    } else { /* the callee is a macro's argument */
        written = written_at(b, expansion_of(b, callee));
        call->from_macro = written->name != NULL;
    }
    call->written_as = name && !call->from_macro ? name : written->name ? written->name : "(...)";
    call->written_args = written->args.items;
    call->written_arg_count = (uint32_t)written->args.count;
    return written->pos;
}

const char *first_token_of(struct builder *b, const struct ast *node)
{
    CXTranslationUnit tu = b->lowering->unit->tu;
    CXSourceLocation location = clang_getCursorLocation(node->cursor);
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(tu, clang_getRange(location, location), &tokens, &count);
    const char *text = count ? take_string(b->arena, clang_getTokenSpelling(tu, tokens[0])) : "";
    clang_disposeTokens(tu, tokens, count);
    return text;
}

bool follows_bracket(struct builder *b, struct ir_pos pos)
{
    struct lexer lexer = lexer_at(b, pos);
    const char *before = lexer.next;
    while (before > lexer.line_start && isspace((unsigned char)before[-1]))
        before--;
    return before > lexer.line_start && before[-1] == '[';
}

bool ends_with_bracket(struct builder *b, const struct ast *node)
{
    struct unit *unit = b->lowering->unit;
    struct place end = unit_place(unit, clang_getRangeEnd(clang_getCursorExtent(node->cursor)));
    size_t length = 0;
    const char *text = end.file ? unit_file_text(unit, end.file, &length) : "";
    return end.offset && end.offset <= length &&
           (text[end.offset - 1] == ')' || text[end.offset - 1] == '}');
}

const char *text_before_member(struct builder *b, const struct ast *member)
{
    member = unwrapped(member);
    struct lexer lexer =
        lexer_at(b, position_at(b, clang_getRangeStart(clang_getCursorExtent(member->cursor))));
    const char *name = lexer_at(b, position_of(b, member)).next;
    struct excerpt text = {0};
    struct token token = lexer_next_code(&lexer);
    for (struct token next; token.kind && (next = lexer_next_code(&lexer)).text < name && next.kind;
         token = next)
        excerpt_add(&text, &token);
    return text.length ? excerpt_take(&text, b->arena) : "this";
}
