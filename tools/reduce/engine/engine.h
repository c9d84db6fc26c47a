/*
 * Shrinks a module for as long as a test says that it still shows a fault. The edits change what
 * the module computes, so nothing in the optimizer or the daemon may include this folder.
 */
#ifndef SPVCACHE_TOOLS_REDUCE_ENGINE_ENGINE_H
#define SPVCACHE_TOOLS_REDUCE_ENGINE_ENGINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { REDUCE_REASON_SIZE = 200 };

/* All zero means every finder, on the whole module, one test at a time and to the end. */
typedef struct ReduceOptions {
    const char *finders;      /* "a,b": only these, in their usual order */
    uint32_t target_function; /* its id in the input; nothing outside it is removed */
    uint64_t step_limit;      /* candidates to judge at most */
    unsigned jobs;            /* candidates to offer at once; the result is the same for any */
} ReduceOptions;

typedef struct ReduceCandidate {
    const void *code;
    size_t size;
    const char *finder; /* the name of the one that made it */
    bool shows_fault;   /* for the host to set */
} ReduceCandidate;

typedef struct ReduceHost {
    void *context;
    /* Judges 1 to `jobs` candidates; those after a success may come again. False ends it all. */
    bool (*test)(void *context, ReduceCandidate *candidates, size_t count);
    /* The new best case, good until the call returns. False ends the reduction. */
    bool (*keep)(void *context, const ReduceCandidate *best);
} ReduceHost;

typedef enum ReduceStatus {
    REDUCE_DONE,       /* no finder can do more */
    REDUCE_STEP_LIMIT, /* more might be possible */
    REDUCE_STOPPED,    /* by the host */
    REDUCE_FAILED,     /* bad input or options; see `reason` */
} ReduceStatus;

typedef struct ReduceResult {
    ReduceStatus status;
    uint64_t steps;     /* candidates judged, without those tested ahead in vain */
    uint64_t discarded; /* candidates that failed our own checks, and were not offered */
    char reason[REDUCE_REASON_SIZE]; /* may quote the module, so escape it before showing it */
} ReduceResult;

/* The caller has made sure that `code` itself shows the fault. */
void reduce(const void *code, size_t size, const ReduceOptions *options, const ReduceHost *host,
            ReduceResult *result);

/* False, with the reason, if `reduce` would refuse these; so that no test need be run in vain. */
bool reduce_input_valid(const void *code, size_t size, const ReduceOptions *options,
                        char error[REDUCE_REASON_SIZE]);

/* The same for a list of finders alone. */
bool reduce_finders_valid(const char *finders, char error[REDUCE_REASON_SIZE]);

/* Lists the finders in the order in which they run: false once `index` is past the last. */
bool reduce_finder_info(size_t index, const char **name, const char **summary);

#endif
