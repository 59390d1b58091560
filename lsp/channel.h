/* A buffered connection that never makes the server wait for its peer. */
#ifndef LSP_CHANNEL_H
#define LSP_CHANNEL_H

#include "base/strbuf.h"

struct channel {
    int from, to; /* descriptors that do not block; they may be the same */
    struct strbuf input, output;
    size_t taken, sent; /* of those */
};

/* Reads what has come. False at the end of the stream. */
bool channel_read(struct channel *channel);
/* What was read and not yet taken; valid until the next read. */
const char *channel_input(const struct channel *channel, size_t *length);

/* Writes as much of `output` as goes at once. If the peer is gone, drops it and returns false. */
bool channel_write(struct channel *channel);
/* Waits until all is written. */
void channel_flush(struct channel *channel);

/* Leaves the descriptors open. */
void channel_free(struct channel *channel);

#endif
