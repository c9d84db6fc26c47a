/* Which results were hit, and when last: an open-addressed set, so that a hit writes nothing. */
#include "store/touches.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 256 };

static Touch *find_slot(const Touches *touches, const ResultKey *key)
{
    size_t mask = touches->capacity - 1;
    size_t at = format_spread_result(key) & mask;
    while (touches->slots[at].stamp && memcmp(&touches->slots[at].key, key, sizeof *key) != 0) {
        at = (at + 1) & mask;
    }
    return &touches->slots[at];
}

static bool grow(Touches *touches)
{
    Touches wider = {.capacity = touches->capacity ? touches->capacity * 2 : FIRST_CAPACITY,
                     .count = touches->count};
    if (touches->count >= TOUCHES_MAX || !(wider.slots = calloc(wider.capacity, sizeof(Touch)))) {
        return false;
    }
    for (size_t i = 0; i < touches->capacity; i++) {
        if (touches->slots[i].stamp) {
            *find_slot(&wider, &touches->slots[i].key) = touches->slots[i];
        }
    }
    free(touches->slots);
    *touches = wider;
    return true;
}

bool touches_note(Touches *touches, Touch touch)
{
    bool has_room = touches->count < touches->capacity / 2 || grow(touches);
    Touch *slot = touches->slots ? find_slot(touches, &touch.key) : NULL;
    if (!slot || !(slot->stamp || has_room)) {
        return false;
    }
    touches->count += !slot->stamp;
    touch.used |= slot->used;
    *slot = touch;
    return true;
}

bool touches_contain(const Touches *touches, const ResultKey *key)
{
    return touches->slots && find_slot(touches, key)->stamp;
}

static int compare_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(ResultKey));
}

void touches_sort(Touches *touches)
{
    size_t count = 0;
    for (size_t i = 0; i < touches->capacity; i++) {
        if (touches->slots[i].stamp) {
            touches->slots[count++] = touches->slots[i];
        }
    }
    if (count > 0) {
        qsort(touches->slots, count, sizeof(Touch), compare_keys);
    }
}

void touches_free(Touches *touches)
{
    free(touches->slots);
    *touches = (Touches){0};
}
