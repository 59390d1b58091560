/* What the rule files say about resources: their kinds, the calls that create and release them,
 * and which rule reports which fault. docs/writing-rules.md gives the YAML form. */
#ifndef LINT_OWNERSHIP_API_H
#define LINT_OWNERSHIP_API_H

#include "base/map.h"
#include "lint/checker.h"
#include "model/results.h"

enum {
    KIND_LIMIT = 128
};

/* A set of kinds, by their index. */
__extension__ typedef unsigned __int128 kind_set;

enum life_fault {
    FAULT_LEAK,
    FAULT_ORDER,
    FAULT_UNCHECKED,
    FAULT_NULL_RELEASE,
    FAULT_USE_AFTER_RELEASE,
    FAULT_WRONG_RELEASE,
    FAULT_OFFER_DROPPED,
    FAULT_EVENT_HELD,
    FAULT_COUNT
};

/* An operand (model/operand.h) in its use. */
struct life_operand {
    int arg;             /* API_RESULT, or API_NO_ARG if there is no operand */
    const char *members; /* NULL for the argument itself, "" for what it points to */
    const char *kept_in; /* of a thing used: the new object's member that points to it, or NULL */
    bool is_optional;    /* it may be NULL */
    const struct access_path *way; /* from a summary, in place of `members`; or NULL */
};

enum life_action {
    ACTION_CREATE,
    ACTION_RELEASE,
    ACTION_HAND_OVER,
    ACTION_ACCEPT,
    ACTION_REFUSE,
};

struct life_call {
    enum life_action action;
    const struct life_kind *kind;
    enum failure fails;
    struct life_operand object;
    bool is_on_host; /* the resource has no handle: `object` is what it is attached to */
    VEC(struct life_operand) uses;
    struct life_operand channel, count, length;
    struct life_operand descriptor; /* the call fails if it is negative */
    bool fails_below_zero;
    string_vec empty;          /* members of a new object that are NULL */
    string_vec with;           /* members whose objects are released too */
    string_vec not_counted_by; /* functions whose result is no `count` */
    bool accepts_null, clears;
    bool accepts_error; /* of a callee with a summary, which may test for one */
};

/* An object that arrives inside a record, when one of the record's members has a certain value. */
struct life_offer {
    struct ir_type record, pointer; /* the record has only its name */
    const char *selector;
    int64_t value;
    const char *object;
    string_vec empty;
};

struct life_kind {
    const char *name, *noun;
    unsigned index;
    const char *releaser; /* the first one named; NULL if only failure is followed */
    kind_set before;      /* those that it may use, and so must not outlive */
    bool is_general;      /* see `struct life_api` */
    bool is_consumed;     /* even by a call that fails */
    bool is_shared;       /* a reference whose release ends only its taker's use of the object */
    bool is_brief;        /* a function that ends it anywhere ends it when it fails */
    bool is_counted;      /* a reference: the object outlives its release */
    const char *type;     /* kinds with one type can be mistaken for each other; or NULL */
    bool owns_elements;   /* nothing can be made from them after its release */
    const char *next;     /* of a linked list */
    string_vec parts;     /* members that point to memory released with it */
    const struct life_offer *offer;

    bool is_event;
    string_vec about;           /* members that name what the event blocks */
    kind_set sources;           /* the kinds that send it */
    const char *channel_member; /* of those, naming the channel that it comes through */
};

enum life_role {
    ROLE_NONE,
    ROLE_BORROWS,
    ROLE_FREES,
    ROLE_DROPS_REFERENCE,
    ROLE_MAKES_ERROR,
    ROLE_TESTS_ERROR,
    ROLE_ERROR_NUMBER,
    ROLE_CANNOT_FAIL,
    ROLE_KEEPS,
    ROLE_REBINDS,
    ROLE_SENDS,
    ROLE_AWAITS_EVENTS,
    ROLE_FOREIGN, /* it creates or releases a kind of the other instance */
};

/* Memory and references are everywhere, and would use up the paths that the rarer kinds need. So
 * each of two instances knows the calls of either the general kinds or the others. */
struct life_api {
    bool is_general;
    VEC(struct life_kind *) kinds, offered;
    struct name_table calls; /* of struct life_call */
    struct name_table roles; /* of enum life_role */
    const struct lint_rule *rules[FAULT_COUNT][KIND_LIMIT];
    /* Stand-ins for the program's own functions, by how they fail. */
    struct life_call returns_error, returns_null;
    bool infers_results;
    bool failure_undoes; /* by convention, a function that fails leaves nothing behind */
};

bool life_api_load(struct life_api *api, struct lint *lint, struct error *err);
void life_api_free(struct life_api *api);

/* By the function's name, else by that of the macro around the call; NULL if it is none. */
const struct life_call *life_call_of(const struct life_api *api, const struct ir_call *call,
                                     const struct ir_global *callee);
/* NULL if there is none. */
struct life_kind *life_kind_named(const struct life_api *api, const char *name);
enum life_role life_role_of(const struct life_api *api, const char *name);
/* The kind whose offers this member announces, or NULL. */
const struct life_kind *life_offered_by(const struct life_api *api, const struct ir_field *field);

/* Its objects stand for something in the library, so freeing their memory is no release. */
static inline bool kind_is_opaque(const struct life_kind *kind)
{
    return kind->before && !kind->is_general && !kind->is_counted;
}

static inline kind_set kind_bit(const struct life_kind *kind)
{
    return (kind_set)1 << kind->index;
}

#endif
