/* What a job gives back. */
#ifndef SPVCACHE_PASSES_RESULT_H
#define SPVCACHE_PASSES_RESULT_H

#include "base/reason.h"
#include "passes/options.h"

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

#endif
