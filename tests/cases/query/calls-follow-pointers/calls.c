struct connection {
    int (*handler)(struct connection *connection);
};

int external(void);
int dispatch(struct connection *connection, int (*unknown)(void));

static int leaf(void)
{
    return external();
}

static int on_event(struct connection *connection)
{
    return leaf() + leaf() + dispatch(connection, 0);
}

static int on_close(struct connection *connection)
{
    return on_event(connection);
}

int dispatch(struct connection *connection, int (*unknown)(void))
{
    unknown();
    return connection->handler(connection);
}

static void open_with(struct connection *connection, int (*handler)(struct connection *))
{
    connection->handler = handler;
}

#define OPEN(connection, name) open_with(connection, on_##name)

int start(struct connection *connection)
{
    OPEN(connection, event);
    OPEN(connection, close);
#if 0
    on_event(connection);
#endif
    return dispatch(connection, 0);
}
