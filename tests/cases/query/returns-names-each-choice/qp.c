#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

struct attr {
    int port, timeout, mode;
};

int elsewhere(void);

static inline void *error_pointer(long error) { return (void *)error; }
static inline long pointer_error(const void *pointer) { return (long)pointer; }
static inline bool is_error(const void *pointer) { return (unsigned long)pointer >= -4095UL; }

static bool mask_is_ok(int mask)
{
    if (mask & 8)
        return false;
    return true;
}

static int check(const struct attr *attr, int mask, bool is_strict)
{
    if (mask & 1) {
        if (attr->port > 2 || attr->port < 1) {
            printf("invalid port %d\n", attr->port);
            goto bad;
        }
    }
    if (is_strict && attr->timeout > 31)
        goto bad;
    if (!mask_is_ok(mask))
        goto bad;
    switch (attr->mode) {
    case 1:
        puts("old mode");
    case 2:
        return -EOPNOTSUPP;
    case 3:
        break;
    default:
        return -ERANGE;
    }
    return 0;
bad:
    return -EINVAL;
}

static void *find(int port)
{
    if (port == 7)
        return error_pointer(-ENODEV);
    return stdout;
}

int modify(const struct attr *attr, int mask)
{
    int err = -EBUSY;
    void *found;

    if (mask & 16)
        goto out;
    found = find(attr->port);
    if (is_error(found))
        return pointer_error(found);
    err = check(attr, mask, false);
    if (err == -ERANGE)
        err = -EDOM;
    if (!err)
        err = elsewhere();
out:
    return err;
}

static int reserve(int count)
{
    if (count < 0) {
        errno = EINVAL;
        return -1;
    }
    return 0;
}

static int command(int count)
{
    if (count == 5) {
        errno = EINVAL;
        return errno;
    }
    return 0;
}

void *create(int count)
{
    if (reserve(count) || command(count))
        return NULL;
    if (count > 9) {
        errno = E2BIG;
        return NULL;
    }
    return stdout;
}
