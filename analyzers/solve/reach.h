/* What can lie below a function, by the graph alone: it holds for no fewer functions than the real
 * paths do, and so tells confirm() where to look. */
#ifndef ANALYZERS_SOLVE_REACH_H
#define ANALYZERS_SOLVE_REACH_H

#include "analyzers/solve/reading.h"

enum call_role {
    CALL_PASSES, /* what its targets reach, it reaches */
    CALL_HITS,
    CALL_STOPS,
};

struct reach_question {
    const struct reading *reading;
    enum call_role (*role)(const void *context, const struct call_record *call);
    const void *context;
    bool follows_doubts;
};

/* For each function, by its index: whether it can get to a call that hits. */
const bool *functions_reaching(const struct reach_question *question, struct arena *arena);
/* Whether the call hits, or one of its targets has its flag set. */
bool call_reaches(const struct reach_question *question, const struct call_record *call,
                  const bool *flags);

/* Whether every way to the function comes through `top`; with NULL, through some handler. */
bool is_only_below(const struct reading *reading, const struct function_record *function,
                   const struct function_record *top);

/* A bit for each number of a class; NULL is the empty set. */
typedef uint64_t *class_set;

/* The classes of the locks that each function can wait for, itself or below. */
struct lock_reach {
    const struct reading *reading;
    bool follows_doubts;
    struct map numbers;
    size_t class_count, words;
    class_set *sets; /* by function */
    struct arena arena;
};

/* The first two members must be filled in. */
void lock_reach_make(struct lock_reach *reach);
void lock_reach_free(struct lock_reach *reach);
/* `class_count` for a class that no call takes. */
size_t class_number(const struct lock_reach *reach, lock_class class);
/* Adds the classes that the call can wait for. */
void add_classes_below(const struct lock_reach *reach, const struct call_record *call,
                       class_set set);
/* True if `into` grew. */
bool class_set_join(const struct lock_reach *reach, class_set into, const uint64_t *from);

static inline bool class_set_has(const uint64_t *set, size_t number)
{
    return set && (set[number / 64] >> number % 64 & 1);
}

static inline void class_set_add(class_set set, size_t number)
{
    set[number / 64] |= UINT64_C(1) << number % 64;
}

static inline void class_set_remove(class_set set, size_t number)
{
    set[number / 64] &= ~(UINT64_C(1) << number % 64);
}

#endif
