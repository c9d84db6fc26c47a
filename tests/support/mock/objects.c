/* The mock driver's objects. They take no heap, so whatever leaks is the layer's. */
#include "tests/support/mock/driver.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* Handles differ only in their upper half, which a 32-bit layer must not drop. */
enum { MAX_OBJECTS = 1 << 15, HANDLE_SHIFT = 32 };

static DriverObject objects[MAX_OBJECTS];
static size_t used;
static Digest cache[MAX_OBJECTS];
static size_t cached;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void require_failed(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    abort();
}

Digest digest_of(const void *code, size_t size)
{
    Digest digest = 0xcbf29ce484222325; /* FNV-1a */
    for (size_t i = 0; i < size; i++)
        digest = (digest ^ ((const uint8_t *)code)[i]) * 0x100000001b3;
    return digest;
}

static void lock(void)
{
    pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

__attribute__((constructor)) static void survive_forks(void)
{
    pthread_atfork(lock, unlock, unlock);
}

static bool can_hold(const DriverObject *slot, const DriverObject *object)
{
    if (driver.handles == HANDLES_REUSED)
        return slot->references == 0;
    return slot->is_module && object->is_module && slot->stages[0].code == object->stages[0].code;
}

uint64_t driver_add(const DriverObject *object)
{
    lock();
    size_t index = driver.handles == HANDLES_FRESH ? used : 0;
    while (index < used && !can_hold(&objects[index], object))
        index++;
    require(index < MAX_OBJECTS);
    used += index == used;
    unsigned references = objects[index].references;
    objects[index] = *object;
    objects[index].references = references + 1;
    driver.live++;
    unlock();
    return (uint64_t)(index + 1) << HANDLE_SHIFT;
}

static DriverObject *living(uint64_t handle)
{
    uint64_t index = (handle >> HANDLE_SHIFT) - 1;
    require((uint32_t)handle == 0 && index < used && objects[index].references > 0);
    return &objects[index];
}

void driver_remove(uint64_t handle, const VkAllocationCallbacks *allocator)
{
    if (handle == 0)
        return;
    lock();
    DriverObject *object = living(handle);
    require(object->allocator_data == (allocator ? allocator->pUserData : NULL));
    object->references--;
    driver.live--;
    unlock();
}

DriverObject driver_object(uint64_t handle)
{
    lock();
    DriverObject object = *living(handle);
    unlock();
    return object;
}

Digest driver_key(const DriverObject *pipeline)
{
    Digest parts[1 + MAX_STAGES * 2] = {pipeline->libraries};
    for (uint32_t i = 0; i < pipeline->stage_count; i++) {
        parts[1 + 2 * i] = pipeline->stages[i].code;
        parts[2 + 2 * i] = pipeline->stages[i].value;
    }
    return digest_of(parts, sizeof parts);
}

bool driver_has(const DriverObject *pipeline)
{
    bool found = false;
    lock();
    for (size_t i = 0; i < cached; i++)
        found |= cache[i] == driver_key(pipeline);
    unlock();
    return found;
}

void driver_keep(const DriverObject *pipeline)
{
    lock();
    require(cached < MAX_OBJECTS);
    cache[cached++] = driver_key(pipeline);
    unlock();
}

void driver_forget(void)
{
    cached = 0;
}
