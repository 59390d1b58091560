void sink(int value);

static void closed(int value) { sink(value); }
void exported(int value) { sink(value); }
static void below_exported(int value, int fixed) { sink(value); sink(fixed); }
void passes_on(int value) { below_exported(value, 5); }

/* Its indexed caller never takes the branch, but others may. */
void guarded(int flag)
{
    if (flag)
        sink(77);
}

static void through_pointer(int value) { sink(value); }
static void given_away(int value) { sink(value); }
static void counts_down(int value) { sink(value); if (value > 0) counts_down(value - 1); }

void elsewhere(void (*callback)(int));

void start(void)
{
    void (*pointer)(int) = through_pointer;

    closed(1);
    closed(3);
    exported(4);
    passes_on(6);
    guarded(0);
    pointer(8);
    given_away(9);
    elsewhere(given_away);
    counts_down(2);
}
