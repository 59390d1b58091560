#include "lint/checks/inputs.h"

static const struct input *input_of(const struct path *path, struct value base)
{
    return base.id ? (const struct input *)(uintptr_t)path_mark(path, base.id, SLOT_INPUT) : NULL;
}

void inputs_add(struct path *path, struct value address, int64_t size, bool needs_cover)
{
    struct input *input = path_alloc(path, sizeof *input);
    struct value base = value_base(path, address, &input->start);

    input->size = size;
    input->needs_cover = needs_cover;
    /* What lies behind a part of an allocated object is most likely no input. */
    if (address.id && (size >= 0 || !input->start || value_origin(path, base).kind == ORIGIN_LOCAL))
        path_set_mark(path, base.id, SLOT_INPUT, (uintptr_t)input);
}

const struct input *inputs_at(const struct path *path, struct value address)
{
    int64_t offset = 0;
    const struct input *input = input_of(path, value_base(path, address, &offset));

    if (input)
        return offset >= input->start && (input->size < 0 || offset - input->start < input->size)
                   ? input
                   : NULL;
    /* An element at an unknown index. */
    input = address.id ? input_of(path, value_root(path, address)) : NULL;
    return input && !input->start && input->size < 0 ? input : NULL;
}

bool inputs_within(const struct path *path, struct value address)
{
    return address.id && input_of(path, value_root(path, address));
}

void inputs_copy(struct path *path, struct value to, struct value from, int64_t size)
{
    if (from.id && inputs_at(path, from))
        inputs_add(path, to, size, false);
}

void inputs_trust(struct path *path, struct value address)
{
    if (address.id)
        path_set_mark(path, value_root(path, address).id, SLOT_INPUT, 0);
}
