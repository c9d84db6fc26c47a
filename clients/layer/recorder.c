#include "clients/layer/recorder.h"

#include "clients/lib/host.h"
#include "recording/environment.h"

#include <stdlib.h>
#include <string.h>

Omission recorder_omission(EncodeStatus status, const Encoded *encoded)
{
    return (Omission){status == ENCODE_FROM_BINARY ? TALLY_RECORD_NO_CODE : TALLY_RECORD_UNKNOWN,
                      status == ENCODE_UNKNOWN_STRUCTURE ? encoded->detail : 0};
}

Dependency *dependency_new(Object object, Omission omission, size_t need_count)
{
    Dependency *dependency =
        malloc(sizeof *dependency + need_count * sizeof(Dependency *) + object.size);
    if (!dependency)
        return NULL;
    if (object.bytes)
        object.bytes = memcpy(dependency->needs + need_count, object.bytes, object.size);
    *dependency = (Dependency){.references = 1, object, omission};
    return dependency;
}

void dependency_hold(void *record)
{
    ((Dependency *)record)->references++;
}

/* Needs are of a lower kind, which bounds the depth. */
void dependency_release(void *record)
{
    Dependency *dependency = record;
    if (!dependency || --dependency->references > 0)
        return;
    for (size_t i = 0; i < dependency->need_count; i++)
        dependency_release(dependency->needs[i]);
    free(dependency);
}

static Dependency *take_encoded(EncodeStatus status, Encoded *encoded)
{
    Dependency *dependency = dependency_new(status == ENCODE_OK ? encoded->object : (Object){0},
                                            recorder_omission(status, encoded), 0);
    encoded_free(encoded);
    return dependency;
}

Dependency *recorder_describe_instance(const VkInstanceCreateInfo *info)
{
    Encoded encoded;
    return take_encoded(encode_instance(&encoded, info), &encoded);
}

static Dependency *describe_device(const Dependency *instance, const VkDeviceCreateInfo *info)
{
    const Object *first = &instance->object;
    if (!first->bytes)
        return dependency_new((Object){0}, instance->omission, 0);
    Encoded encoded;
    return take_encoded(encode_device(&encoded, first->bytes, first->size, info), &encoded);
}

void recorder_open(Recorder *recorder, const char *spool, const Dependency *instance,
                   const VkDeviceCreateInfo *info, const VkPhysicalDeviceProperties *gpu)
{
    HostState host = host_save();
    recorder->spool = instance ? spool_open(spool) : NULL;
    recorder->environment = recorder->spool ? malloc(ENVIRONMENT_MAX_SIZE) : NULL;
    if (recorder->environment) {
        spool_prepare(recorder->spool);
        recorder->environment_size = environment_capture(gpu, recorder->environment);
        recorder->device = describe_device(instance, info);
    }
    host_restore(host);
}

void recorder_close(Recorder *recorder)
{
    for (ObjectKind kind = 0; kind <= OBJECT_PIPELINE; kind++)
        registry_destroy(&recorder->handles[kind], dependency_release);
    dependency_release(recorder->device);
    free(recorder->environment);
    spool_close(recorder->spool);
}

void recorder_add_handle(Recorder *recorder, ObjectKind kind, uint64_t handle,
                         Dependency *dependency)
{
    if (dependency &&
        registry_add(&recorder->handles[kind], &dependency->entry, handle) != dependency)
        dependency_release(dependency);
}

void recorder_remove_handle(Recorder *recorder, ObjectKind kind, uint64_t handle)
{
    dependency_release(registry_remove(&recorder->handles[kind], handle));
}
