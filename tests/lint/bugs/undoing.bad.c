/* A failure undoes each step once, here or in a caller. */
#include "kernel.h"

struct device {
    int users, ids[4];
    void *ring, *tables[4];
};

int hw_alloc_domain(struct device *device, int *id);
void hw_free_domain(struct device *device, int id);

static void free_first_domain(struct device *device)
{
    hw_free_domain(device, device->ids[0]);
}

void shut_down(struct device *device)
{
    free_first_domain(device);
    device->users--;
}

int open_domain(struct device *device)
{
    int error = hw_alloc_domain(device, &device->ids[0]);

    if (error)
        return error;
    if (step(1)) { /* BUG: unwind-incomplete */
        return -EINVAL;
    }
    return 0;
}

static int leave_to_caller(struct device *device)
{
    if (hw_alloc_domain(device, &device->ids[0]))
        return -ENOMEM;
    if (step(1)) /* BUG: unwind-incomplete */
        return -EINVAL;
    return 0;
}

static int pass_on(struct device *device)
{
    return leave_to_caller(device);
}

int clean_up(struct device *device)
{
    int error = pass_on(device);

    if (error) {
        return error;
    }
    return 0;
}

int count_user(struct device *device)
{
    device->users++;
    if (step(2)) { /* BUG: unwind-incomplete */
        return -EINVAL;
    }
    return 0;
}

int fill_slot(struct device *device, int slot)
{
    int id;

    if (hw_alloc_domain(device, &id))
        return -ENOMEM;
    if (step(id)) {
        hw_free_domain(device, slot); /* BUG: unwind-incomplete */
        return -EINVAL;
    }
    return 0;
}

void roll_back(struct device *device, int failed)
{
    for (int i = failed - 1; i >= 0; i--)
        step(device->ids[failed]); /* BUG: unwind-incomplete */
}

static int make_ring(struct device *device)
{
    device->ring = kzalloc(64, GFP_KERNEL);
    if (!device->ring)
        return -ENOMEM;
    if (step(3)) {
        kfree(device->ring); /* BUG: freed-pointer-kept */
        return -EINVAL;
    }
    return 0;
}

void release(struct device *device)
{
    kfree(device->ring);
}

void handle_command(struct device *device)
{
    if (make_ring(device))
        step(4);
}

int stop_ring(struct device *given)
{
    struct device *device = NULL;

    if (step(5))
        goto failed;
    device = given;
    if (step(6))
        goto failed;
    return 0;
failed:
    device->ids[1] = 0; /* BUG: null-on-error-path */
    return -EINVAL;
}

struct attributes {
    int size, flags;
};

static int apply(const struct attributes *attributes)
{
    return step(attributes->size) + step(attributes->flags);
}

int configure(void)
{
    struct attributes attributes;

    attributes.size = 4;
    return apply(&attributes); /* BUG: unset-read */
}
