/* Decides which modules a worker keeps. */
#include "daemon/shelf.h"

enum {
    SMALLEST_KEPT = 16 << 10, /* below this, reading a module again costs less than keeping it */
    MOST_KEPT_BYTES = 16 << 20,
};

unsigned shelf_find(const Shelf *shelf, StoreTicket ticket)
{
    for (unsigned i = 0; ticket && i < WORKER_SLOTS; i++) {
        if (shelf->slots[i].ticket == ticket) {
            return i;
        }
    }
    return WORKER_NO_SLOT;
}

unsigned shelf_add(Shelf *shelf, StoreTicket ticket, size_t size)
{
    if (size < SMALLEST_KEPT || size > MOST_KEPT_BYTES) {
        return WORKER_NO_SLOT;
    }
    for (;;) {
        ShelfSlot *empty = NULL;
        ShelfSlot *oldest = NULL;
        size_t total = size;
        for (ShelfSlot *slot = shelf->slots; slot < shelf->slots + WORKER_SLOTS; slot++) {
            total += slot->size;
            if (slot->size == 0) {
                empty = slot;
            } else if (!oldest || slot->last_use < oldest->last_use) {
                oldest = slot;
            }
        }
        if (empty && (!oldest || total <= MOST_KEPT_BYTES)) {
            *empty = (ShelfSlot){.ticket = ticket, .size = size};
            return (unsigned)(empty - shelf->slots);
        }
        *oldest = (ShelfSlot){0};
    }
}

WorkerOrder shelf_use(Shelf *shelf, unsigned slot)
{
    WorkerOrder order = {.slot = (uint16_t)slot};
    if (slot != WORKER_NO_SLOT) {
        shelf->slots[slot].last_use = ++shelf->clock;
    }
    for (unsigned i = 0; i < WORKER_SLOTS; i++) {
        order.slots_to_keep |= (uint16_t)((shelf->slots[i].size > 0) << i);
    }
    return order;
}
