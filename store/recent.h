/*
 * Unpacked copies of the results that are asked for again and again. A copy is found only by what
 * the file says of its entry now, so nothing here has to follow a removal or a replacement.
 */
#ifndef SPVCACHE_STORE_RECENT_H
#define SPVCACHE_STORE_RECENT_H

#include "store/record.h"

/* All zero is empty. */
typedef struct Recent {
    struct RecentSlot *slots;
    size_t bytes;
} Recent;

/* The code that was packed as `packed`, or NULL. Good until the next call of the other two. */
const void *recent_find(const Recent *recent, const EntryKey *key, const Content *packed);

/* It copies the code only the second time, since most results are asked for just once. */
void recent_note(Recent *recent, const EntryKey *key, const Content *packed, const void *code);

void recent_free(Recent *recent);

#endif
