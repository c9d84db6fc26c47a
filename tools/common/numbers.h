/* Sorted arrays of 64-bit numbers. An empty one may be NULL. */
#ifndef SPVCACHE_TOOLS_COMMON_NUMBERS_H
#define SPVCACHE_TOOLS_COMMON_NUMBERS_H

#include <stddef.h>
#include <stdint.h>

void numbers_sort(uint64_t *numbers, size_t count);

/* How many are less than `bound`. */
size_t numbers_below(const uint64_t *sorted, size_t count, uint64_t bound);

#endif
