/* Does numbered pieces of work on several threads, and reports them in their order. */
#ifndef SPVCACHE_TOOLS_COMMON_PARALLEL_H
#define SPVCACHE_TOOLS_COMMON_PARALLEL_H

#include "tools/common/progress.h"

typedef struct ParallelWork {
    size_t count;
    unsigned threads; /* 0 for one per core */
    void *context;
    Progress *progress; /* takes a step for each piece; may be NULL */
    size_t tools_size;  /* of what each thread keeps from piece to piece; it starts as zeros */
    void (*work)(void *context, void *tools, size_t index);
    void (*report)(void *context, size_t index); /* never on two threads at once; may be NULL */
    void (*release_tools)(void *tools);          /* may be NULL */
} ParallelWork;

/* Those that this process may run on. */
size_t parallel_cores(void);

void parallel_run(const ParallelWork *work);

#endif
