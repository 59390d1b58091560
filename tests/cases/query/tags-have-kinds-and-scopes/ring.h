#define RING_SIZE 8

enum side {
    SEND,
    RECV
};

typedef struct ring {
    union slot *slots;
    int head;
} ring_t;

union slot {
    int head;
    enum side side; /* a/b \ */
};

int ring_push(ring_t *ring);
