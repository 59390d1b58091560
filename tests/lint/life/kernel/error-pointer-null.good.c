/* An allocation fails as NULL. */
#include "kernel.h"

struct port {
    int number;
};

struct port *port_new(int number)
{
    struct port *port = kzalloc(sizeof *port, 0);

    if (!port)
        return ERR_PTR(-ENOMEM);
    port->number = number;
    return port;
}
