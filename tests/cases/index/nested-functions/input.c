void see(int);
void run(void (*)(void));
static int helper(int n) { see(n); return n; }
static void called_by_outer(int n) { see(n); }
static void logged(int level) { see(level); }
static void handed_out(int n) { see(n); }
static void pointed_to(int n) { see(n); }
static void (*pointer)(int) = pointed_to;
void keep(void (*)(int));
static int total;
#define LOG(level) logged(level)

int outer(int base)
{
    int changed = 1;
    int inner(int n) { changed = 2; return helper(base + n); }
    void callback(void)
    {
        LOG(inner(3));
        keep(handed_out);
        pointer(4);
        total++;
    }

    inner(1);
    called_by_outer(1);
    see(changed);
    run(callback);
    return changed;
}

int other(void)
{
    int inner(void) { return 7; }
    return inner();
}

void after(void)
{
    helper(0);
    called_by_outer(0);
    logged(0);
    handed_out(0);
    pointed_to(0);
    total = 0;
    see(outer(0));
    see(total);
}

#define LAMBDA(type, rest) ({ type lambda rest lambda; })
static void in_lambda(int n) { see(n); }
void with_lambda(void) { LAMBDA(void, (int n) { in_lambda(n); })(1); }
void without_lambda(void) { in_lambda(0); }
