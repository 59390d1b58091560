#include "lint/report/suppress.h"

#include <string.h>

#include "base/lexer.h"

static const char MARKER[] = "rdmaxref:";
static const char WORD_BYTES[] = "abcdefghijklmnopqrstuvwxyz0123456789-";

struct suppression {
    const char *rule;
    uint32_t first, last;
};

struct suppressor {
    struct lint_report *report;
    const struct lint_rules *rules;
    const struct lint_file *file; /* the one that `found` is about */
    VEC(struct suppression) found;
};

/* The word at `*cursor`, after blanks and the stars that frame a comment; "" if there is none. Text
 * that was copied from a web page may have no-break spaces. */
static const char *take_word(const char **cursor, struct arena *arena)
{
    const char *start = *cursor + strspn(*cursor, " \t\n*\xc2\xa0");
    size_t length = strspn(start, WORD_BYTES);

    *cursor = start + length;
    return arena_strndup(arena, start, length);
}

static bool take_comma(const char **cursor)
{
    *cursor += strspn(*cursor, " \t");
    if (**cursor != ',')
        return false;
    ++*cursor;
    return true;
}

/* Where the statement after a comment ends; for an `if` or a loop, where its head does. */
static uint32_t end_of_statement(struct lexer lexer, uint32_t line)
{
    struct token token = lexer_next_code(&lexer);
    bool has_head = token_is(&token, "if") || token_is(&token, "while") || token_is(&token, "for");
    int depth = 0;

    for (; token.kind != TOKEN_END; token = lexer_next_code(&lexer)) {
        line = token.line;
        depth += token_is(&token, "(") - token_is(&token, ")");
        if (depth <= 0 && (token_is(&token, ";") || token_is(&token, "{") ||
                           token_is(&token, "}") || (has_head && token_is(&token, ")"))))
            break;
    }
    return line;
}

static void add_rules(struct suppressor *self, const char *cursor, uint32_t line,
                      struct suppression extent)
{
    do {
        extent.rule = take_word(&cursor, &self->report->arena);
        if (lint_rule_exists(self->rules, extent.rule))
            VEC_PUSH(&self->found, extent);
        else if (*extent.rule)
            report_remark(self->report, "%s:%u: this comment ignores '%s', which is no rule",
                          self->file->path, line, extent.rule);
        else
            report_remark(self->report, "%s:%u: this comment must name the rule to ignore",
                          self->file->path, line);
    } while (take_comma(&cursor));
}

static void read_comment(struct suppressor *self, const struct token *comment, bool follows_code,
                         const struct lexer *after)
{
    struct arena *arena = &self->report->arena;
    struct suppression extent = {.first = comment->line, .last = comment->line};
    const char *cursor, *verb;

    if (!memmem(comment->text, comment->length, MARKER, strlen(MARKER)))
        return;
    cursor = strstr(arena_strndup(arena, comment->text, comment->length), MARKER);
    if (!cursor)
        return;
    cursor += strlen(MARKER);
    verb = take_word(&cursor, arena);
    if (strcmp(verb, "ignore-file") == 0)
        extent = (struct suppression){.first = 0, .last = UINT32_MAX};
    else if (strcmp(verb, "ignore") != 0)
        return;
    else if (!follows_code)
        extent.last = end_of_statement(*after, comment->line);
    add_rules(self, cursor, comment->line, extent);
}

static void read_file(struct suppressor *self, int64_t file_id)
{
    const struct file_text *text = report_text(self->report, file_id);
    struct lexer lexer = lexer_of(text->text, text->length);
    uint32_t last_code_line = 0;

    self->file = report_file(self->report, file_id);
    self->found.count = 0;
    if (!memmem(text->text, text->length, MARKER, strlen(MARKER)))
        return;
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind == TOKEN_COMMENT)
            read_comment(self, &token, token.line == last_code_line, &lexer);
        else
            last_code_line = token.line;
    }
}

static bool is_suppressed(void *context, const struct lint_finding *finding)
{
    struct suppressor *self = context;

    if (!self->file || self->file->id != finding->place.file_id)
        read_file(self, finding->place.file_id);
    VEC_EACH (suppression, &self->found)
        if (finding->place.line >= suppression->first && finding->place.line <= suppression->last &&
            strcmp(suppression->rule, finding->rule->id) == 0)
            return true;
    return false;
}

void suppress_findings(struct lint_report *report, const struct lint_rules *rules)
{
    struct suppressor self = {.report = report, .rules = rules};

    report->suppressed += report_drop(report, is_suppressed, &self);
    VEC_FREE(&self.found);
}
