enum state { RESET, INIT, READY, FAILED };
enum access { READ = 1, WRITE = 2, ATOMIC = 4 };

void set_state(enum state state);
void allow(enum access access);
void count(int number);

#define BOTH(a, b) (count(a), count(b))

void run(enum state state, int wide)
{
    if (state <= INIT)
        set_state(state);
    set_state(2);
    set_state(9);
    allow(wide ? 5 : 2);
    BOTH(-3, 7);
}
