/* Verdicts are kept in one of libc's search trees. */
#include "tools/reduce/engine/verdicts.h"

#include "tools/common/alloc.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct Verdict {
    CodeHash key;
    bool shows_fault;
} Verdict;

static int compare(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(CodeHash));
}

void verdicts_set(Verdicts *verdicts, CodeHash key, bool shows_fault)
{
    Verdict *verdict = alloc_array(1, sizeof *verdict);
    verdict->key = key;
    Verdict **node = alloc_checked(tsearch(verdict, &verdicts->root, compare));
    (*node)->shows_fault = shows_fault;
    if (*node != verdict)
        free(verdict);
}

const bool *verdicts_find(const Verdicts *verdicts, CodeHash key)
{
    Verdict **node = tfind(&key, &verdicts->root, compare);
    return node ? &(*node)->shows_fault : NULL;
}

void verdicts_free(Verdicts *verdicts)
{
    tdestroy(verdicts->root, free);
}
