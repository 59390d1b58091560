/* An object is used only while a lock, a grace period or a reference keeps it. */
#include "kernel.h"

struct region {
    struct kref ref;
    struct rcu_head rcu;
};
struct counter {
    struct kref ref;
    struct list_head node;
    int id;
};
struct table {
    struct lock lock;
    struct xarray regions, counters;
    struct list_head all;
} table;

void free_later(struct rcu_head *head);

static void release_region(struct kref *ref)
{
    struct region *region = container_of(ref, struct region, ref);

    call_rcu(&region->rcu, free_later);
}

void put_region(struct region *region)
{
    kref_put(&region->ref, release_region);
}

struct region *find_region(int id)
{
    rcu_read_lock();
    struct region *region = xa_load(&table.regions, id);

    if (region && !kref_get_unless_zero(&region->ref))
        region = NULL;
    rcu_read_unlock();
    return region;
}

static void withdraw(struct counter *counter)
{
    xa_erase(&table.counters, counter->id);
}

static void release_counter(struct kref *ref)
{
    withdraw(container_of(ref, struct counter, ref));
}

void put_counter(struct counter *counter)
{
    kref_put(&counter->ref, release_counter);
}

struct counter *find_counter(int id)
{
    struct counter *counter = xa_load(&table.counters, id);

    return counter && kref_get_unless_zero(&counter->ref) ? counter : NULL;
}

static struct counter *search(int id)
{
    for (struct list_head *at = table.all.next; at != &table.all; at = at->next) {
        struct counter *counter = container_of(at, struct counter, node);

        if (counter->id == id)
            return counter;
    }
    return NULL;
}

void hold_listed(int id)
{
    spin_lock(&table.lock);
    struct counter *counter = search(id);

    if (counter)
        kref_get(&counter->ref);
    spin_unlock(&table.lock);
}

struct net_device *dev_get_by_index_rcu(void *net, int index);

int read_mtu(struct net_device *device, int index)
{
    rcu_read_lock();
    if (index)
        device = dev_get_by_index_rcu(NULL, index);
    int mtu = device ? device->mtu : 0;

    rcu_read_unlock();
    return mtu;
}

struct sk_buff {
    int len;
};
struct sender {
    struct sk_buff *skb;
};
int dev_queue_xmit(struct sk_buff *skb);

static void send_if_up(struct sk_buff *skb, int is_up)
{
    if (is_up)
        dev_queue_xmit(skb);
}

int send_and_count(struct sender *sender, int is_up)
{
    struct sk_buff *skb = sender->skb;
    int length = skb->len;

    send_if_up(skb, is_up);
    return length;
}

struct kobject {
    const char *name;
};
struct port {
    int number;
    struct kobject kobject;
};
int kobject_init_and_add(struct kobject *kobject);
void kobject_put(struct kobject *kobject);

void add_port(struct port *port)
{
    if (kobject_init_and_add(&port->kobject))
        kobject_put(&port->kobject);
}
