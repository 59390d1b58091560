/* The requests that the index answers. Each is a row, from which dispatch, the check of its
 * parameters and the server's capabilities come. */
#ifndef LSP_METHODS_H
#define LSP_METHODS_H

#include "lsp/cursor.h"
#include "lsp/message.h"

/* What the parameters must hold. */
enum subject {
    ABOUT_DOCUMENT,
    ABOUT_POSITION, /* in a document */
    ABOUT_RANGE,    /* of a document */
    ABOUT_ITEM,     /* of the call hierarchy */
    ABOUT_QUERY,
};

struct question {
    struct view *view;
    struct query *query;
    const json_t *params;
    struct source *source;    /* if it is about a document */
    struct position position; /* and */
    struct cursor cursor;     /* about a position */
    struct range range;       /* about a range */
    struct json_writer *json; /* takes the result */
};

struct method {
    const char *name;
    const char *capability; /* NULL if another row's covers it */
    enum subject subject;
    void (*answer)(struct question *question);
    bool is_clangds_too; /* it would add nothing beside clangd */
};

/* NULL if there is none. */
const struct method *method_named(const char *name);
/* NULL, or what is wrong with them. */
const char *method_check(const struct method *method, const json_t *params);
/* Appends the result as JSON. The parameters have passed the check. */
void method_answer(const struct method *method, struct view *view, const json_t *params,
                   struct strbuf *result);
/* Members of ServerCapabilities. */
void methods_write_capabilities(struct json_writer *json, bool is_beside_clangd);

/* navigation.c */
void answer_definition(struct question *question);
void answer_declaration(struct question *question);
void answer_references(struct question *question);
void answer_highlights(struct question *question);
void answer_implementation(struct question *question);
/* symbols.c */
void answer_document_symbols(struct question *question);
void answer_workspace_symbols(struct question *question);
/* The protocol's SymbolKind. */
int symbol_kind_of(const struct symbol *symbol);
/* hierarchy.c */
void answer_hierarchy(struct question *question);
void answer_incoming_calls(struct question *question);
void answer_outgoing_calls(struct question *question);
/* hover.c, hints.c and actions.c */
void answer_hover(struct question *question);
void answer_hints(struct question *question);
void answer_actions(struct question *question);

#endif
