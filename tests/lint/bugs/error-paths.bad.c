/* A failure has an error code, undoes the steps before it, and reads nothing unset. */
#include "kernel.h"

struct device {
    void *table;
};

int add_ports(struct device *device);
int add_files(struct device *device);
int add_names(struct device *device);
void remove_ports(struct device *device);
void *find_table(struct device *device);
void drop(int *page);

int unwinds(struct device *device)
{
    int error = add_ports(device);

    if (error)
        return error;
    error = add_files(device);
    if (error)
        goto remove;
    error = add_names(device);
    if (error) /* BUG: unwind-incomplete */
        return error;
    return 0;
remove:
    remove_ports(device);
    return error;
}

int says_so(struct device *device)
{
    int error = add_ports(device);

    if (error)
        goto remove;
    device->table = find_table(device);
    if (!device->table) {
        goto remove; /* BUG: silent-failure */
    }
    return 0;
remove:
    remove_ports(device);
    return error;
}

int jumps_too_far(int *pages)
{
    int *page;

    if (step(1))
        goto failed;
    page = pages;
    if (step(2))
        goto failed;
    return 0;
failed:
    drop(page); /* BUG: unset-read */
    return -EINVAL;
}

static int read_key(int *key)
{
    if (step(3))
        return -EINVAL;
    *key = 1;
    return 0;
}

int drops_result(void)
{
    int key;

    read_key(&key);
    return key; /* BUG: unset-read */
}

struct request {
    struct request *parent;
    int *count;
};

void post(struct request *request)
{
    int count = 1;

    request->parent->count = &count; /* BUG: stack-escape */
}
