/*
 * What passes between spvcache-replay and its parent, over the socket that is the child's standard
 * input. Both are of one build, but perhaps not of one word size, so nothing here has padding.
 */
#ifndef SPVCACHE_REPLAY_WIRE_H
#define SPVCACHE_REPLAY_WIRE_H

#include "recording/object.h"
#include "replay/outcome.h"

#include <assert.h>

/* Any change to this file or to outcome.h needs another. */
enum { WIRE_VERSION = 4 };

/* The first thing that the parent sends. */
typedef struct WireSetup {
    uint32_t version;
    uint32_t only_checks;
    uint32_t in_background;
    uint32_t seconds;
    uint32_t megabytes;
    ReplayGpu gpu;
} WireSetup;

typedef enum WireRequestType {
    WIRE_USE = 1,   /* of `id` on `device`; answered by WIRE_OUTCOME */
    WIRE_LOCAL_USE, /* the same, if a driver on this machine has made it */
    WIRE_OBJECT,    /* answers WIRE_NEED; `size` bytes follow, and `kind` is 0 if it is missing */
    WIRE_TURN_TO_CHECKING, /* answered by WIRE_SAVED */
    WIRE_FINISH,           /* answered by WIRE_FINISHED */
} WireRequestType;

typedef struct WireRequest {
    ObjectId id;
    ObjectId device;
    uint16_t type;
    uint16_t kind;
    uint32_t size;
} WireRequest;

typedef enum WireReplyType {
    WIRE_NEED = 1, /* the object `id` */
    WIRE_OPENING,  /* from here on, a crash is not a pipeline's fault */
    WIRE_OPENED,   /* and from here on it is; it has the driver */
    WIRE_OUTCOME,
    WIRE_LAST_OUTCOME, /* the child is about to end */
    WIRE_SAVED,        /* the device and its instance are destroyed */
    WIRE_FINISHED,
} WireReplyType;

typedef struct WireReply {
    ObjectId id;
    uint32_t type;
    union {
        ReplayOutcome outcome;
        ReplayDriver driver;
    };
} WireReply;

static_assert(sizeof(WireRequest) == 24 && sizeof(WireReply) == 848, "there is no padding");

#endif
