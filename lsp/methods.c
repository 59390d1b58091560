#include "lsp/methods.h"

#include <string.h>

static const struct method METHODS[] = {
    {"textDocument/definition", "definitionProvider", ABOUT_POSITION, answer_definition, true},
    {"textDocument/declaration", "declarationProvider", ABOUT_POSITION, answer_declaration, true},
    {"textDocument/references", "referencesProvider", ABOUT_POSITION, answer_references, true},
    {"textDocument/documentHighlight", "documentHighlightProvider", ABOUT_POSITION,
     answer_highlights, true},
    {"textDocument/documentSymbol", "documentSymbolProvider", ABOUT_DOCUMENT,
     answer_document_symbols, true},
    {"workspace/symbol", "workspaceSymbolProvider", ABOUT_QUERY, answer_workspace_symbols, true},
    {"textDocument/implementation", "implementationProvider", ABOUT_POSITION,
     answer_implementation},
    {"textDocument/prepareCallHierarchy", "callHierarchyProvider", ABOUT_POSITION,
     answer_hierarchy},
    {"callHierarchy/incomingCalls", NULL, ABOUT_ITEM, answer_incoming_calls},
    {"callHierarchy/outgoingCalls", NULL, ABOUT_ITEM, answer_outgoing_calls},
    {"textDocument/hover", "hoverProvider", ABOUT_POSITION, answer_hover},
    {"textDocument/inlayHint", "inlayHintProvider", ABOUT_RANGE, answer_hints},
    {"textDocument/codeAction", "codeActionProvider", ABOUT_RANGE, answer_actions},
};

const struct method *method_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(METHODS); i++)
        if (strcmp(METHODS[i].name, name) == 0)
            return &METHODS[i];
    return NULL;
}

static const char *read_subject(enum subject subject, struct question *question, const char **uri)
{
    const json_t *params = question->params;

    *uri = NULL;
    if (subject == ABOUT_QUERY)
        return json_text_at(params, "query") ? NULL : "'query' must be a string";
    if (subject == ABOUT_ITEM) {
        *uri = json_text_at(params, "item.uri");
        return *uri && read_position(json_at(params, "item.selectionRange.start"),
                                     &question->position)
                   ? NULL
                   : "'item' must have a 'uri' and a 'selectionRange'";
    }
    *uri = json_text_at(params, "textDocument.uri");
    if (!*uri)
        return "'textDocument.uri' must be a string";
    if (subject == ABOUT_POSITION &&
        !read_position(json_at(params, "position"), &question->position))
        return "'position' must have a 'line' and a 'character' from 0 up";
    if (subject == ABOUT_RANGE && !read_range(json_at(params, "range"), &question->range))
        return "'range' must have the positions 'start' and 'end'";
    return NULL;
}

const char *method_check(const struct method *method, const json_t *params)
{
    const char *uri;

    return read_subject(method->subject, &(struct question){.params = params}, &uri);
}

void method_answer(const struct method *method, struct view *view, const json_t *params,
                   struct strbuf *result)
{
    struct json_writer json = {.buffer = result};
    struct question question = {view, view->query, params, .json = &json};
    const char *uri;

    read_subject(method->subject, &question, &uri);
    question.source = uri ? view_source(view, uri) : NULL;
    if (uri && !question.source) {
        jw_null(&json, NULL);
        return;
    }
    if (method->subject == ABOUT_POSITION)
        question.cursor = cursor_at(view, question.source, question.position);
    method->answer(&question);
}

void methods_write_capabilities(struct json_writer *json, bool is_beside_clangd)
{
    for (size_t i = 0; i < COUNT_OF(METHODS); i++)
        if (METHODS[i].capability && !(is_beside_clangd && METHODS[i].is_clangds_too))
            jw_bool(json, METHODS[i].capability, true);
}
