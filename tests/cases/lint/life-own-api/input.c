struct pool;
struct buffer {
    int length;
};

struct buffer *pool_get(struct pool *pool);
void pool_put(struct pool *pool, struct buffer *buffer);

int measure(struct pool *pool, int limit)
{
    struct buffer *buffer = pool_get(pool);

    if (buffer->length > limit)
        return -1;
    pool_put(pool, buffer);
    return buffer->length;
}
