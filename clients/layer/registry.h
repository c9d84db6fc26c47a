/* Records found by a Vulkan handle, from any thread. */
#ifndef SPVCACHE_LAYER_REGISTRY_H
#define SPVCACHE_LAYER_REGISTRY_H

#include <stddef.h>
#include <stdint.h>

/* The first member of each record. */
typedef struct RegistryEntry {
    uint64_t key;
    uint64_t uses;              /* a driver may give equal objects one handle */
    struct RegistryEntry *next; /* in its bucket */
} RegistryEntry;

/* Zeroed, it is empty. */
typedef struct Registry {
    RegistryEntry **buckets;
    size_t bucket_count; /* 0 or a power of two */
    size_t count;
} Registry;

/* Handles that are not dispatchable are pointers in 64-bit programs and integers in others. */
#define REGISTRY_KEY(handle) ((uint64_t)(handle))

/* Returns the record that now has this key: `entry`, an earlier one, or NULL without memory. */
void *registry_add(Registry *registry, RegistryEntry *entry, uint64_t key);

void *registry_find(Registry *registry, uint64_t key);

/* For a key that another thread may remove: `hold` gets the record under the lock. It may be NULL.
 */
void *registry_hold(Registry *registry, uint64_t key, void (*hold)(void *record));

/* Undoes one registry_add. Returns the record if that was its last use, and otherwise NULL. */
void *registry_remove(Registry *registry, uint64_t key);

/* No other thread may be using the registry. */
void registry_destroy(Registry *registry, void (*destroy)(void *record));

/* The one lock of all registries, which is never held across a fork or a call to the driver. */
void registry_lock(void);
void registry_unlock(void);

#endif
