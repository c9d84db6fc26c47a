/* The optimizer as the rest of the project sees it: bytes and options in, bytes out. */
#ifndef SPVCACHE_PASSES_OPTIMIZE_H
#define SPVCACHE_PASSES_OPTIMIZE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/reason.h"

enum { OPTIMIZE_REASON_SIZE = 200 };

typedef enum OptimizeFlag {
    OPTIMIZE_STRIP_DEBUG = 1 << 0, /* remove names, source text, lines and NonSemantic debug data */
    OPTIMIZE_KEEP_DEBUG = 1 << 1,  /* never remove NonSemantic debug information */
    OPTIMIZE_FREEZE = 1 << 2,      /* specialization constants without a value keep their default */
    OPTIMIZE_FOR_DRIVER = 1 << 3,  /* aim at the least work for a driver, not the smallest module */
    /* Run the full checker after each pass. Slow; always on in sanitized builds. */
    OPTIMIZE_CHECK_EACH_PASS = 1 << 16,
    /* Remove NonSemantic debug information, but not names and lines. Without this or stripping,
     * a module that has any comes back unchanged, since the passes cannot keep it true. */
    OPTIMIZE_DROP_NON_SEMANTIC = 1 << 17,
} OptimizeFlag;

/* One entry of a VkSpecializationInfo. */
typedef struct SpecValue {
    uint32_t id;
    uint32_t size; /* in bytes; must be the constant's own, and 4 for a bool */
    uint64_t bits;
} SpecValue;

/* All zero means the default pipeline. */
typedef struct OptimizeOptions {
    const char *passes;    /* "a,b=0.5": run these, in this order; NULL or "" for the default */
    const char *skip;      /* "a,b": leave these out; NULL or "" for none */
    uint32_t flags;        /* OptimizeFlag bits */
    const char *entry;     /* keep only the entry point of this name; NULL or "" for all */
    uint32_t stage;        /* with `entry`: its VkShaderStageFlagBits, or 0 for any */
    const SpecValue *spec; /* constants to freeze; ids that the module lacks are ignored */
    size_t spec_count;
} OptimizeOptions;

typedef enum OptimizeStatus {
    OPTIMIZE_OPTIMIZED, /* the passes ran and their output is in the result */
    OPTIMIZE_UNCHANGED, /* well-formed, but handed back as it came; `reason` says why */
    OPTIMIZE_INVALID,   /* bad input or bad options; `detail` gives the cause and word offset */
} OptimizeStatus;

typedef struct OptimizeResult {
    OptimizeStatus status;
    Reason reason; /* REASON_NONE if optimized */
    /* Unchanged because the optimizer itself failed. A net for users, a failure in tests. */
    bool fallback;
    size_t refused_bytes; /* if that was for lack of memory, the size it could not get; else 0 */
    /* The input itself unless optimized; then memory of the optimizer, good until its next job. */
    const void *code;
    size_t size;
    /* The reason in words, or a remark on a module that was optimized. It may quote the module, so
     * escape it before showing it. */
    char detail[OPTIMIZE_REASON_SIZE];
} OptimizeResult;

/* Holds the memory that jobs reuse. One thread at a time; make one for each thread. */
typedef struct Optimizer Optimizer;

Optimizer *optimizer_create(void); /* NULL without memory */
void optimizer_destroy(Optimizer *optimizer);

/* Safe on any bytes, at any alignment. The result depends on nothing but the arguments. */
void optimize(Optimizer *optimizer, const void *code, size_t size, const OptimizeOptions *options,
              OptimizeResult *result);

/* A module that has been read and checked once, for making many variants of it. Jobs only read it,
 * so any number of optimizers may share one. */
typedef struct PreparedModule PreparedModule;

/* Keeps its own copy of `code`. NULL without memory, or if optimize() would not optimize it. */
PreparedModule *prepared_module_create(const void *code, size_t size);
void prepared_module_destroy(PreparedModule *prepared);

/* The same result as optimize() on those bytes, sooner. If it is not optimized, `result->code`
 * points into `prepared`. */
void optimize_prepared(Optimizer *optimizer, const PreparedModule *prepared,
                       const OptimizeOptions *options, OptimizeResult *result);

/* False, with a message that names the constant, if a specialization constant's default is not
 * allowed where the module uses it, dead code included. True also if the module cannot be read. */
bool optimize_defaults_allowed(Optimizer *optimizer, const void *code, size_t size,
                               char error[OPTIMIZE_REASON_SIZE]);

/* False, with a message that names the fault, if `optimize` would refuse these options. */
bool optimize_options_valid(const OptimizeOptions *options, char error[OPTIMIZE_REASON_SIZE]);

/* Lists the passes for help texts: false once `index` is past the last. */
bool optimizer_pass_info(size_t index, const char **name, const char **summary);

/* A build-time hash of the optimizer's source and grammar. Equal versions give equal bytes. */
uint64_t optimizer_version(void);

#endif
