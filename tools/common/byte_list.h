#ifndef SPVCACHE_TOOLS_COMMON_BYTE_LIST_H
#define SPVCACHE_TOOLS_COMMON_BYTE_LIST_H

#include <stddef.h>
#include <stdint.h>

/* Bytes that grow at their end. All zero is empty; its owner frees `data`. */
typedef struct ByteList {
    uint8_t *data;
    size_t size;
    size_t capacity;
} ByteList;

/* Adds that many unset bytes, and returns the first. */
uint8_t *byte_list_extend(ByteList *list, size_t size);

void byte_list_append(ByteList *list, const void *bytes, size_t size);

#endif
