/* Hash tables under a lock. Between two pipelines the driver empties the processor's caches, and
 * libc's search tree then takes two misses for each level. */
#include "clients/layer/registry.h"

#include <pthread.h>
#include <stdlib.h>

enum { FIRST_BUCKETS = 16 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void registry_lock(void)
{
    pthread_mutex_lock(&lock);
}

void registry_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

/* libc drops these handlers when the layer is unloaded. */
__attribute__((constructor)) static void guard_against_fork(void)
{
    pthread_atfork(registry_lock, registry_unlock, registry_unlock);
}

/* The link that leads to the key's entry, or else the null one at the end of its bucket. */
static RegistryEntry **link_to(const Registry *registry, uint64_t key)
{
    /* Handles may differ in any few bits. */
    uint64_t hash = (key ^ key >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    RegistryEntry **link = &registry->buckets[hash & (registry->bucket_count - 1)];
    while (*link && (*link)->key != key)
        link = &(*link)->next;
    return link;
}

static RegistryEntry *look_up(const Registry *registry, uint64_t key)
{
    return registry->buckets ? *link_to(registry, key) : NULL;
}

/* Without memory, it stays as it is. */
static void grow(Registry *registry)
{
    Registry larger = *registry;
    larger.bucket_count = registry->bucket_count > 0 ? 4 * registry->bucket_count : FIRST_BUCKETS;
    if (!(larger.buckets = calloc(larger.bucket_count, sizeof(RegistryEntry *))))
        return;
    for (size_t i = 0; i < registry->bucket_count; i++) {
        for (RegistryEntry *entry; (entry = registry->buckets[i]);) {
            registry->buckets[i] = entry->next;
            entry->next = NULL;
            *link_to(&larger, entry->key) = entry;
        }
    }
    free(registry->buckets);
    *registry = larger;
}

void *registry_add(Registry *registry, RegistryEntry *entry, uint64_t key)
{
    *entry = (RegistryEntry){.key = key};
    registry_lock();
    if (registry->count >= registry->bucket_count)
        grow(registry);
    RegistryEntry *listed = look_up(registry, key);
    if (!listed && registry->buckets) {
        listed = *link_to(registry, key) = entry;
        registry->count++;
    }
    if (listed)
        listed->uses++;
    registry_unlock();
    return listed;
}

void *registry_hold(Registry *registry, uint64_t key, void (*hold)(void *record))
{
    registry_lock();
    RegistryEntry *entry = look_up(registry, key);
    if (entry && hold)
        hold(entry);
    registry_unlock();
    return entry;
}

void *registry_find(Registry *registry, uint64_t key)
{
    return registry_hold(registry, key, NULL);
}

static void free_buckets(Registry *registry)
{
    free(registry->buckets);
    *registry = (Registry){0};
}

void *registry_remove(Registry *registry, uint64_t key)
{
    registry_lock();
    RegistryEntry *entry = look_up(registry, key);
    if (entry && --entry->uses == 0) {
        *link_to(registry, key) = entry->next;
        /* The layer may be unloaded once its last instance is gone. */
        if (--registry->count == 0)
            free_buckets(registry);
    } else {
        entry = NULL;
    }
    registry_unlock();
    return entry;
}

void registry_destroy(Registry *registry, void (*destroy)(void *record))
{
    for (size_t i = 0; i < registry->bucket_count; i++) {
        for (RegistryEntry *entry; (entry = registry->buckets[i]);) {
            registry->buckets[i] = entry->next;
            destroy(entry);
        }
    }
    free_buckets(registry);
}
