/* Sizes and masks fit their buffers. */
#include "kernel.h"

struct ring {
    unsigned char label[3];
    int count, slots[8];
    unsigned long *used;
};

void copies(struct ring *ring, unsigned label)
{
    char name[8];

    memcpy(ring->label, &label, sizeof *ring->label); /* BUG: wrong-size */
    scnprintf(name, 16, "%u", label); /* BUG: wrong-size */
    ring->used = kzalloc((ring->count + 7) / 8, GFP_KERNEL); /* BUG: wrong-size */
}

long show(void *to, long *at, int value)
{
    char text[11];
    int length = snprintf(text, sizeof text, "%d\n", value);

    return simple_read_from_buffer(to, 100, at, text, length); /* BUG: wrong-size */
}

void rotate(struct ring *ring)
{
    for (int i = 0; i < ring->count; i++)
        ring->slots[(i + 1) & ring->count] = i; /* BUG: wrong-size */
}
