struct ring { int slots[4]; };
struct device { struct ring tx, rx, *extra; };

struct ring *ring_open(void);
void ring_init(struct ring *ring);
int ring_freeze(struct ring *ring);
void ring_thaw(struct ring *ring);
void ring_set(struct ring *ring, int speed);
void ring_close(struct ring *ring);
void ring_submit(struct ring *ring);
void enlist(struct ring *ring);

static void send_one(struct device *device) { ring_submit(&device->tx); }
static void send_all(struct device *device, int count) { while (count--) send_one(device); }
static int pause_tx(struct device *device) { return ring_freeze(&device->tx) ? -1 : 0; }
static void set_speed(struct ring *ring, int speed) { ring_set(ring, speed); }
static void finish(struct ring *ring) { ring_close(ring); }
static void finish_extra(struct device *device) { finish(device->extra); }
static void remember(struct ring *ring) { ring_thaw(ring); enlist(ring); }

static struct ring *make(void)
{
    struct ring *ring = ring_open();
    if (ring)
        ring_submit(ring);
    return ring;
}

void state_is_the_callers(struct device *device) { send_all(device, 2); }

void frozen_on_success(struct device *device)
{
    if (pause_tx(device) == 0)
        send_all(device, 2); /* wrong */
    else
        send_one(device);
}

void another_part(struct device *device)
{
    if (ring_freeze(&device->rx) == 0)
        send_all(device, 2);
}

void thawed(struct device *device)
{
    if (pause_tx(device))
        return;
    ring_thaw(&device->tx);
    send_one(device);
}

void behind_a_pointer(struct device *device)
{
    finish_extra(device);
    ring_submit(device->extra); /* wrong */
}

void chosen_by_an_argument(struct ring *fast, struct ring *stopped)
{
    ring_init(fast);
    set_speed(fast, 10);
    set_speed(stopped, 0);
    ring_submit(fast);
    ring_submit(stopped); /* wrong */
}

void never_opened(void)
{
    struct device device;
    send_one(&device); /* wrong */
}

int left_open(int early)
{
    struct ring *ring = make();
    if (!ring)
        return -1;
    if (early)
        return 1; /* wrong */
    finish(ring);
    return 0;
}

void handed_on(struct device *device)
{
    struct ring *ring = make();
    if (ring)
        remember(ring);
    device->extra = make();
}
