/* What the call graph needs to know of one body: its calls, and where function pointers go.
 * Outlines are stored, so that an update decodes only the bodies that changed. */
#ifndef ANALYZERS_GRAPH_OUTLINE_H
#define ANALYZERS_GRAPH_OUTLINE_H

#include "analyzers/blob.h"
#include "model/model.h"

/* Something that can hold function pointers. An array is one with its elements, and a member is
 * the same in every object of its struct. These numbers are stored. */
enum slot_kind {
    SLOT_FUNCTION, /* the address of `symbol`, called `name`, at line `index`, column `site` */
    SLOT_MEMBER,   /* `symbol`, called `owner`.`name`; without a symbol, found by these */
    SLOT_GLOBAL,
    SLOT_OBJECT,  /* the callbacks of the member or global `symbol`: a work item, a timer */
    SLOT_PARAM,   /* `index` of the function `symbol` */
    SLOT_RESULT,  /* of the function `symbol` */
    SLOT_UNKNOWN, /* as a source, any function; as a destination, code that we cannot see */
    /* The rest belong to one body. */
    SLOT_LOCAL,       /* `index` */
    SLOT_SITE_CALLEE, /* of the indirect call `site` */
    SLOT_SITE_ARG,    /* `index` of an indirect call, or of one that hands a function over */
    SLOT_SITE_RESULT,
    SLOT_KIND_COUNT
};

struct slot {
    enum slot_kind kind;
    symbol_id symbol;
    uint32_t site, index;
    const char *owner, *name;
};

struct pointer_copy {
    struct slot from, to;
    struct ir_pos pos;
    uint32_t site; /* if `to` is a callee's parameter: the call */
};

/* What some bytes are taken for. These numbers are stored. */
enum view_kind {
    VIEW_RECORD,    /* by `symbol`, or else by `name` */
    VIEW_FUNCTIONS, /* an array of pointers to functions */
    VIEW_POINTERS,  /* one of `void *` */
    VIEW_UNTYPED,   /* what a `void *`, a `char *` or an integer leads to */
    VIEW_KIND_COUNT
};

struct view {
    enum view_kind kind;
    symbol_id symbol;
    const char *name;
};

/* The same bytes are seen in two ways; see puns.h. A union is a pun of a record with itself. */
struct pun {
    struct view from, to;
};

struct outline_call {
    symbol_id callee; /* 0 through a pointer */
    uint32_t site, line;
};

/* A call that the model says will call its argument. */
struct outline_handover {
    uint32_t site, line, arg;
    enum api_context context;
    const char *through; /* the function called; NULL if it only starts an object's callback */
};

/* Evidence of which queue a callback is posted to; see queues.c. These numbers are stored. */
enum queue_clue_kind {
    CLUE_CHOICE,     /* the enumerator `name` is passed or stored; `sides` get the queue it makes */
    CLUE_POSTING,    /* an object with the member `name` is posted on `sides` */
    CLUE_DISPATCHER, /* the call `site` runs the callbacks in the member `name` itself */
    CLUE_KIND_COUNT
};

struct queue_clue {
    enum queue_clue_kind kind;
    const char *name;
    uint32_t site, line;
    uint32_t sides; /* a bit for each of the callback's sides; 0 if it is not known */
};

struct outline {
    uint64_t stamp; /* of the body and of all that decoding it depends on */
    const char *name, *written_name;
    uint32_t line, param_count;
    bool is_static, has_errors, is_weak, is_exposed;
    bool is_declared_inline, is_small_inline;
    bool is_constant;               /* an initializer whose object never changes */
    bool is_modelled;               /* an inline function that the model stands in for */
    VEC(struct outline_call) calls; /* by site; without plumbing */
    VEC(struct pointer_copy) copies;
    VEC(struct outline_handover) handovers;
    VEC(struct queue_clue) clues;
    VEC(struct pun) puns;
};

/* Leaves `stamp` at 0. The outline points into the body and the model. */
struct outline outline_make(const struct ir_body *body, const struct model *model, enum world world,
                            struct arena *arena);

void outline_encode(struct strbuf *out, const struct outline *outline);
/* False if the bytes are damaged. The outline points into them. */
bool outline_decode(struct reader in, struct outline *out, struct arena *arena);

/* A body's calls in the order of their site numbers. */
typedef VEC(const struct ir_insn *) insn_vec;
insn_vec body_calls(const struct ir_body *body, struct arena *arena);

/* The function that a call names, or NULL. */
const struct ir_global *call_function(const struct ir_call *call);
/* The member that an indirect call goes through, also by way of locals; or NULL. */
const struct ir_field *call_member(const struct ir_body *body, const struct ir_call *call);
/* True for a call that no user wrote: a built-in, or a macro's own check. */
bool call_is_plumbing(const struct ir_call *call, const struct api_function *api);

#endif
