/* The code action that silences a finding with a comment (lint/report/suppress.h). */
#include <string.h>

#include "lsp/diagnostics.h"
#include "lsp/methods.h"
#include "query/text.h"

static const char KIND[] = "quickfix";

static bool is_wanted(const json_t *only)
{
    for (size_t i = 0; i < json_array_size(only); i++) {
        const char *kind = json_string_value(json_array_get(only, i));
        if (kind && (!*kind || strcmp(kind, KIND) == 0))
            return true;
    }
    return !json_array_size(only);
}

/* The start of the line, unless that lies in a comment: then the comment's end. */
static size_t start_of_code(const struct document *document, struct line line)
{
    struct lexer lexer = lexer_of(strbuf_text(&document->text), document->text.length);

    for (struct token token;
         (token = lexer_next(&lexer)).kind != TOKEN_END && token.text < line.text;)
        if (token.kind == TOKEN_COMMENT && token.text + token.length > line.text)
            return token.text + token.length - line.text;
    return 0;
}

static void write_edit(struct question *question, uint32_t number, const char *rule)
{
    const struct document *document = question->source->document;
    struct line line = document_line(document, number);
    struct line above = document_line(document, number - (number > 0));
    const char *newline = starts_with(above.text + above.length, "\r\n") ? "\r\n" : "\n";
    bool continues = number && above.length && above.text[above.length - 1] == '\\';
    struct position position = view_position(question->view, question->source,
                                             (struct point){number, start_of_code(document, line)});
    struct json_writer *json = question->json;

    jw_object(json, NULL);
    write_range(json, "range", (struct range){position, position});
    jw_string(json, "newText",
              arena_printf(&question->query->arena, "%.*s/* rdmaxref: ignore %s */%s%s",
                           (int)(skip_blanks(line.text) - line.text), line.text, rule,
                           continues ? " \\" : "", newline));
    jw_end(json);
}

static void write_action(struct question *question, const json_t *diagnostic, uint32_t line,
                         const char *rule)
{
    struct json_writer *json = question->json;
    char *original = json_dumps(diagnostic, JSON_COMPACT);

    jw_object(json, NULL);
    jw_string(json, "title", arena_printf(&question->query->arena, "Ignore %s here", rule));
    jw_string(json, "kind", KIND);
    strbuf_printf(json->buffer, ",\"diagnostics\":[%s]", original ? original : "");
    jw_object(json, "edit");
    jw_object(json, "changes");
    jw_array(json, question->source->uri);
    write_edit(question, line, rule);
    for (int level = 0; level < 4; level++)
        jw_end(json);
    free(original);
}

static bool is_rule_name(const char *text)
{
    return text && *text && !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-")];
}

void answer_actions(struct question *question)
{
    const json_t *diagnostics = json_at(question->params, "context.diagnostics");
    bool is_possible =
        question->source->document && is_wanted(json_at(question->params, "context.only"));

    jw_array(question->json, NULL);
    for (size_t i = 0; is_possible && i < json_array_size(diagnostics); i++) {
        const json_t *diagnostic = json_array_get(diagnostics, i);
        const char *source = json_text_at(diagnostic, "source");
        const char *rule = json_text_at(diagnostic, "code");
        struct range range;
        if (source && strcmp(source, DIAGNOSTIC_SOURCE) == 0 && is_rule_name(rule) &&
            read_range(json_at(diagnostic, "range"), &range))
            write_action(question, diagnostic, range.start.line, rule);
    }
    jw_end(question->json);
}
