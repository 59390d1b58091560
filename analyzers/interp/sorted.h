/* Keeping a VEC on the heap in order. */
#ifndef ANALYZERS_INTERP_SORTED_H
#define ANALYZERS_INTERP_SORTED_H

#include <string.h>

#include "base/vec.h"

/* Sets `at` to the first index whose `item` is not `is_before`. */
#define VEC_BISECT(vec, at, item, is_before)                                \
    do {                                                                    \
        (at) = 0;                                                           \
        for (size_t end_ = (vec)->count; (at) < end_;) {                    \
            size_t middle_ = ((at) + end_) / 2;                             \
            const __typeof__(*(vec)->items) *item = &(vec)->items[middle_]; \
            if (is_before)                                                  \
                (at) = middle_ + 1;                                         \
            else                                                            \
                end_ = middle_;                                             \
        }                                                                   \
    } while (0)

#define VEC_INSERT(vec, at, ...)                                   \
    do {                                                           \
        __typeof__(*(vec)->items) inserted_ = (__VA_ARGS__);       \
        VEC_PUSH(vec, inserted_);                                  \
        memmove(&(vec)->items[(at) + 1], &(vec)->items[at],        \
                ((vec)->count - 1 - (at)) * sizeof *(vec)->items); \
        (vec)->items[at] = inserted_;                              \
    } while (0)

#define VEC_REMOVE(vec, at, how_many)                                \
    do {                                                             \
        (vec)->count -= (how_many);                                  \
        memmove(&(vec)->items[at], &(vec)->items[(at) + (how_many)], \
                ((vec)->count - (at)) * sizeof *(vec)->items);       \
    } while (0)

#define VEC_KEEP_IF(vec, item, is_kept)        \
    do {                                       \
        size_t kept_ = 0;                      \
        VEC_EACH (item, vec)                   \
            if (is_kept)                       \
                (vec)->items[kept_++] = *item; \
        (vec)->count = kept_;                  \
    } while (0)

#define VEC_ASSIGN(vec, from)                                                                    \
    do {                                                                                         \
        while ((vec)->capacity < (from)->count)                                                  \
            (vec)->items = vec_grow(NULL, (vec)->items, &(vec)->capacity, sizeof *(vec)->items); \
        (vec)->count = (from)->count;                                                            \
        if ((vec)->count)                                                                        \
            memcpy((vec)->items, (from)->items, (vec)->count * sizeof *(vec)->items);            \
    } while (0)

#endif
