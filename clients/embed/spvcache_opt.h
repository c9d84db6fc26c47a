/*
 * libspvcache-opt: spvcache's SPIR-V optimizer inside your own process, with no daemon or cache.
 *
 * No call fails its caller: a result holds code to hand to the driver, either the optimized module
 * or the caller's own and the reason why. Any number of threads may call at once. The library has
 * no global state, does no I/O, reads no variable and leaves errno as it is.
 *
 * Structures only ever grow at the end. Zero each one and set `struct_size` to its sizeof; a
 * program then works with both older and newer libraries.
 */
#ifndef SPVCACHE_OPT_H
#define SPVCACHE_OPT_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define SPVCACHE_OPT_API __attribute__((visibility("default")))
#else
#define SPVCACHE_OPT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Working memory that calls reuse. Threads may share it. It has no effect on results. */
typedef struct SpvcacheOptContext SpvcacheOptContext;

/* A module with the work that all its variants share. Threads may share it. */
typedef struct SpvcacheOptModule SpvcacheOptModule;

typedef enum SpvcacheOptFlag {
    SPVCACHE_OPT_FREEZE = 1 << 0,      /* constants without a value keep their default for good */
    SPVCACHE_OPT_STRIP_DEBUG = 1 << 1, /* remove all debug information */
    SPVCACHE_OPT_KEEP_DEBUG = 1 << 2,  /* leave a module with NonSemantic debug information alone */
    SPVCACHE_OPT_FOR_DRIVER = 1 << 3,  /* aim at the least work for a driver */
    SPVCACHE_OPT_FOR_SIZE = 1 << 4     /* aim at the fewest bytes, as -Os does */
} SpvcacheOptFlag;

/* These two are laid out as VkSpecializationMapEntry and VkSpecializationInfo, and never grow. */
typedef struct SpvcacheOptMapEntry {
    uint32_t id;
    uint32_t offset; /* of the value in `data` */
    size_t size;     /* the constant's own, and 4 for a bool */
} SpvcacheOptMapEntry;

typedef struct SpvcacheOptSpecialization {
    uint32_t entry_count;
    const SpvcacheOptMapEntry *entries;
    size_t data_size;
    const void *data;
} SpvcacheOptSpecialization;

/* More may be added. */
typedef enum SpvcacheOptLevel {
    SPVCACHE_OPT_LEVEL_ERROR = 0,   /* why the call failed */
    SPVCACHE_OPT_LEVEL_WARNING = 1, /* the code is good, but was not optimized, say */
    SPVCACHE_OPT_LEVEL_REPORT = 2,  /* whole lines, from --print-all and --time-report */
    SPVCACHE_OPT_LEVEL_MAX_ENUM = 0x7fffffff
} SpvcacheOptLevel;

/* Called on the caller's thread. The text lasts until it returns, and may quote the module. */
typedef void SpvcacheOptMessage(void *user_data, SpvcacheOptLevel level, const char *text);

typedef struct SpvcacheOptRequest {
    size_t struct_size;
    const void *code;   /* at any alignment */
    size_t size;        /* in bytes */
    const char *passes; /* "a,b": run these, in this order; NULL for the default */
    const char *skip;   /* "a,b": leave these out; NULL for none */
    /* A VkSpecializationInfo or an SpvcacheOptSpecialization: the constants to freeze. Or NULL. */
    const void *specialization;
    const char *entry; /* keep only the entry point of this name; NULL for all */
    uint32_t stage;    /* with `entry`: its VkShaderStageFlagBits, or 0 for any */
    uint32_t flags;    /* SpvcacheOptFlag bits */

    /*
     * With either of the next two, the module is validated first, unless an argument says not to.
     * Arguments are spirv-opt's flags, such as "-O" or "--scalar-block-layout", but for those that
     * name files. If they say what to do, the members from `passes` to `flags` must be zero.
     */
    const char *target_env; /* such as "vulkan1.2" */
    const char *const *arguments;
    size_t argument_count;
    SpvcacheOptMessage *message; /* or NULL */
    void *user_data;
} SpvcacheOptRequest;

/* More may be added. With any but the first, the result's code is the caller's own. */
typedef enum SpvcacheOptStatus {
    SPVCACHE_OPT_OPTIMIZED = 0,
    SPVCACHE_OPT_UNCHANGED = 1, /* declined, and there was nothing to strip, freeze or drop */
    SPVCACHE_OPT_INVALID = 2,   /* not a valid module, or bad options */
    SPVCACHE_OPT_FAILED = 3,    /* not done as asked; or no memory, our fault, too old a library */
    SPVCACHE_OPT_STATUS_MAX_ENUM = 0x7fffffff
} SpvcacheOptStatus;

typedef struct SpvcacheOptResult {
    size_t struct_size;
    const void *code; /* the module to use; aligned for words if it is ours */
    size_t size;      /* in bytes */
    void *storage;    /* the library's */
    SpvcacheOptStatus status;
    uint32_t reserved;
    char reason[256]; /* may quote the module, so escape it before showing it */
} SpvcacheOptResult;

/* NULL without memory, which the other calls accept. */
SPVCACHE_OPT_API SpvcacheOptContext *spvcache_opt_open(void);

/* No call on the context may be under way. Its results stay good. */
SPVCACHE_OPT_API void spvcache_opt_close(SpvcacheOptContext *context);

/* Fills `result`, which then needs spvcache_opt_release. `context` may be NULL. */
SPVCACHE_OPT_API SpvcacheOptStatus spvcache_opt_run(SpvcacheOptContext *context,
                                                    const SpvcacheOptRequest *request,
                                                    SpvcacheOptResult *result);

/*
 * Only validates, by the request's `target_env` and the validator's flags among its arguments.
 * Returns nonzero for a valid module, whose status is SPVCACHE_OPT_UNCHANGED.
 */
SPVCACHE_OPT_API int spvcache_opt_validate(SpvcacheOptContext *context,
                                           const SpvcacheOptRequest *request,
                                           SpvcacheOptResult *result);

/*
 * Optimizes the stages of one graphics pipeline, given in any order, and removes the outputs that
 * the next stage does not read. Use the results only with each other. Fills `count` results, each
 * of which needs spvcache_opt_release; the first element's `struct_size` counts for its whole
 * array.
 *
 * With INVALID or FAILED, all have that status and the caller's own code. UNCHANGED says that at
 * least one stage was declined, and the results still fit together.
 */
SPVCACHE_OPT_API SpvcacheOptStatus spvcache_opt_link(SpvcacheOptContext *context,
                                                     const SpvcacheOptRequest *requests,
                                                     SpvcacheOptResult *results, size_t count);

/* Keeps its own copy of `code`. NULL only without memory: what is wrong with a module is told by
 * each spvcache_opt_specialize. */
SPVCACHE_OPT_API SpvcacheOptModule *spvcache_opt_prepare(const void *code, size_t size);

/*
 * As spvcache_opt_run, with the same bytes, but sooner from the second variant on. The request's
 * `code` and `size` count only if `module` is NULL. A result that is not optimized points to the
 * module's copy.
 */
SPVCACHE_OPT_API SpvcacheOptStatus spvcache_opt_specialize(SpvcacheOptContext *context,
                                                           const SpvcacheOptModule *module,
                                                           const SpvcacheOptRequest *request,
                                                           SpvcacheOptResult *result);

/* No call on the module may be under way. Its optimized results stay good. Harmless on NULL. */
SPVCACHE_OPT_API void spvcache_opt_discard(SpvcacheOptModule *module);

/* Frees the result's code if it is the library's. Harmless on a zeroed or released result. */
SPVCACHE_OPT_API void spvcache_opt_release(SpvcacheOptResult *result);

/* The library's version, such as "1.2.3". */
SPVCACHE_OPT_API const char *spvcache_opt_version(void);

/* Libraries with equal fingerprints give equal bytes. Put it in the key of a cache of your own. */
SPVCACHE_OPT_API uint64_t spvcache_opt_fingerprint(void);

#ifdef __cplusplus
}
#endif

#endif
