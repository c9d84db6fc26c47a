/* What a device keeps in order to record its pipelines. record.h does the recording. */
#ifndef SPVCACHE_LAYER_RECORDER_H
#define SPVCACHE_LAYER_RECORDER_H

#include "clients/layer/registry.h"
#include "clients/lib/tally.h"
#include "recording/encode.h"
#include "recording/newer.h"
#include "recording/spool.h"

#include <stdatomic.h>

/* Why something cannot be recorded. */
typedef struct Omission {
    TallyCounter counter; /* one of TALLY_RECORD_* */
    uint32_t structure;   /* the sType that is unknown, or 0 */
} Omission;

#define OMITTED_FOR_MEMORY ((Omission){.counter = TALLY_RECORD_DROPPED})

/* An object that pipelines may need. It outlasts its handle while another dependency needs it. */
typedef struct Dependency {
    RegistryEntry entry;
    atomic_size_t references;
    Object object; /* its id is 0 if it is omitted; a library has no bytes */
    Omission omission;
    ObjectFacts facts;
    size_t need_count;
    struct Dependency *needs[];
} Dependency;

typedef struct Recorder {
    Spool *spool; /* NULL unless the launch records and its spool could be opened */
    Dependency *device;
    char *environment;
    size_t environment_size;
    atomic_bool is_announced;              /* the spool has had those two */
    atomic_size_t module_bytes;            /* copied for recording alone */
    Registry handles[OBJECT_PIPELINE + 1]; /* Dependency, for each kind */
} Recorder;

Omission recorder_omission(EncodeStatus status, const Encoded *encoded);

/* With one reference, and room for the needs. `omission` counts if the id is 0. May give NULL. */
Dependency *dependency_new(Object object, Omission omission, size_t need_count);
void dependency_hold(void *record);
void dependency_release(void *record); /* takes NULL */

/* The instance's part of a device's configuration. NULL without memory. */
Dependency *recorder_describe_instance(const VkInstanceCreateInfo *info);

/* `recorder` is zeroed, `instance` may be NULL, and `info` is as the program gave it. */
void recorder_open(Recorder *recorder, const char *spool, const Dependency *instance,
                   const VkDeviceCreateInfo *info, const VkPhysicalDeviceProperties *gpu);
void recorder_close(Recorder *recorder);

/* The first takes over the reference, and takes NULL. */
void recorder_add_handle(Recorder *recorder, ObjectKind kind, uint64_t handle,
                         Dependency *dependency);
/* Call it before the driver destroys the object, or another thread could get the handle first. */
void recorder_remove_handle(Recorder *recorder, ObjectKind kind, uint64_t handle);

#endif
