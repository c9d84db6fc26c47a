/* What a stage adds to its module: the entry point and the values of specialization constants. */
#ifndef SPVCACHE_LAYER_VARIANT_H
#define SPVCACHE_LAYER_VARIANT_H

#include "clients/lib/spvcache.h"

/* `specialization` is a VkSpecializationInfo or NULL. */
uint64_t variant_hash(uint64_t seed, const char *entry, uint32_t stage, const void *specialization);

/*
 * The options with which `spvcache opt` makes the same code, as a shell reads them. The caller
 * frees them. NULL without memory.
 */
char *variant_options(const SpvcacheRequest *request);

#endif
