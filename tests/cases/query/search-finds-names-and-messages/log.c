#define PREFIX "demo: "
#define HEX "llx"

int print(const char *format, ...);
void perror(const char *text);

int demo_post_send(int error)
{
    /* "send failed with error %d on the queue pair" is only a comment. */
    print(PREFIX "send failed with error %d "
                 "on queue pair %#" HEX "\n",
          error, 7ULL);
    print("send failed\n");
    return print("first line\nsecond line of %s\n", "device");
}

int demo_post_recv(void)
{
    perror("demo_create_channel");
    return demo_post_send(0);
}

struct Demo_device {
    int port;
};
