#include <stddef.h>
#include <string.h>

struct cap { unsigned max_send, max_recv; };
struct attr { int state; struct cap cap; unsigned small : 3; int list[2]; };
struct outer { long before; struct attr attr; };
void see(int value);
void see_attr(struct attr *attr);
void unknown(void);
int global;

void members(int n)
{
    struct attr attr = {.state = 3, .cap.max_send = n & 0xff};
    attr.small = 9;
    attr.list[1] = 4;
    see_attr(&attr);
    see(attr.state);
}

void private_until_it_escapes(struct attr *p)
{
    struct attr own;
    memset(&own, 0, sizeof own);
    p->state = 1;
    global = 2;
    unknown();
    see(own.cap.max_recv + p->state * 0);
    see(p->state);
    see(global);
}

void other_member_is_no_alias(struct attr *p, struct attr *q)
{
    p->state = 1;
    q->cap.max_send = 2;
    see(p->state);
}

void same_member_may_be(struct attr *p, struct attr *q)
{
    p->state = 1;
    q->state = 2;
    see(p->state);
}

void container(struct attr *attr)
{
    struct outer *outer = (struct outer *)((char *)attr - offsetof(struct outer, attr));
    outer->attr.state = 5;
    struct attr copy = *attr;
    see(copy.state);
}
