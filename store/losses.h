/*
 * What each owner has lost since the store was opened. A warm-up is named by the time of its start,
 * so two times tell every warm-up, however many there are, how it has fared.
 */
#ifndef SPVCACHE_STORE_LOSSES_H
#define SPVCACHE_STORE_LOSSES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct Loss {
    struct Loss *next;
    uint32_t owner;
    uint64_t lost_until; /* see StoreStats */
    uint64_t full_until;
    bool damaged; /* a value was, and the owner's generation has yet to change for that */
} Loss;

/* The head of the list holds what befell everybody. All zero is empty. */
typedef Loss Losses;

/* Times only move forward. Without memory, the loss is charged to everybody. */
void losses_add(Losses *losses, Loss loss);
void losses_add_for_all(Losses *losses, uint64_t lost_until);
Loss losses_of(const Losses *losses, uint32_t owner);
/* Names an owner with `damaged` set, and resets that. False if there is none. */
bool losses_take_damaged(Losses *losses, uint32_t *owner);
void losses_free(Losses *losses);

#endif
