/* The optimizer as the rest of the project sees it: bytes and options in, bytes out. */
#ifndef SPVCACHE_PASSES_OPTIMIZE_H
#define SPVCACHE_PASSES_OPTIMIZE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { OPTIMIZE_REASON_SIZE = 200 };

typedef enum OptimizeFlag {
    /* Run the full checker after each pass. Slow; always on in sanitized builds. */
    OPTIMIZE_CHECK_EACH_PASS = 1 << 16,
} OptimizeFlag;

/* All zero means the default pipeline. */
typedef struct OptimizeOptions {
    const char *passes; /* "a,b=0.5": run these, in this order; NULL or "" for the default */
    const char *skip;   /* "a,b": leave these out; NULL or "" for none */
    uint32_t flags;     /* OptimizeFlag bits */
} OptimizeOptions;

typedef enum OptimizeStatus {
    OPTIMIZE_OPTIMIZED, /* the passes ran and their output is in the result */
    OPTIMIZE_UNCHANGED, /* well-formed, but handed back as it came; `reason` says why */
    OPTIMIZE_INVALID,   /* bad input or bad options; `reason` gives the cause and word offset */
} OptimizeStatus;

typedef struct OptimizeResult {
    OptimizeStatus status;
    /* Unchanged because the optimizer itself failed. A net for users, a failure in tests. */
    bool fallback;
    /* The input itself unless optimized; then memory of the optimizer, good until its next job. */
    const void *code;
    size_t size;
    char reason[OPTIMIZE_REASON_SIZE]; /* may quote the module, so escape it before showing it */
} OptimizeResult;

/* Holds the memory that jobs reuse. One thread at a time; make one for each thread. */
typedef struct Optimizer Optimizer;

Optimizer *optimizer_create(void); /* NULL without memory */
void optimizer_destroy(Optimizer *optimizer);

/* Safe on any bytes, at any alignment. The result depends on nothing but the arguments. */
void optimize(Optimizer *optimizer, const void *code, size_t size, const OptimizeOptions *options,
              OptimizeResult *result);

/* False, with a message that names the fault, if `optimize` would refuse these options. */
bool optimize_options_valid(const OptimizeOptions *options, char error[OPTIMIZE_REASON_SIZE]);

/* Lists the passes for help texts: false once `index` is past the last. */
bool optimizer_pass_info(size_t index, const char **name, const char **summary);

/* A build-time hash of the optimizer's source and grammar. Equal versions give equal bytes. */
uint64_t optimizer_version(void);

#endif
