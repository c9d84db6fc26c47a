/* A queue of bytes in one block: added at the end, taken from the front. All zero is empty. */
#ifndef SPVCACHE_DAEMON_BUFFER_H
#define SPVCACHE_DAEMON_BUFFER_H

#include "protocol/protocol.h"

typedef struct Buffer {
    uint8_t *data;
    size_t start;
    size_t end;
    size_t capacity;
    bool incomplete; /* something was left out for want of memory */
} Buffer;

static inline size_t buffer_size(const Buffer *buffer)
{
    return buffer->end - buffer->start;
}

static inline ProtocolBytes buffer_bytes(const Buffer *buffer)
{
    return (ProtocolBytes){buffer->data ? buffer->data + buffer->start : NULL, buffer_size(buffer)};
}

/* Makes room for `size` bytes after `end`, which may move the contents. False without memory. */
bool buffer_reserve(Buffer *buffer, size_t size);
/* Adds that many bytes, at least one, for the caller to fill. NULL without memory. */
uint8_t *buffer_extend(Buffer *buffer, size_t size);
bool buffer_append(Buffer *buffer, const void *data, size_t size);
/* The bytes stay readable until the next reserve or append. */
void buffer_consume(Buffer *buffer, size_t size);
/* Gives back its room if more than half is unused, which moves the contents. */
void buffer_trim(Buffer *buffer);
void buffer_free(Buffer *buffer);

#endif
