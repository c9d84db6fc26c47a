/*
 * Frames over a socket, with few system calls: one read brings many frames, small frames leave in
 * one write, and large ones go straight from where they lie. On a blocking socket the calls block.
 */
#ifndef SPVCACHE_DAEMON_STREAM_H
#define SPVCACHE_DAEMON_STREAM_H

#include "daemon/buffer.h"
#include "protocol/protocol.h"

typedef struct Stream {
    int fd;
    Buffer in;
    Buffer out;
    bool ended;  /* nothing more will arrive */
    bool broken; /* nothing more can be sent */
} Stream;

typedef struct Frame {
    ProtocolError error; /* if set, there is no body and the rest of the stream has no meaning */
    ProtocolHeader header;
    ProtocolBytes body; /* good until the next stream_receive */
} Frame;

void stream_init(Stream *stream, int fd);
/* Closes the socket and frees the buffers. */
void stream_destroy(Stream *stream);
/* Gives back the room that its buffers do not need. No frame may be in use. */
void stream_trim(Stream *stream);

/* Reads until a frame is whole or the socket has no more. */
void stream_receive(Stream *stream);
/* False unless a whole frame, or a bad header, is at the front. */
bool stream_peek(const Stream *stream, Frame *frame);
void stream_consume(Stream *stream, const Frame *frame);

/* Only copies, however large they are. */
void stream_append(Stream *stream, ProtocolBytes bytes);
/* Sends or copies both before it returns. What it copies waits for stream_flush. */
void stream_send(Stream *stream, ProtocolBytes head, ProtocolBytes tail);
void stream_flush(Stream *stream);

#endif
