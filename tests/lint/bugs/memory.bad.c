/* Memory is tested, freed once, and not used afterwards. */
#include "kernel.h"

struct item {
    struct list_head link;
    int value;
    char *name;
};

int after_free(void)
{
    struct item *item = kzalloc(sizeof *item, GFP_KERNEL);

    if (!item)
        return -ENOMEM;
    kfree(item);
    return item->value; /* BUG: use-after-free */
}

int untested(struct list_head *items)
{
    struct item *item = kzalloc(sizeof *item, GFP_KERNEL);

    item->value = 1; /* BUG: unchecked-allocation */
    list_add(&item->link, items);
    return 0;
}

int leak(struct item **out)
{
    struct item *item = kzalloc(sizeof *item, GFP_KERNEL);

    if (!item)
        return -ENOMEM;
    if (step(1)) {
        return -EINVAL; /* BUG: memory-leak */
    }
    *out = item;
    return 0;
}

int enrol(struct list_head *link);

int refused(void)
{
    struct item *item = kzalloc(sizeof *item, GFP_KERNEL);

    if (!item)
        return -ENOMEM;
    item->link.next = &item->link;
    int error = enrol(&item->link);

    if (error)
        return error; /* BUG: memory-leak */
    return 0;
}

void drain(struct list_head *items)
{
    while (items->next != items) {
        struct item *item = container_of(items->next, struct item, link);

        list_del(&item->link);
        kfree(item);
    }
}

static int name_item(struct item *item)
{
    item->name = kzalloc(8, GFP_KERNEL);
    if (!item->name)
        return -ENOMEM;
    if (step(2)) {
        kfree(item->name);
        return -EINVAL;
    }
    return 0;
}

static void clear_item(struct item *item)
{
    kfree(item->name);
}

int left_for_destructor(struct item *item)
{
    int error = name_item(item);

    if (error)
        clear_item(item); /* BUG: use-after-free */
    return error;
}
