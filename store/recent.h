/*
 * Copies of what is asked for again and again, which spare a hit most of its work. A copy is made
 * only the second time, since most modules are asked for just once. Each Recent holds one kind.
 */
#ifndef SPVCACHE_STORE_RECENT_H
#define SPVCACHE_STORE_RECENT_H

#include "store/record.h"

/* All zero is empty. */
typedef struct Recent {
    struct RecentSlot *slots;
    size_t bytes;
} Recent;

/*
 * The code that was packed as `packed`, or NULL. Good until the next change. It is found only by
 * what the file says of its entry now, so nothing here has to follow a removal or a replacement.
 */
const void *recent_find_code(const Recent *recent, const EntryKey *key, const Content *packed);
void recent_note_code(Recent *recent, const EntryKey *key, const Content *packed, const void *code);

/* The digest of the key's module, or none. Comparing every byte is quicker than making it anew. */
StoreDigest recent_find_digest(const Recent *recent, const StoreKey *key);
void recent_note_digest(Recent *recent, const StoreKey *key, StoreDigest digest);

void recent_free(Recent *recent);

#endif
