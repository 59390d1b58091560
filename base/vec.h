/* Growable arrays. A zeroed one is empty. The macros evaluate `vec` more than once.
 *
 *     VEC(int) numbers = {0};
 *     VEC_PUSH(&numbers, 7);
 *     VEC_EACH (number, &numbers)
 *         printf("%d\n", *number);
 *     VEC_FREE(&numbers);
 */
#ifndef BASE_VEC_H
#define BASE_VEC_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/arena.h"

#define VEC(type)               \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* Takes a compound literal too. Pushing moves the items, so pointers to them go stale. */
#define VEC_PUSH(vec, ...) VEC_PUSH_IN(NULL, vec, __VA_ARGS__)

/* For an array that lives in `arena` from its first item on; it needs no VEC_FREE. */
#define VEC_PUSH_IN(arena, vec, ...)                                                       \
    do {                                                                                   \
        __typeof__(*(vec)->items) vec_item_ = (__VA_ARGS__);                               \
        if ((vec)->count == (vec)->capacity)                                               \
            (vec)->items =                                                                 \
                vec_grow(arena, (void *)(vec)->items, &(vec)->capacity, sizeof vec_item_); \
        (vec)->items[(vec)->count++] = vec_item_;                                          \
    } while (0)

#define VEC_EACH(item, vec)                              \
    for (__typeof__(*(vec)->items) *item = (vec)->items; \
         item && item < (vec)->items + (vec)->count; item++)

#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])

#define VEC_SORT(vec, compare)                                                               \
    ((vec)->count ? qsort((void *)(vec)->items, (vec)->count, sizeof *(vec)->items, compare) \
                  : (void)0)

/* Of neighbours that `compare` finds equal, keeps the first. */
#define VEC_UNIQUE(vec, compare) \
    ((vec)->count = vec_unique((void *)(vec)->items, (vec)->count, sizeof *(vec)->items, compare))

/* In a sorted array: an item that equals `*key`, or NULL. */
#define VEC_SEARCH(vec, key, compare)                                                          \
    ((__typeof__((vec)->items))((vec)->count                                                   \
                                    ? bsearch((const void *)(key), (const void *)(vec)->items, \
                                              (vec)->count, sizeof *(vec)->items, compare)     \
                                    : NULL))

#define VEC_FREE(vec) \
    (free((void *)(vec)->items), (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)

/* -1, 0 or 1, for sort functions. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef VEC(const char *) string_vec;

/* Sorts a string_vec bytewise. */
int compare_strings(const void *a, const void *b);
/* False for a NULL `text`. */
bool strings_include(const string_vec *strings, const char *text);

typedef VEC(int64_t) id_vec;

/* Sorts an id_vec. */
int compare_ids(const void *a, const void *b);

size_t vec_unique(void *items, size_t count, size_t item_size,
                  int (*compare)(const void *, const void *));
NEVER_NULL void *vec_grow(struct arena *arena, void *items, size_t *capacity, size_t item_size);

#endif
