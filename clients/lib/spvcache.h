/*
 * libspvcache: asks the spvcache daemon for the optimized form of SPIR-V modules.
 *
 * No call fails its caller. Whatever happens to the daemon, a result holds code to hand to the
 * driver by the deadline: the optimized module, or the caller's own and the reason why.
 *
 * Any number of threads may share a client, and a child may go on using it after fork(). The
 * library starts no thread or process, raises no signal and prints nothing. It leaves errno as it
 * is, and no call is a cancellation point.
 *
 * Structures only ever grow at the end. Zero each one and set `struct_size` to its sizeof; a
 * program then works with both older and newer libraries.
 */
#ifndef SPVCACHE_H
#define SPVCACHE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define SPVCACHE_API __attribute__((visibility("default")))
#else
#define SPVCACHE_API
#endif

typedef struct SpvcacheClient SpvcacheClient;

typedef struct SpvcacheConfig {
    size_t struct_size;
    const char *socket_path; /* NULL: the user's daemon, else the system's */
    const char *application; /* a name for the daemon's records, or NULL */
    uint32_t timeout_ms;     /* for each call; 0: the user's setting, else 2000 */
    uint32_t reserved;       /* 0 */
} SpvcacheConfig;

/* Stands for a module that the daemon holds for this user. Opaque; all zero means none. */
typedef struct SpvcacheTicket {
    uint8_t bytes[16];
} SpvcacheTicket;

typedef enum SpvcacheRequestFlag {
    SPVCACHE_NO_WAIT = 1 << 0,    /* on a miss, start the work and return SPVCACHE_PENDING */
    SPVCACHE_NO_CODE = 1 << 1,    /* only fill the cache; the result's code is the caller's own */
    SPVCACHE_BACKGROUND = 1 << 2, /* work slowly while other programs are busy */
    SPVCACHE_FREEZE = 1 << 3, /* constants that are given no value keep their default for good */
    SPVCACHE_STRIP_DEBUG = 1 << 4, /* remove all debug information */
    SPVCACHE_KEEP_DEBUG = 1 << 5,  /* leave a module with NonSemantic debug information alone */
    SPVCACHE_FOR_DRIVER = 1 << 6,  /* aim at the least work for a driver */
    SPVCACHE_FOR_SIZE = 1 << 7,    /* aim at the fewest bytes, as -Os does */
} SpvcacheRequestFlag;

/* These two never grow: they have the layout of VkSpecializationMapEntry and VkSpecializationInfo.
 */
typedef struct SpvcacheMapEntry {
    uint32_t id;
    uint32_t offset; /* of the value in `data` */
    size_t size;     /* the constant's own, and 4 for a bool */
} SpvcacheMapEntry;

typedef struct SpvcacheSpecialization {
    uint32_t entry_count;
    const SpvcacheMapEntry *entries;
    size_t data_size;
    const void *data;
} SpvcacheSpecialization;

typedef struct SpvcacheRequest {
    size_t struct_size;
    const void *code;   /* needed even with a ticket */
    size_t size;        /* in bytes */
    const char *passes; /* "a,b": run these, in this order; NULL for the default */
    const char *skip;   /* "a,b": leave these out; NULL for none */
    /* From an earlier result for the same code. It is sent in the code's place while it lasts. */
    SpvcacheTicket ticket;
    uint64_t flags; /* SpvcacheRequestFlag bits */
    /* A VkSpecializationInfo or an SpvcacheSpecialization with the constants to freeze, or NULL. */
    const void *specialization;
    const char *entry; /* keep only the entry point of this name; NULL for all */
    uint32_t stage;    /* with `entry`: its VkShaderStageFlagBits, or 0 for any */
    uint32_t reserved; /* 0 */
} SpvcacheRequest;

/* More may be added. With any but the first, the result's code is the caller's own. */
typedef enum SpvcacheStatus {
    SPVCACHE_OPTIMIZED = 0,
    SPVCACHE_UNCHANGED = 1,   /* not optimized, and there was nothing to strip, freeze or drop */
    SPVCACHE_INVALID = 2,     /* not a well-formed module, or bad options */
    SPVCACHE_PENDING = 3,     /* a miss under SPVCACHE_NO_WAIT */
    SPVCACHE_UNAVAILABLE = 4, /* no daemon is running, or it went away */
    SPVCACHE_TIMED_OUT = 5,
    SPVCACHE_FAILED = 6,     /* not done as asked; or a refusal, a bad socket or reply, no memory */
    SPVCACHE_CACHE_FULL = 7, /* only for `spvcache warm`: storing this would evict its own work */
    SPVCACHE_STATUS_MAX_ENUM = 0x7fffffff
} SpvcacheStatus;

typedef enum SpvcacheResultFlag {
    SPVCACHE_HIT = 1 << 0,      /* answered from the cache */
    SPVCACHE_FALLBACK = 1 << 1, /* unchanged because the optimizer itself failed */
    SPVCACHE_DENIED = 1 << 2,   /* unchanged, like all its variants, by `spvcache deny add` */
} SpvcacheResultFlag;

/* Why the daemon left a module as it was. More may be added. */
typedef enum SpvcacheReason {
    SPVCACHE_REASON_NONE = 0,        /* it did not, or it gave no answer: see the status */
    SPVCACHE_REASON_CAPABILITY = 1,  /* a capability that the optimizer does not know or allow */
    SPVCACHE_REASON_EXTENSION = 2,   /* likewise, an extension or an extended instruction set */
    SPVCACHE_REASON_INSTRUCTION = 3, /* likewise, an opcode, operand, decoration or mode */
    SPVCACHE_REASON_VERSION = 4,     /* an unknown SPIR-V version */
    SPVCACHE_REASON_DEBUG_INFO = 5,  /* NonSemantic debug information */
    SPVCACHE_REASON_TOO_LARGE = 6,   /* too much work, or a result past a limit */
    SPVCACHE_REASON_INVALID = 7,     /* a malformed module, or options that do not fit it */
    SPVCACHE_REASON_DENIED = 8,      /* by `spvcache deny add` */
    SPVCACHE_REASON_NOT_READY = 9,   /* a miss under SPVCACHE_NO_WAIT */
    SPVCACHE_REASON_CACHE_FULL = 10,
    SPVCACHE_REASON_OPTIMIZER_FAULT = 11, /* a pass or the check of its output failed */
    SPVCACHE_REASON_CRASH = 12,           /* this and the next three befell the daemon's worker */
    SPVCACHE_REASON_TIMEOUT = 13,
    SPVCACHE_REASON_OUT_OF_MEMORY = 14,
    SPVCACHE_REASON_NO_WORKER = 15,
    SPVCACHE_REASON_OTHER = 16,
    SPVCACHE_REASON_MAX_ENUM = 0x7fffffff
} SpvcacheReason;

typedef struct SpvcacheResult {
    size_t struct_size;
    const void *code;               /* the module to use; aligned for words if it is ours */
    size_t size;                    /* in bytes */
    size_t output_size;             /* what `size` would be without SPVCACHE_NO_CODE */
    uint64_t optimizer_nanoseconds; /* spent when this result was first made */
    SpvcacheTicket ticket;          /* may be none */
    SpvcacheStatus status;
    uint32_t flags;             /* SpvcacheResultFlag bits */
    void *storage;              /* the library's */
    char reason[256];           /* may quote the module, so escape it before showing it */
    SpvcacheReason reason_code; /* for programs, as `reason` is for people */
    uint32_t reserved;
} SpvcacheResult;

/*
 * Reads the environment and the user's configuration file, unless `config` gives both the socket
 * and the timeout; it does not connect. `config` may be NULL. Without memory this returns NULL,
 * which the other calls accept as a client that has no daemon.
 */
SPVCACHE_API SpvcacheClient *spvcache_open(const SpvcacheConfig *config);

/* No call on the client may be under way. Its results stay good. */
SPVCACHE_API void spvcache_close(SpvcacheClient *client);

/* Fills `result`, which then needs spvcache_release, and returns its status. */
SPVCACHE_API SpvcacheStatus spvcache_get(SpvcacheClient *client, const SpvcacheRequest *request,
                                         SpvcacheResult *result);

/*
 * Sends the requests together, under one deadline, and fills the result of each. The first
 * element of each array gives the `struct_size` of all.
 */
SPVCACHE_API void spvcache_get_many(SpvcacheClient *client, const SpvcacheRequest *requests,
                                    SpvcacheResult *results, size_t count);

/* Frees the result's code if it is the library's. Harmless on a zeroed or released result. */
SPVCACHE_API void spvcache_release(SpvcacheResult *result);

/* The library's version, such as "1.2.3". */
SPVCACHE_API const char *spvcache_version(void);

#ifdef __cplusplus
}
#endif

#endif
