/* What a generated program calls. probes.c is not indexed: it checks the facts as the program runs.
 */
#ifndef PROBES_H
#define PROBES_H

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct inner {
    int16_t x;
    uint32_t y;
};

struct record {
    int32_t a;
    uint8_t b;
    int64_t c;
    uint32_t low : 3;
    int32_t high : 5;
    struct inner in;
    union {
        uint32_t word;
        uint8_t bytes[4];
    };
    int32_t list[4];
    struct record *next;
    int32_t (*op)(int32_t, uint8_t, struct record *, int32_t *);
    pthread_mutex_t lock;
};

extern pthread_mutex_t m0, m1, m2;
extern struct record g0, g1;

void run(int32_t v0, uint8_t v1, int64_t wide);

void see_signed(int line, int64_t value);
void see_unsigned(int line, uint64_t value);
void see_int(int line, int32_t value);
void see_pointer(int line, const void *value);
void see_record(int line, const struct record *value);
void see_text(int line, const char *value);
/* `size` is the true number of bytes from `value` to the end of its object. */
void see_buffer(int line, const void *value, size_t size);
int64_t input(void);
/* Unknown code: it keeps the pointer, and later writes through it and to the global records. */
void keep(int32_t *pointer);
void disturb(void);
/* Unknown code that calls the function at once. */
void call_back(void (*function)(void));

#endif
