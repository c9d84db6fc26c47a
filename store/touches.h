/* What the loop has found out about entries in the file, and the writer has yet to act on. */
#ifndef SPVCACHE_STORE_TOUCHES_H
#define SPVCACHE_STORE_TOUCHES_H

#include "store/record.h"
#include "store/set.h"

enum { MAX_TOUCHES = 65536 };

typedef struct Touch {
    EntryKey key;
    bool damaged;
    LastUse use;
} Touch;

/* All zero is empty. */
typedef struct Touches {
    Touch *items; /* with room for the most, so that none moves */
    Set set;
} Touches;

static inline size_t touches_count(const Touches *touches)
{
    return touches->set.count;
}

Touch *touches_find(const Touches *touches, const EntryKey *key);

/* Finds the key's touch or adds one. NULL if there is no room. */
Touch *touches_add(Touches *touches, const EntryKey *key);

/* Puts the items in the order of the index. After this, none can be found or added. */
void touches_sort(Touches *touches);

void touches_free(Touches *touches);

#endif
