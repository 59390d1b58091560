int create_for(const char *owner, int port);
#define create(port) create_for("me", port)
#define VERSIONED(name, version, ...) int __##name##_##version(__VA_ARGS__)
#define HANDLER(method) handler_##method
#define DROP(x) 0

int open_device(int number);

VERSIONED(open_device, 1_0, int number)
{
    return DROP(create_for);
}

VERSIONED(open_device, 1_1, int number)
{
    return create(number);
}

static int HANDLER(START)(void)
{
    return open_device(7);
}

int (*start)(void) = HANDLER(START);

#define EXPORT(name)              \
    extern __typeof__(name) name; \
    void *exported_##name = &name
EXPORT(start);
