/* A domain's section of a summary: what a function needs of its inputs and does to them, for each
 * class of result.
 *
 * Sections form a join semilattice, in which a section stands for a set of exits. A zeroed one
 * stands for none. Nothing in one says where the function stands, so moving it changes nothing. */
#ifndef ANALYZERS_SOLVE_SECTION_H
#define ANALYZERS_SOLVE_SECTION_H

#include "analyzers/interp/checker.h"
#include "analyzers/solve/pass.h"

enum result_class {
    RESULT_ZERO = 1,
    RESULT_ERROR = 2,
    RESULT_OTHER = 4,
    ANY_RESULT = 7,
};

/* The classes that it can be in; all for no value. */
unsigned classify_range(const struct number *range);
unsigned classify_result(const struct path *path, struct value result);

enum access_root {
    ACCESS_NOWHERE, /* out of the caller's sight, or too far away */
    ACCESS_RESULT,
    ACCESS_PARAM,  /* `id` is its number */
    ACCESS_GLOBAL, /* `id` is its symbol; the way starts at its address */
};

enum {
    ACCESS_MAX_STEPS = 3
};

/* Loads what lies `offset` bytes on. */
struct access_step {
    int64_t offset;
    struct ir_field field; /* without a type; zeroed if it is no member */
    const char *pointee;   /* the name of the record that it points to, or NULL */
};

/* The way to a value: `arg0->qp->send_cq`. */
struct access_path {
    enum access_root root;
    int64_t id;
    const char *name; /* of the parameter or the global */
    uint32_t step_count;
    struct access_step steps[ACCESS_MAX_STEPS];
    int64_t offset; /* in bytes, for a domain that tells the parts of an object apart */
};

/* The way by which the run's function came by the value, or by the object that it points into. */
struct access_path access_of_input(const struct path *path, struct value value);
/* At a return of `result`: a way by which the caller can get at the value. */
struct access_path access_of_output(const struct path *path, struct value value,
                                    struct value result);
int access_compare(const struct access_path *a, const struct access_path *b);
/* True if `a` is `b`, or is passed on the way to it. */
bool access_leads_to(const struct access_path *a, const struct access_path *b);
/* In the arena. */
const char *access_text(const struct access_path *access, struct arena *arena);

/* At a call: the value at which a way in the callee's section starts; or none. */
struct value access_start(const struct access_path *access, const struct call_event *event);
/* Where its last step loads a pointer from. False if it has no steps, or meets NULL. */
bool access_locate(struct path *path, const struct access_path *access,
                   const struct call_event *event, struct location *out);

/* After a call: the value that the way leads to; or none. */
struct value access_value(struct path *path, const struct access_path *access,
                          const struct call_event *event);

enum verb {
    /* Needs. They are latent faults: whether one is real depends on the caller. */
    NEEDS_VALUE,   /* one that `subject`, a call, accepts */
    NEEDS_WRITTEN, /* the memory that it points to, which `subject` reads */
    NEEDS_TESTED,  /* a record, some of whose members count only under a condition */
    NEEDS_STATE,   /* an object in none of the states `subject`, as `call` is made on it */
    /* Effects. */
    FIRST_EFFECT,
    CREATES = FIRST_EFFECT, /* an object of the kind `subject` */
    USES,                   /* for the creation with the same `origin` */
    RELEASES,
    HANDS_ON,   /* or answers for, an object of the kind `subject` */
    FINDS_NULL, /* only within a run */
    GIVES,      /* the property `subject` */
    FILLS,      /* with records that nothing has tested */
    TAINTS,
    TESTS_LENGTH,    /* of the message that `subject` sent */
    PASSES_ON,       /* the result of the call `subject` */
    FAILS_WITH,      /* `subject`: NULL, or an error pointer */
    LEAVES_LEAK,     /* unless a caller cleans up; `origin` names the leak */
    LEAVES_UNDONE,   /* on failure: the deed `origin`, which the function `at.id` lacks */
    LEAVES_DANGLING, /* on failure: the member `subject`, of the symbol `at.offset`, in the `call`
                      * that is parameter `at.id`
                      */
    CALLS,           /* `subject`, which is a step of a state machine or tests a result */
    MOVES,           /* an object to the state `subject` */
    KEEPS,           /* the pointer, so that others may move its object */
    VERB_COUNT
};

struct clause {
    enum verb verb;
    struct access_path at;
    const char *subject; /* or NULL */
    const char *call;    /* the API's function that does it; or NULL */
    uint64_t origin;     /* tells clauses apart that are otherwise alike */
    bool is_inherited;   /* from a callee that was not stepped into */
    /* Sets of enum result_class: it holds at some exit with such a result; it does not at some. */
    unsigned on, not_on;
};

struct section {
    VEC(struct clause) clauses; /* sorted */
    unsigned results;
    uint32_t cost; /* of stepping into the function, in the interpreter's steps */
};

/* To the section of one exit, whose `results` are set. The strings are not copied. */
void section_add(struct section *section, struct clause clause, struct arena *arena);
/* One that may hold whatever the result, unless the section has it already. */
void section_add_possible(struct section *section, struct clause clause, struct arena *arena);
void section_join(struct section *into, const struct section *other, struct arena *arena);
void code_section(struct codec *codec, struct section *section);

/* `section` may be NULL. */
bool section_has(const struct section *section, enum verb verb);

static inline bool clause_is_certain(const struct clause *clause, unsigned results)
{
    return clause->on & results && !(clause->not_on & results);
}

/* "creates a pd at result", in the arena; NULL for one that says nothing to people. */
const char *clause_text(const struct clause *clause, bool is_certain, struct arena *arena);

#endif
