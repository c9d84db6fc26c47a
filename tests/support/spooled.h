/* Reads what a layer has spooled. It makes no assertion and keeps no heap. */
#ifndef SPVCACHE_TESTS_SUPPORT_SPOOLED_H
#define SPVCACHE_TESTS_SUPPORT_SPOOLED_H

#include "recording/spool.h"

enum { SPOOLED_MOST = 4096 };

/* Zeroed, it is empty. */
typedef struct Spooled {
    unsigned objects[OBJECT_SHADERS + 1]; /* distinct, by kind */
    unsigned uses;                        /* distinct */
    unsigned environments;
    unsigned repeats; /* of objects and uses */
    unsigned faults;  /* entries that are damaged, or came before something that they need */
    size_t key_count;
    uint64_t keys[SPOOLED_MOST];
} Spooled;

/* Drains the spool in that folder, and adds to `spooled`. */
void spooled_read(Spooled *spooled, const char *folder);

/* As if a writer had been killed in each, so that batches become files. */
void spooled_take_slots(const char *folder);

bool spooled_has(const Spooled *spooled, uint64_t key);

#endif
