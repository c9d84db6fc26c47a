#include "tools/common/byte_list.h"

#include "tools/common/alloc.h"

#include <stdlib.h>
#include <string.h>

uint8_t *byte_list_extend(ByteList *list, size_t size)
{
    if (!list->data || size > list->capacity - list->size) {
        list->capacity = list->size + size + list->size / 2 + 1;
        list->data = alloc_checked(realloc(list->data, list->capacity));
    }
    list->size += size;
    return list->data + list->size - size;
}

void byte_list_append(ByteList *list, const void *bytes, size_t size)
{
    if (size > 0)
        memcpy(byte_list_extend(list, size), bytes, size);
}
