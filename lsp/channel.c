#include "lsp/channel.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum {
    READ_SIZE = 64 << 10,
    KEPT_SIZE = 1 << 20,
};

static void empty(struct strbuf *buffer)
{
    if (buffer->capacity > KEPT_SIZE)
        strbuf_free(buffer);
    strbuf_truncate(buffer, 0);
}

static bool is_passing(void)
{
    return errno == EAGAIN || errno == EINTR;
}

bool channel_read(struct channel *channel)
{
    struct strbuf *input = &channel->input;

    if (channel->taken == input->length) {
        empty(input);
    } else if (channel->taken) {
        memmove(input->data, input->data + channel->taken, input->length - channel->taken);
        input->length -= channel->taken;
    }
    channel->taken = 0;
    strbuf_reserve(input, READ_SIZE);
    ssize_t count = read(channel->from, input->data + input->length, READ_SIZE);
    if (count > 0)
        input->length += count;
    return count > 0 || (count < 0 && is_passing());
}

const char *channel_input(const struct channel *channel, size_t *length)
{
    *length = channel->input.length - channel->taken;
    return strbuf_text(&channel->input) + channel->taken;
}

bool channel_write(struct channel *channel)
{
    struct strbuf *output = &channel->output;
    bool is_heard = true;

    while (is_heard && channel->sent < output->length) {
        ssize_t count =
            write(channel->to, output->data + channel->sent, output->length - channel->sent);
        if (count < 0 && is_passing())
            return true;
        is_heard = count > 0;
        channel->sent += count;
    }
    empty(output);
    channel->sent = 0;
    return is_heard;
}

void channel_flush(struct channel *channel)
{
    while (channel_write(channel) && channel->output.length)
        poll(&(struct pollfd){channel->to, POLLOUT, 0}, 1, -1);
}

void channel_free(struct channel *channel)
{
    strbuf_free(&channel->input);
    strbuf_free(&channel->output);
    channel->taken = channel->sent = 0;
}
