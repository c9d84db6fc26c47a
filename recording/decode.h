/*
 * Turns an object back into create infos. The bytes may be a stranger's: lengths, strings, values,
 * chains and the indices between members are checked, and memory is bounded. Whether a device
 * supports the result, and whether SPIR-V is valid, is for the caller to check.
 */
#ifndef SPVCACHE_RECORDING_DECODE_H
#define SPVCACHE_RECORDING_DECODE_H

#include "recording/facts.h"
#include "recording/object.h"
#include "recording/schema.h"

typedef enum DecodeStatus {
    DECODE_OK,
    DECODE_MALFORMED,   /* not what an encoder writes, or not valid Vulkan */
    DECODE_UNKNOWN,     /* a structure or a value that the table lacks: newer, or damaged */
    DECODE_MISSING,     /* a callback did not have a dependency, or it is of another kind */
    DECODE_UNSUPPORTED, /* `supports` said no */
    DECODE_TOO_LARGE,   /* or no memory */
} DecodeStatus;

/* What a callback knows of a dependency. */
typedef struct Resolved {
    ObjectKind kind; /* what it really is */
    ObjectFacts facts;
    uint64_t handle;  /* for OBJECT_CODE a VkShaderModule, unless `as_code` */
    const void *code; /* if `as_code`; it must last as long as the result */
    size_t code_size;
} Resolved;

typedef struct DecodeCallbacks {
    void *user;
    /* Fills the zeroed `out`, or gives false. `as_code` is for shader objects. Ids may repeat. */
    bool (*resolve)(void *user, ObjectKind kind, ObjectId id, bool as_code, Resolved *out);
    /*
     * May be NULL. It is asked about each structure and value that Vulkan 1.0 lacks, with
     * `origins` as in schema_names.h.
     */
    bool (*supports)(void *user, const char *origins);
} DecodeCallbacks;

typedef struct DecodedBlock DecodedBlock;

/* Everything in it may be written to. Call decoded_free whatever the status. */
typedef struct Decoded {
    /*
     * A create info, whose sType says which. For OBJECT_SHADERS it is an array of `count`. For
     * OBJECT_DEVICE it is a VkDeviceCreateInfo without queues.
     */
    void *info;
    uint32_t count;
    void *instance_info; /* for OBJECT_DEVICE */
    ObjectFacts facts;
    const Structure *structure; /* where it failed; either may be NULL */
    const Member *member;
    DecodedBlock *blocks;
} Decoded;

/* Not for OBJECT_CODE, whose bytes are SPIR-V. `callbacks` may be NULL for OBJECT_DEVICE. */
DecodeStatus decode_object(Decoded *out, const Object *object, const DecodeCallbacks *callbacks);

void decoded_free(Decoded *decoded);

/*
 * Calls `visit` for each object that this one names, maybe more than once, and makes every check
 * that needs no other object. False from `visit` ends it with DECODE_MISSING. Takes any kind.
 */
typedef bool (*DependencyVisitor)(void *user, ObjectKind kind, ObjectId id);
DecodeStatus decode_dependencies(const Object *object, DependencyVisitor visit, void *user);

#endif
