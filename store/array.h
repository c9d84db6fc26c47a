/* An array that grows. */
#ifndef SPVCACHE_STORE_ARRAY_H
#define SPVCACHE_STORE_ARRAY_H

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* All zero is empty. The owner frees `items`. */
typedef struct Array {
    void *items;
    size_t count;
    size_t capacity;
} Array;

/* 0 or ENOMEM. */
static inline int array_append(Array *array, const void *item, size_t size)
{
    if (array->count == array->capacity) {
        size_t capacity = 2 * array->capacity + 16;
        void *items = reallocarray(array->items, capacity, size);
        if (!items) {
            return ENOMEM;
        }
        array->items = items;
        array->capacity = capacity;
    }
    memcpy((char *)array->items + array->count++ * size, item, size);
    return 0;
}

static inline void array_sort(Array *array, size_t size, int (*compare)(const void *, const void *))
{
    if (array->count > 0) {
        qsort(array->items, array->count, size, compare);
    }
}

#endif
