/* What is known about candidates, by fingerprint. Zeroed, it knows nothing. */
#ifndef SPVCACHE_TOOLS_REDUCE_ENGINE_VERDICTS_H
#define SPVCACHE_TOOLS_REDUCE_ENGINE_VERDICTS_H

#include "tools/reduce/engine/editor.h"

typedef struct Verdicts {
    void *root;
} Verdicts;

/* False without memory. */
bool verdicts_add(Verdicts *verdicts, Fingerprint key, bool shows_fault);

/* NULL if there is none. */
const bool *verdicts_find(const Verdicts *verdicts, Fingerprint key);

void verdicts_free(Verdicts *verdicts);

#endif
