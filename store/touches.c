#include "store/touches.h"

#include <stdlib.h>

Touch *touches_find(const Touches *touches, const EntryKey *key)
{
    return set_find(&touches->set, key, sizeof *key);
}

Touch *touches_add(Touches *touches, const EntryKey *key)
{
    Touch *touch = touches_find(touches, key);
    if (touch || touches_count(touches) == MAX_TOUCHES) {
        return touch;
    }
    if (!touches->items && !(touches->items = malloc(MAX_TOUCHES * sizeof(Touch)))) {
        return NULL;
    }
    touch = &touches->items[touches_count(touches)];
    *touch = (Touch){.key = *key};
    return set_put(&touches->set, touch, sizeof *key) ? touch : NULL;
}

static int compare_keys(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(EntryKey));
}

void touches_sort(Touches *touches)
{
    if (touches->items) {
        qsort(touches->items, touches_count(touches), sizeof(Touch), compare_keys);
    }
}

void touches_free(Touches *touches)
{
    free(touches->items);
    free(touches->set.slots);
    *touches = (Touches){0};
}
