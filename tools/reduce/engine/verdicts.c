/* Verdicts are kept in one of libc's search trees. */
#include "tools/reduce/engine/verdicts.h"

#include <search.h>
#include <stdlib.h>

typedef struct Verdict {
    Fingerprint key;
    bool shows_fault;
} Verdict;

static int compare(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(Fingerprint));
}

bool verdicts_add(Verdicts *verdicts, Fingerprint key, bool shows_fault)
{
    Verdict *verdict = malloc(sizeof *verdict);
    if (!verdict)
        return false;
    *verdict = (Verdict){key, shows_fault};
    Verdict **node = tsearch(verdict, &verdicts->root, compare);
    if (!node || *node != verdict)
        free(verdict);
    return node != NULL;
}

const bool *verdicts_find(const Verdicts *verdicts, Fingerprint key)
{
    Verdict **node = tfind(&key, &verdicts->root, compare);
    return node ? &(*node)->shows_fault : NULL;
}

void verdicts_free(Verdicts *verdicts)
{
    tdestroy(verdicts->root, free);
    verdicts->root = NULL;
}
