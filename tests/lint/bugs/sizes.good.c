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

    memcpy(ring->label, &label, sizeof ring->label);
    scnprintf(name, sizeof name, "%u", label);
    ring->used = kzalloc((ring->count + 63) / 64 * sizeof(long), GFP_KERNEL);
}

long show(void *to, long *at, int value)
{
    char text[11];
    int length = scnprintf(text, sizeof text, "%d\n", value);

    return simple_read_from_buffer(to, 100, at, text, length);
}

void rotate(struct ring *ring)
{
    for (int i = 0; i < ring->count; i++)
        ring->slots[(i + 1) & (ring->count - 1)] = i;
}
