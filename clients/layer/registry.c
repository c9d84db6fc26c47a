/* libc's search trees, under a lock. */
#include "clients/layer/registry.h"

#include <pthread.h>
#include <search.h>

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

static int compare(const void *left, const void *right)
{
    uint64_t a = ((const RegistryEntry *)left)->key;
    uint64_t b = ((const RegistryEntry *)right)->key;
    return (a > b) - (a < b);
}

static RegistryEntry *entry_of(RegistryEntry **node)
{
    return node ? *node : NULL;
}

void *registry_add(Registry *registry, RegistryEntry *entry, uint64_t key)
{
    *entry = (RegistryEntry){.key = key};
    registry_lock();
    entry = entry_of(tsearch(entry, &registry->root, compare));
    if (entry)
        entry->uses++;
    registry_unlock();
    return entry;
}

void *registry_hold(Registry *registry, uint64_t key, void (*hold)(void *record))
{
    registry_lock();
    RegistryEntry *entry = entry_of(tfind(&(RegistryEntry){.key = key}, &registry->root, compare));
    if (entry && hold)
        hold(entry);
    registry_unlock();
    return entry;
}

void *registry_find(Registry *registry, uint64_t key)
{
    return registry_hold(registry, key, NULL);
}

void *registry_remove(Registry *registry, uint64_t key)
{
    registry_lock();
    RegistryEntry *entry = entry_of(tfind(&(RegistryEntry){.key = key}, &registry->root, compare));
    if (entry && --entry->uses == 0)
        tdelete(entry, &registry->root, compare);
    else
        entry = NULL;
    registry_unlock();
    return entry;
}

void registry_destroy(Registry *registry, void (*destroy)(void *record))
{
    tdestroy(registry->root, destroy);
    registry->root = NULL;
}
