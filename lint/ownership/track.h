/* Following resources along the paths of one function, and into the callees that matter.
 *
 * Each creation splits the path into success and failure. The object's state is a mark on its
 * value, so it follows copies through members, parameters and results. An object that was made
 * outside the run is first seen when it is released. */
#ifndef LINT_OWNERSHIP_TRACK_H
#define LINT_OWNERSHIP_TRACK_H

#include "ir/walk.h"
#include "lint/ownership/api.h"

struct life {
    struct lint *lint;
    struct life_api api;
    const char *pass; /* its name */
};

/* What a function's result says. */
enum ending {
    ENDING_ZERO,
    ENDING_POSITIVE,
    ENDING_SUCCESS,
    ENDING_FAILURE,
    ENDING_UNKNOWN,
    ENDING_COUNT
};

/* An instruction or a block's exit, within the calls that lead to it. */
struct spot {
    const struct frame *frame;
    struct ir_pos pos;
    const struct ir_insn *insn; /* or NULL */
    const struct step *trace;
};

/* A place that creates, as reached by one chain of calls. */
struct site {
    uint32_t index;
    const struct life_call *call; /* NULL for an offer */
    const struct life_kind *kind;
    struct spot spot;
    uint64_t key;                 /* the same in every run, whatever the chain */
    VEC(struct spot) settlements; /* where some path releases, stores or hands over its objects */
    bool is_released, is_released_wrongly;
    bool is_released_through_event; /* an event may name its object, and that is released */
    /* Sets of endings of the run's own body, as bits. */
    unsigned released_at, kept_at;
};

enum object_state {
    OBJECT_LIVE = 1,
    OBJECT_FAILED, /* its creation did */
    OBJECT_RELEASED,
    OBJECT_SETTLED, /* released or taken over, and nothing more is known */
};

enum object_flag {
    FLAG_TESTED = 1 << 0,
    FLAG_MISTESTED = 1 << 1, /* by a test that its way of failing passes */
    FLAG_ESCAPED = 1 << 2,
    FLAG_COUNTED = 1 << 3,
    FLAG_OFFERED = 1 << 4,
    FLAG_REFUSED = 1 << 5,
    FLAG_MOVED = 1 << 6,          /* a cursor has advanced from it */
    FLAG_EARLIER_ROUND = 1 << 7,  /* released before a loop came round */
    FLAG_PART = 1 << 8,           /* memory that went with another object */
    FLAG_ABOUT_ANOTHER = 1 << 10, /* an event that is known not to be about the expected object */
    FLAG_BLOCKING = 1 << 9,       /* something that it uses has been released */
};

/* Immutable lists, shared between paths. */
struct holder {
    const struct holder *next;
    struct value address;
};

struct escape {
    const struct escape *next;
    const struct ir_insn *call;
    struct value container; /* none if the object itself was given */
    bool may_release;
    struct value status; /* the call's, if it is a number */
};

struct key_list {
    const struct key_list *next;
    uint64_t key;
};

/* A way to a value: from `base` through members, whose names give `route`. */
struct link {
    value_id base;
    uint64_t route;
    bool is_direct; /* through one member */
    uint64_t owner; /* then, a hash of the name of its struct; or 0 */
    bool is_local;  /* the base is a variable */
};

typedef VEC(struct link) link_vec;
typedef VEC(struct value) value_vec;

/* What does not keep paths apart. When they join, that of one of them goes on. */
struct history {
    const char *name;
    uint32_t name_depth; /* of the frame that gave the name */
    const struct ir_type *type;
    struct spot created, tested, released;
    value_vec uses;
    struct value host, channel;
    struct value length; /* of a list */
    struct value status; /* of its release */
    const struct holder *holders;
    const struct escape *escapes;
    const struct key_list *left_by; /* the callees that returned with it */
    link_vec links;                 /* as they were at its release */
    struct spot blocked;            /* the release of something that it uses */
    const char *blocked_name;
    const struct life_kind *blocked_kind;
    const struct ir_local *variable, *counter;
    bool is_cookie; /* stored as a number or a `void *` */
    bool is_stored_by_root;
    bool is_in_array; /* at an index that varies */
    bool is_copied;   /* into a second variable */
};

struct object {
    struct value value;
    enum object_state state;
    unsigned flags;
    const struct life_kind *kind;
    struct site *site; /* NULL if it was made outside the run */
    struct history history;
};

/* About the path as a whole. */
enum path_flag {
    PATH_DEFENSIVE = 1, /* a release failed, or a defensive branch was taken: leaks do not count */
    PATH_OBSCURED = 2,  /* code that was not followed may have filled in members */
    PATH_REBOUND = 4,   /* some object no longer uses what it was made with */
    PATH_OPENED_ELEMENT = 8, /* something was created from an element of a list */
};

struct candidate;

struct track {
    struct domain_run domain;
    struct task *task;
    const struct life_api *api;
    struct arena *arena;
    bool is_called, is_handed_out; /* the run's function: by name, and as an argument */
    VEC(struct site *) sites;
    struct map site_at;  /* by spot_key() */
    struct map untested; /* untested_call() by instruction */
    struct map traits;   /* by body */
    VEC(struct section) exits;
    struct section possible; /* clauses that hold on some path, which may not reach an exit */
    struct doubt doubt;      /* about the verdicts that are begun now */
    VEC(struct candidate *) candidates;
    VEC(struct build *) builds;
    VEC(struct disposal *) disposals;
    uint64_t edges; /* taken so far, by all paths */
    bool has_events, has_dropped_paths, has_dropped_exits;
    unsigned endings, endings_after_failure;
};

#endif
