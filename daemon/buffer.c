/* A queue of bytes. */
#include "daemon/buffer.h"

#include <stdlib.h>
#include <string.h>

bool buffer_reserve(Buffer *buffer, size_t size)
{
    if (buffer->capacity - buffer->end >= size) {
        return true;
    }
    if (buffer->start > 0) {
        memmove(buffer->data, buffer->data + buffer->start, buffer_size(buffer));
        buffer->end -= buffer->start;
        buffer->start = 0;
    }
    /* With slack in proportion to the contents, they are moved or copied only now and then. */
    size_t capacity = buffer->end + buffer->end / 2 + size;
    if (capacity > buffer->capacity) {
        uint8_t *data = realloc(buffer->data, capacity);
        if (!data) {
            buffer->incomplete = true;
            return false;
        }
        buffer->data = data;
        buffer->capacity = capacity;
    }
    return true;
}

uint8_t *buffer_extend(Buffer *buffer, size_t size)
{
    if (!buffer_reserve(buffer, size)) {
        return NULL;
    }
    buffer->end += size;
    return buffer->data + buffer->end - size;
}

bool buffer_append(Buffer *buffer, const void *data, size_t size)
{
    uint8_t *added = size > 0 ? buffer_extend(buffer, size) : NULL;
    if (added) {
        memcpy(added, data, size);
    }
    return added || size == 0;
}

void buffer_consume(Buffer *buffer, size_t size)
{
    buffer->start += size;
    if (buffer->start == buffer->end) {
        buffer->start = buffer->end = 0;
    }
}

void buffer_trim(Buffer *buffer)
{
    size_t size = buffer_size(buffer);
    /* A new block, since shrinking in place would leave holes just too small to use again. */
    Buffer smaller = {0};
    if (2 * size < buffer->capacity &&
        buffer_append(&smaller, buffer->data + buffer->start, size)) {
        free(buffer->data);
        *buffer = smaller;
    }
}

void buffer_free(Buffer *buffer)
{
    free(buffer->data);
    *buffer = (Buffer){0};
}
