/*
 * Turns create infos into objects. The bytes depend on nothing but what Vulkan reads: not on the
 * word size, on addresses, on the order of a chain or on how the code was given. No pointer that
 * Vulkan ignores is followed. It has no state of its own, so callbacks may encode other objects.
 */
#ifndef SPVCACHE_RECORDING_ENCODE_H
#define SPVCACHE_RECORDING_ENCODE_H

#include "recording/facts.h"
#include "recording/object.h"

#include <stddef.h>

typedef enum EncodeStatus {
    ENCODE_OK,
    ENCODE_UNKNOWN_STRUCTURE, /* `detail` is its sType; schema_type_name may know it */
    ENCODE_UNKNOWN_STATE,     /* `detail` is a dynamic state that is newer than the table */
    ENCODE_UNKNOWN_OBJECT,    /* a callback gave 0; `detail` is the ObjectKind */
    ENCODE_FROM_BINARY,       /* made from a driver's binaries, so nothing is compiled */
    ENCODE_INVALID,           /* not a create info that the function takes */
    ENCODE_TOO_LARGE,         /* over MAX_OBJECT_SIZE or MAX_SUBPASSES, or no memory */
} EncodeStatus;

/* Each gives an id, or 0 if it has none. They are called for every dependency, maybe twice. */
typedef struct EncodeCallbacks {
    void *user;
    /*
     * A VkShaderModule comes as OBJECT_CODE. `facts` is zeroed, and must be filled for render
     * passes and pipelines. The handle is not null, but may be any other number.
     */
    ObjectId (*handle)(void *user, ObjectKind kind, uint64_t handle, ObjectFacts *facts);
    /* SPIR-V that is chained to a stage, or is a shader object's. */
    ObjectId (*code)(void *user, const void *code, size_t size);
    /* A shader module identifier. This one may be NULL. */
    ObjectId (*identifier)(void *user, const uint8_t *identifier, size_t size);
    /* Set it only if those pointers are known to be valid; see pipeline_state_read. */
    bool reads_all_subsets;
} EncodeCallbacks;

/* Needs no initializing, and must not be moved. After any encode_*, call encoded_free. */
typedef struct Encoded {
    Object object;
    ObjectFacts facts;
    uint32_t detail; /* of a failure */
    uint8_t *heap;   /* only for an object that outgrows `room` */
    uint8_t room[4096];
} Encoded;

/*
 * `info` is the create info of a sampler, a conversion, a set or pipeline layout, a render pass (1
 * or 2), or a graphics, compute or ray tracing (KHR or NV) pipeline. Its sType says which.
 */
EncodeStatus encode_object(Encoded *out, const void *info, const EncodeCallbacks *callbacks);

/* VkShaderCreateInfoEXT: one that is not linked, or all of a call that are. */
EncodeStatus encode_shaders(Encoded *out, const void *const *infos, uint32_t count,
                            const EncodeCallbacks *callbacks);

/*
 * An OBJECT_DEVICE takes two steps, as the VkInstanceCreateInfo is gone when the device is made.
 * Keep a copy of the first step's `object.bytes`, and give it to the second with the
 * VkDeviceCreateInfo. Layers, queues, callbacks and the loader's structures are left out.
 */
EncodeStatus encode_instance(Encoded *out, const void *instance_info);
EncodeStatus encode_device(Encoded *out, const void *instance_bytes, size_t instance_size,
                           const void *device_info);

void encoded_free(Encoded *encoded);

#endif
