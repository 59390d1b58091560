struct device { int ports, mtu; };
void see(int value);
int input(void);

int read_port(int *port)
{
    int n = input();
    if (n < 1 || n > 4)
        return -22;
    *port = n;
    return 0;
}

int check(unsigned n)
{
    return n > 100 ? -7 : 0;
}

void set_mtu(struct device *device, int mtu)
{
    device->mtu = mtu;
}

int one(void) { return 1; }
int two(void) { return 2; }

void out_parameter(void)
{
    int port = -1;
    if (read_port(&port))
        see(port);
    else
        see(port);
}

void checked_by_callee(unsigned n)
{
    int ret = check(n);
    if (ret)
        see(ret);
    else
        see(n);
}

void stored_by_callee(void)
{
    struct device device = {.ports = 2};
    set_mtu(&device, 1500);
    see(device.mtu + device.ports);
}

void through_a_pointer(int x)
{
    int (*get)(void) = x ? one : two;
    see(get());
}
