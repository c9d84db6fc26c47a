/* Reads pNext chains. It copies, since the compiler takes structures of two types to be apart. */
#ifndef SPVCACHE_RECORDING_CHAIN_H
#define SPVCACHE_RECORDING_CHAIN_H

#include "recording/newer.h"

#include <string.h>

static inline uint32_t structure_type(const void *structure)
{
    uint32_t type;
    memcpy(&type, structure, sizeof type);
    return type;
}

static inline const void *chain_next(const void *structure)
{
    const void *next;
    memcpy(&next, (const char *)structure + offsetof(VkBaseInStructure, pNext), sizeof next);
    return next;
}

static inline const void *chain_find(const void *chain, uint32_t type)
{
    while (chain && structure_type(chain) != type)
        chain = chain_next(chain);
    return chain;
}

#endif
