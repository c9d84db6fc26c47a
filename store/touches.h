/* Which results were hit, and when last, since the writer last saved that. */
#ifndef SPVCACHE_STORE_TOUCHES_H
#define SPVCACHE_STORE_TOUCHES_H

#include "store/format.h"

/* Bounds the memory. Hits on further results are not noted until the writer has taken these. */
enum { TOUCHES_MAX = 1 << 16 };

typedef struct Touch {
    ResultKey key;
    uint64_t stamp; /* 0 in an empty slot */
    bool used;      /* by an application, and not just found by a warm-up */
} Touch;

/* All zero is empty. */
typedef struct Touches {
    Touch *slots;
    size_t capacity;
    size_t count;
} Touches;

/* False if there is no room for it. */
bool touches_note(Touches *touches, Touch touch);
bool touches_contain(const Touches *touches, const ResultKey *key);
/* Moves the touches to the first `count` slots, in the tables' order. Only freeing may follow. */
void touches_sort(Touches *touches);
void touches_free(Touches *touches);

#endif
