/* Joins a stream to the event loop. */
#include "daemon/channel.h"

#include <unistd.h>

bool channel_open(Channel *channel, uv_loop_t *loop, int fd, void *owner,
                  void (*on_activity)(void *owner))
{
    if (uv_poll_init(loop, &channel->poll, fd) != 0) {
        close(fd);
        return false;
    }
    stream_init(&channel->stream, fd);
    channel->poll.data = owner;
    channel->events = 0;
    channel->on_activity = on_activity;
    return true;
}

static void on_poll(uv_poll_t *poll, int status, int events)
{
    Channel *channel = (Channel *)poll;
    if (status < 0) {
        /* The peer has gone, and libuv has stopped watching. What it sent can still be read. */
        channel->stream.broken = true;
        channel->events = 0;
        events = UV_READABLE;
    }
    if (events & UV_WRITABLE) {
        stream_flush(&channel->stream);
    }
    if (events & UV_READABLE) {
        stream_receive(&channel->stream);
    }
    channel->on_activity(poll->data);
}

void channel_watch(Channel *channel, bool reading)
{
    Stream *stream = &channel->stream;
    stream_flush(stream);
    int events = (reading && !stream->ended ? UV_READABLE : 0) |
                 (buffer_size(&stream->out) > 0 && !stream->broken ? UV_WRITABLE : 0);
    /* Each change costs two system calls. */
    if (events != channel->events) {
        channel->events = events;
        uv_poll_start(&channel->poll, events, on_poll);
    }
}
