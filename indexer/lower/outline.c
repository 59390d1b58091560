/* The nth `for`, `asm` or `_Generic` of the text is the nth such cursor. The definition is printed
 * once, and only if something is asked. */
#include "indexer/lower/outline.h"

#include "indexer/lower/syntax.h"

#include <string.h>

#include "base/lexer.h"
#include "base/strbuf.h"
#include "indexer/lower/spelling.h"

static const struct {
    const char *keyword;
    enum CXCursorKind kind;
} CONSTRUCTS[] = {
    {"for", CXCursor_ForStmt},
    {"asm", CXCursor_GCCAsmStmt},
    {"_Generic", CXCursor_GenericSelectionExpr},
};

struct outline {
    const char *text, *end;
    struct map starts; /* by statement: the text behind its keyword */
};

void outline_free(struct outline *outline)
{
    if (outline)
        map_free(&outline->starts);
}

static void match_construct(struct builder *b, enum CXCursorKind kind, const string_vec *starts)
{
    /* The first operand of `a ?: b` is among the cursors three times. */
    struct map seen = {0};
    for (const struct ast *node = b->root; node; node = ast_walk(node, b->root))
        if ((node->kind == kind ||
             (kind == CXCursor_ForStmt && node->kind == CXCursor_CXXForRangeStmt)) &&
            map_add(&seen, (uintptr_t)node->cursor.data[1]))
            map_entry(&seen, (uintptr_t)node->cursor.data[1])->number = (int64_t)seen.count - 1;
    if (seen.count == starts->count)
        MAP_EACH (entry, &seen)
            map_put(&b->outline->starts, entry->key, (void *)starts->items[entry->number]);
    map_free(&seen);
}

/* clang prints the message of a build assertion without escaping its quotes. */
static char *without_messages(char *text)
{
    for (char *start = text; (start = strstr(start, "__attribute__((error(\""));)
        memset(start, ' ', strcspn(start, "\n"));
    return text;
}

static void read_outline(struct builder *b)
{
    struct outline *outline = b->outline = ARENA_NEW(b->arena, struct outline);
    outline->text = without_messages(printed(b->arena, b->root->cursor, true));
    outline->end = outline->text + strlen(outline->text);

    string_vec starts[COUNT_OF(CONSTRUCTS)] = {0};
    struct lexer lexer = lexer_of(outline->text, (size_t)(outline->end - outline->text));
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        /* A statement is `asm (`; the name of a register or a symbol is `asm("...")`. */
        if (token.kind == TOKEN_PUNCTUATION || (token.text[0] == 'a' && *lexer.next == '('))
            continue;
        for (size_t i = 0; i < COUNT_OF(CONSTRUCTS); i++)
            if (token.text[0] == CONSTRUCTS[i].keyword[0] &&
                token_is(&token, CONSTRUCTS[i].keyword))
                VEC_PUSH_IN(b->arena, &starts[i], lexer.next);
    }
    for (size_t i = 0; i < COUNT_OF(CONSTRUCTS); i++)
        if (starts[i].count)
            match_construct(b, CONSTRUCTS[i].kind, &starts[i]);
}

/* Reads what a construct has in parentheses, leaving out what is nested deeper. */
struct clause_reader {
    struct lexer lexer;
    struct token token;
};

static bool open_clauses(struct builder *b, const struct ast *node, struct clause_reader *reader)
{
    /* clang prints less of C++ than it has trees for, so the source is asked first. */
    if (is_cxx(b) && node->kind == CXCursor_ForStmt &&
        is_spelled_at(b, position_of(b, node), "for")) {
        reader->lexer = lexer_at(b, position_of(b, node));
        lexer_next_code(&reader->lexer);
        lexer_next_code(&reader->lexer);
        return true;
    }
    if (!b->outline)
        read_outline(b);
    const char *start = map_get(&b->outline->starts, (uintptr_t)node->cursor.data[1]);
    start = start ? strchr(start, '(') : NULL;
    if (start)
        *reader =
            (struct clause_reader){lexer_of(start + 1, (size_t)(b->outline->end - start) - 1)};
    return start != NULL;
}

static char punctuation_of(const struct token *token)
{
    return token->kind == TOKEN_PUNCTUATION && token->length == 1 ? token->text[0] : '\0';
}

/* A group in brackets is one token: its first. False at the closing parenthesis. */
static bool next_clause_token(struct clause_reader *reader)
{
    reader->token = lexer_next_code(&reader->lexer);
    struct token token = reader->token;
    for (int depth = 0; token.kind != TOKEN_END; token = lexer_next(&reader->lexer)) {
        char mark = punctuation_of(&token);
        depth += mark == '(' || mark == '{' || mark == '[';
        depth -= mark == ')' || mark == '}' || mark == ']';
        if (depth <= 0)
            return depth == 0;
    }
    return false;
}

bool outline_for(struct builder *b, const struct ast *node, struct for_outline *out)
{
    struct clause_reader reader;
    if (!open_clauses(b, node, &reader))
        return false;
    bool has[3] = {false};
    for (size_t clause = 0; clause < COUNT_OF(has) && next_clause_token(&reader);) {
        if (punctuation_of(&reader.token) == ';')
            clause++;
        else
            has[clause] = true;
    }
    *out = (struct for_outline){has[0], has[1], has[2]};
    unsigned count = 0;
    AST_EACH_CHILD (child, node)
        count += child->kind != CXCursor_VarDecl;
    return count == 1U + has[0] + has[1] + has[2];
}

bool outline_asm(struct builder *b, const struct ast *node, struct asm_outline *out)
{
    enum {
        TEMPLATE,
        OUTPUTS,
        INPUTS,
        CLOBBERS,
        LABELS
    };
    struct clause_reader reader;
    if (!open_clauses(b, node, &reader))
        return false;
    *out = (struct asm_outline){0};
    for (unsigned section = TEMPLATE; next_clause_token(&reader);) {
        const struct token *token = &reader.token;
        if (punctuation_of(token) == ':')
            section++;
        else if (section == TEMPLATE)
            *out = (struct asm_outline){token->text, token->text + token->length};
        else if (section == OUTPUTS)
            out->output_count += punctuation_of(token) == '(';
        else if (section == CLOBBERS)
            out->clobbers_memory |= token_is(token, "\"memory\"");
        else if (section == LABELS && token->kind == TOKEN_NAME)
            VEC_PUSH_IN(b->arena, &out->labels,
                        arena_strndup(b->arena, token->text, token->length));
    }
    return true;
}

static bool is_spelled(CXType type, const char *text, size_t length)
{
    CXString spelling = clang_getTypeSpelling(clang_getUnqualifiedType(type));
    const char *name = clang_getCString(spelling);
    bool is_same = strlen(name) == length && !memcmp(name, text, length);
    clang_disposeString(spelling);
    return is_same;
}

/* Whether the text names the type: in full, as it was written, or by one of its typedefs. */
static bool names_type(struct builder *b, CXType type, const char *text, size_t length)
{
    return is_spelled(clang_getCanonicalType(type), text, length) ||
           is_spelled(type, text, length) ||
           ir_has_typedef(type_from(b->types, type), arena_strndup(b->arena, text, length));
}

/* Reads an association's type up to its colon. False if a name in it could stand for any type. */
static bool read_association(struct clause_reader *reader, const char **text, size_t *length)
{
    bool is_plain = true, follows_tag_keyword = false;
    *text = NULL;
    while (next_clause_token(reader) && punctuation_of(&reader->token) != ':') {
        const struct token *token = &reader->token;
        *text = *text ? *text : token->text;
        *length = (size_t)(reader->lexer.next - *text);
        is_plain &= token->kind == TOKEN_NAME ? follows_tag_keyword : !token_is(token, "(");
        follows_tag_keyword = token_is(token, "struct") || token_is(token, "union");
    }
    return is_plain;
}

const struct ast *outline_generic(struct builder *b, const struct ast *node)
{
    struct clause_reader reader;
    if (!open_clauses(b, node, &reader))
        return NULL;
    CXType type = clang_getCursorType(node->first->cursor);
    /* An enum also fits its integer type, which its spelling does not show. */
    bool all_are_plain = clang_getCanonicalType(type).kind != CXType_Enum;
    const struct ast *otherwise = NULL;
    for (const struct ast *arm = node->first->next; arm; arm = arm->next) {
        while (next_clause_token(&reader) && punctuation_of(&reader.token) != ',')
            continue;
        const char *text;
        size_t length = 0;
        all_are_plain &= read_association(&reader, &text, &length);
        if (!text)
            return NULL;
        if (starts_with(text, "default:"))
            otherwise = arm;
        else if (names_type(b, type, text, length))
            return arm;
    }
    return all_are_plain ? otherwise : NULL;
}
