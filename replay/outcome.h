/* What spvcache-replay tells its parent. It is the same for 32-bit and 64-bit programs. */
#ifndef SPVCACHE_REPLAY_OUTCOME_H
#define SPVCACHE_REPLAY_OUTCOME_H

#include <stdint.h>

typedef enum ReplayResult {
    /* When compiling. */
    REPLAY_COMPILED,
    REPLAY_CREATED, /* the driver cannot be asked whether it had it */

    /* When compiling or checking. */
    REPLAY_FOUND,       /* the driver had it */
    REPLAY_FAST_LINK,   /* of libraries, which compiles nothing and leaves nothing in a cache */
    REPLAY_UNSUPPORTED, /* the detail is just the name of the feature, extension or limit */
    REPLAY_INVALID,     /* an object is missing, damaged or against Vulkan's rules */
    REPLAY_FAILED,      /* the driver returned an error */

    /* When checking. */
    REPLAY_NOT_FOUND,
    REPLAY_CANNOT_ASK, /* a shader object, or a driver without pipelineCreationCacheControl */

    /* The child has ended. These three are the pipeline's fault. */
    REPLAY_CRASHED,
    REPLAY_TIMED_OUT,
    REPLAY_OUT_OF_MEMORY,
    /* The child has ended, and the pipeline is not at fault: there is no program, loader, layer
     * or GPU, the device cannot be made, or somebody ended the child. */
    REPLAY_NO_DEVICE,

    REPLAY_RESULTS
} ReplayResult;

enum {
    /* The driver was given our code for some stage. */
    REPLAY_PREPROCESSED = 1,
    /* The daemon did not answer, so the driver was given the originals. The game finds those too,
     * but they took longer to compile. When checking, our code may be there and was not found. */
    REPLAY_UNANSWERED = 2,
    /* The driver has kept much memory. Finish this child and start another. */
    REPLAY_WANTS_RESTART = 4,
};

typedef struct ReplayOutcome {
    uint32_t result;       /* a ReplayResult */
    uint32_t flags;        /* of those above */
    uint32_t microseconds; /* of the child's processor time, less that of making a device */
    char detail[244];      /* for people; printable ASCII, and "" for a success */
} ReplayOutcome;

/* The driver and GPU that a child uses. Unused bytes are zero, so it can be hashed. */
typedef struct ReplayDriver {
    uint8_t cache_uuid[16]; /* pipelineCacheUUID */
    uint8_t driver_uuid[16];
    uint8_t device_uuid[16];
    uint32_t vendor_id;
    uint32_t device_id;
    uint32_t driver_id; /* a VkDriverId, or 0 */
    uint32_t driver_version;
    uint32_t api_version;
    char device_name[256];
    char driver_name[256];
    char driver_info[256];
} ReplayDriver;

/* The GPU that a game used, as far as is known. Failing a match, the child takes the best one. */
typedef struct ReplayGpu {
    uint8_t device_uuid[16];
    uint32_t vendor_id;
    uint32_t device_id;
    uint32_t driver_id;
} ReplayGpu;

#endif
