#include <stdio.h>
#include <stdlib.h>

struct port { int number; char name[16]; };
void see_text(const char *text);
void see_bytes(void *bytes);
void see_size(size_t size);
struct port ports[4];

void strings(int x, struct port *port)
{
    char buffer[32];
    char greeting[8] = "hi";
    see_text("ib_iser");
    see_text(x ? "up" : "down");
    see_text(greeting);
    see_text(port->name + 4);
    snprintf(buffer, sizeof buffer, "%d", x);
    see_text(buffer);
}

void objects(unsigned n)
{
    struct port *port = malloc(sizeof *port);
    see_bytes(port);
    if (port && n <= 8) {
        see_bytes(port->name);
        see_bytes(calloc(n, 4));
    }
    see_bytes(&ports[1]);
    see_size(n * sizeof *port);
    n++;
    see_size(n);
}
