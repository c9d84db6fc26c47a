/*
 * Making room, while the loop goes on answering from the last commit. A warm-up must never be told
 * of an entry that it then evicts. So under the lock, either the hit comes first and the entry is
 * spared, or the eviction does and the entry is among the `doomed`, which a warm-up does not find.
 */
#include "store/eviction.h"

#include "store/entries.h"

int eviction_save_touches(Store *store, Batch *batch)
{
    pthread_mutex_lock(&store->lock);
    Touches touches = store->touches;
    store->touches = (Touches){0};
    pthread_mutex_unlock(&store->lock);

    touches_sort(&touches);
    int error = 0;
    for (size_t i = 0; i < touches.count && !error; i++) {
        error = entries_touch(batch, &touches.slots[i]);
    }
    touches_free(&touches);
    return error;
}

/* False, if `careful`, for a victim that has been hit since its age was written. */
static bool condemn(Store *store, const Victim *victim, bool careful)
{
    pthread_mutex_lock(&store->lock);
    bool touched = touches_contain(&store->touches, &victim->key);
    bool goes = !(touched && careful);
    if (goes) {
        uint64_t now = database_tick(&store->database);
        bool hidden = touches_note(&store->doomed, (Touch){.key = victim->key, .stamp = now});
        uint64_t rank = format_rank(&victim->age);
        uint64_t until = hidden && !touched && rank < now ? rank : now;
        losses_add(&store->losses,
                   (Loss){.owner = format_owner(victim->age.owner), .lost_until = until});
        store->totals.evictions++;
    }
    pthread_mutex_unlock(&store->lock);
    return goes;
}

/* The largest owner pays. If a warm-up may take nothing from that one, its own owner does. */
static int find_victim(Batch *batch, const Put *put, Victim *victim)
{
    int error = owners_first_of_largest(batch, put, victim);
    if (error || !put || put->use == STORE_USE_APPLICATION) {
        return error;
    }
    uint64_t now = database_tick(batch->database);
    uint64_t start = put->use < now ? put->use : now;
    if (format_rank(&victim->age) >= start) {
        error = owners_first_of(batch, put->key.owner, victim);
    }
    bool spared = error == DATABASE_EMPTY || (!error && format_rank(&victim->age) >= start);
    return spared ? DATABASE_FULL : error;
}

/* `put` is what the room is for, or NULL. DATABASE_EMPTY if nothing is left. */
static int evict_one(Store *store, Batch *batch, const Put *put)
{
    Victim victim;
    int error = find_victim(batch, put, &victim);
    if (error) {
        return error;
    }
    return condemn(store, &victim, put && put->use != STORE_USE_APPLICATION)
               ? entries_remove(batch, &victim)
               : eviction_save_touches(store, batch);
}

int eviction_make_room(Store *store, Batch *batch, const Put *put)
{
    if (entries_have_room(batch, put)) {
        return 0;
    }
    int error = eviction_save_touches(store, batch);
    while (!error && !entries_have_room(batch, put)) {
        error = evict_one(store, batch, put);
    }
    return error == DATABASE_EMPTY ? 0 : error;
}

int eviction_shrink(Store *store, Batch *batch)
{
    int error = 0;
    while (!error && batch_used(batch) > batch_room(batch->database->max_size)) {
        error = evict_one(store, batch, NULL);
    }
    return error == DATABASE_EMPTY ? 0 : error;
}
