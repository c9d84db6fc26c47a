#include "tools/common/numbers.h"

#include <stdlib.h>

static int compare(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first;
    uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

void numbers_sort(uint64_t *numbers, size_t count)
{
    if (count > 0)
        qsort(numbers, count, sizeof *numbers, compare);
}

size_t numbers_below(const uint64_t *sorted, size_t count, uint64_t bound)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (sorted[middle] < bound)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}
