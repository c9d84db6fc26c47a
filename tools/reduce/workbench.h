/* Where a case is read, searched and edited. No failure of a finder gets past it. */
#ifndef SPVCACHE_TOOLS_REDUCE_WORKBENCH_H
#define SPVCACHE_TOOLS_REDUCE_WORKBENCH_H

#include "tools/reduce/finder.h"

typedef struct Fingerprint {
    uint64_t halves[2];
} Fingerprint;

Fingerprint fingerprint_of(const void *data, size_t size);

/* A module's bytes, from malloc. */
typedef struct Case {
    void *code;
    size_t size;
    Fingerprint exact;
    Fingerprint shape; /* the same for modules that differ only in their numbering */
} Case;

/* Zero it and call workbench_open. After a false answer, `failure.message` says why. */
typedef struct Workbench {
    Failure failure;
    Arena arena;
    Arena temp;
    Module module;
    uint32_t target_function; /* an id of the input, or 0 */
    bool input_is_sound;      /* it passes the thorough check, so every candidate has to */
} Workbench;

/* Reads the input and gives a copy of it. */
bool workbench_open(Workbench *bench, const void *code, size_t size, Case *copy);
void workbench_close(Workbench *bench);

/* `*found` is from malloc. */
bool workbench_find(Workbench *bench, const Case *from, const Finder *finder, Opportunity **found,
                    size_t *count);

/* True with `made->code` NULL if every opportunity was spoiled. */
bool workbench_apply(Workbench *bench, const Case *from, const Finder *finder,
                     const Opportunity *chunk, size_t count, Case *made);

#endif
