/* The generators' random numbers, the same on every machine. */
#ifndef RANDOM_H
#define RANDOM_H

#include <stdint.h>

static uint64_t random_state;

static inline void seed_random(uint64_t seed)
{
    random_state = seed * 0x9e3779b97f4a7c15U;
}

static inline unsigned below(unsigned limit)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(random_state >> 33) % limit;
}

static inline const char *pick(const char *const *choices, unsigned count)
{
    return choices[below(count)];
}

#define PICK(...)                            \
    pick((const char *const[]){__VA_ARGS__}, \
         sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *))

#endif
