/* The list of losses. It is as long as there are users. */
#include "store/losses.h"

#include <stdlib.h>

static Loss *find(const Losses *losses, uint32_t owner)
{
    Loss *each = losses->next;
    while (each && each->owner != owner) {
        each = each->next;
    }
    return each;
}

static void merge(Loss *into, const Loss *loss)
{
    into->lost_until = loss->lost_until > into->lost_until ? loss->lost_until : into->lost_until;
    into->full_until = loss->full_until > into->full_until ? loss->full_until : into->full_until;
    into->damaged |= loss->damaged;
}

void losses_add(Losses *losses, Loss loss)
{
    Loss *known = find(losses, loss.owner);
    if (!known && (known = malloc(sizeof *known))) {
        *known = (Loss){.next = losses->next, .owner = loss.owner};
        losses->next = known;
    }
    merge(known ? known : losses, &loss);
}

void losses_add_for_all(Losses *losses, uint64_t lost_until)
{
    merge(losses, &(Loss){.lost_until = lost_until});
}

Loss losses_of(const Losses *losses, uint32_t owner)
{
    Loss total = *losses;
    const Loss *own = find(losses, owner);
    if (own) {
        merge(&total, own);
    }
    return total;
}

bool losses_take_damaged(Losses *losses, uint32_t *owner)
{
    for (Loss *each = losses->next; each; each = each->next) {
        if (each->damaged) {
            each->damaged = false;
            *owner = each->owner;
            return true;
        }
    }
    return false;
}

void losses_free(Losses *losses)
{
    for (Loss *each; (each = losses->next);) {
        losses->next = each->next;
        free(each);
    }
}
