/* What a recording is made of. */
#ifndef SPVCACHE_RECORDING_OBJECT_H
#define SPVCACHE_RECORDING_OBJECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Names an object, and stands for its handle in the objects that need it. 0 is the null handle. */
typedef uint64_t ObjectId;

/* These numbers are stored. An object needs only those of a lower kind, or pipeline libraries. */
typedef enum ObjectKind {
    OBJECT_DEVICE = 1, /* the application's info, and its instance's and device's options */
    OBJECT_CODE,       /* SPIR-V as the program gave it */
    OBJECT_SAMPLER_CONVERSION,
    OBJECT_SAMPLER,
    OBJECT_SET_LAYOUT,
    OBJECT_PIPELINE_LAYOUT,
    OBJECT_RENDER_PASS,
    OBJECT_PIPELINE, /* of any type, or a library */
    OBJECT_SHADERS,  /* one shader object, or several that are linked */
} ObjectKind;

/*
 * The only extension of a device whose extensions are not known, as in a Fossilize archive. It asks
 * for all extensions and features, but robustBufferAccess and the chained ones are as it says.
 */
#define EVERY_EXTENSION "*"

/* What one Vulkan object is created from, in a form that is the same on every machine. */
typedef struct Object {
    ObjectId id;
    ObjectKind kind;
    uint32_t size;
    const void *bytes;
} Object;

/* Of any kind but OBJECT_CODE. */
enum { MAX_OBJECT_SIZE = 4 << 20 };

enum { MAX_LINKED_SHADERS = 8 };

/* The id of the object with these bytes, SPIR-V included. Never 0. */
ObjectId object_id(ObjectKind kind, const void *bytes, size_t size);

/* A program made a pipeline, or shader objects, on a device. */
typedef struct Use {
    ObjectId device;
    ObjectId pipeline;
    uint32_t milliseconds; /* since the start of the launch that first needed it */
    bool is_local;         /* a driver on this machine made it; set by the reader, never stored */
} Use;

#endif
