/* A helper that does not return is a test. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <infiniband/verbs.h>

void die(const char *why);

static void need(bool holds)
{
    if (!holds)
        exit(1);
}

struct ibv_context *first_device(void)
{
    struct ibv_device **list = ibv_get_device_list(NULL);
    struct ibv_context *context;

    need(list != NULL);
    need(list[0] != NULL);
    context = ibv_open_device(list[0]);
    if (!context)
        die("no device");
    ibv_free_device_list(list);
    printf("%d vectors\n", context->num_comp_vectors);
    return context;
}
