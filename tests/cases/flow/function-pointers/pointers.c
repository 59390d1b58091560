struct ops {
    int (*send)(void);
    int (*other)(void);
};
struct public_ops {
    int (*transmit)(void);
};
struct id {
    int (*handler)(void);
};

static int send_a(void) { return 1; }
static int send_b(void) { return 2; }
static int unrelated(void) { return 3; }
static int passed(void) { return 4; }
static int chosen(void) { return 5; }
static int assigned(void) { return 6; }
static int returned(void) { return 7; }
static int in_table(void) { return 8; }

const struct ops ops_a = {.send = send_a, .other = unrelated};
const struct ops ops_b = {send_b};
static int (*const table[])(void) = {in_table};

void copy_ops(struct public_ops *to, struct ops *same, const struct ops *from)
{
    to->transmit = from->send;
    same->send = from->send;
}

static void set_handler(struct id *id, int (*handler)(void)) { id->handler = handler; }
static int (*pick(void))(void) { return returned; }

void create(struct id *id, int which)
{
    int (*handler)(void) = which ? chosen : pick();

    set_handler(id, passed);
    set_handler(id, handler);
    id->handler = assigned;
}

int dispatch(struct public_ops *ops, struct id *id, int index)
{
    int (*once)(void) = *(int (*volatile *)(void)) & id->handler;

    ops->transmit();
    once();
    return table[index]();
}
