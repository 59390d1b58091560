/* The uses of members and of global lists that matter to races, with the locks held at each.
 *
 * A survey finds them in the text, and the stored member facts (db/accesses.h) give the locks. */
#ifndef LINT_CHECKS_MEMBER_USES_H
#define LINT_CHECKS_MEMBER_USES_H

#include "analyzers/solve/propagate.h"
#include "db/accesses.h"
#include "lint/formulas/watch.h"

enum use_kind {
    USE_STORES,
    USE_CLEARS, /* stores NULL */
    USE_TESTS,
    USE_TESTS_EARLY, /* and the object's lock is taken as the next thing */
    USE_FOLLOWS,     /* dereferences the pointer */
    USE_ENLISTS,     /* adds to the list that it heads */
    USE_WALKS,
};

struct member_use {
    enum use_kind kind;
    symbol_id thing;  /* a member, or a global */
    const char *name; /* of a global; else NULL */
    uint64_t owner;   /* a hash of the name of the member's struct */
    uint64_t whole;   /* likewise of the object that it is reached through; 0 in a global */
    uint64_t byte;    /* equal for stores of a constant to the flags of one byte; else 0 */
    struct ir_pos pos;
    bool is_pointer, takes_lock; /* the member; the function, by its own code */
    bool starts_loop;
    uint32_t lock_line; /* of USE_TESTS_EARLY */

    const struct function *function;
    access_lock_vec locks;
    access_lock_vec callers_locks; /* those that only some callers hold */
    access_lock_vec later_locks;   /* after `lock_line` */
};

typedef VEC(struct member_use) member_use_vec;

typedef VEC(const struct member_use *) use_list;

struct use_settings {
    const struct operation *owns, *enlists, *withdraws;
    string_vec owner_members, links;
};

struct member_uses {
    struct lint *lint;
    struct map by_thing; /* of use_list */
    struct map by_byte;  /* likewise, the stores to bit-fields */
    member_use_vec all;  /* by function */
    struct propagation upwards;
    struct map sharing; /* the answers of use_is_shared() */
};

void member_uses_survey(const struct watch *watch, const struct use_settings *settings,
                        struct task *task);
void member_uses_load(struct member_uses *uses, struct lint *lint);
void member_uses_free(struct member_uses *uses);

/* False if every chain of calls to the use has been in a function that sets such objects up or
 * frees them, and so has them to itself. */
bool use_is_shared(struct member_uses *uses, const struct member_use *use);
/* Likewise, but the chain must start at an interrupt, a timer or a tasklet. */
bool use_interrupts(struct member_uses *uses, const struct member_use *use);
/* True if some function has a variable of the member's struct. */
bool use_may_be_of_local(const struct member_uses *uses, const struct member_use *use);
/* True if its function takes entries off some list. */
bool use_may_empty_list(const struct member_uses *uses, const struct member_use *use);
/* It is reached through a pointer to its own struct. */
bool use_is_direct(const struct member_use *use);
/* `record` is a hash of a struct's name. */
bool use_lies_in(const struct member_use *use, uint64_t record);
/* NULL unless a lock of that class may be held. Equal classes are one pointer. */
const struct access_lock *use_lock(const access_lock_vec *locks, const char *class);

#endif
