/* The list is freed through a saved copy. */
#include <string.h>
#include <infiniband/verbs.h>

int has_device(const char *name)
{
    struct ibv_device **list = ibv_get_device_list(NULL), **head = list;

    if (!list)
        return 0;
    for (; *list; list++)
        if (strcmp(ibv_get_device_name(*list), name) == 0) {
            return 1; /* BUG: list-leak */
        }
    ibv_free_device_list(head);
    return 0;
}
