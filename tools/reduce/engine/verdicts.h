/* What is known about candidates, by hash. Zeroed, it knows nothing. */
#ifndef SPVCACHE_TOOLS_REDUCE_ENGINE_VERDICTS_H
#define SPVCACHE_TOOLS_REDUCE_ENGINE_VERDICTS_H

#include "base/hash.h"

#include <stdbool.h>

typedef struct Verdicts {
    void *root;
} Verdicts;

void verdicts_set(Verdicts *verdicts, CodeHash key, bool shows_fault);

/* NULL if there is none. */
const bool *verdicts_find(const Verdicts *verdicts, CodeHash key);

void verdicts_free(Verdicts *verdicts);

#endif
