/* The layer's requests to the daemon. */
#ifndef SPVCACHE_LAYER_ASK_H
#define SPVCACHE_LAYER_ASK_H

#include "clients/layer/state.h"

/* The request for a module as a whole. */
SpvcacheRequest ask_for_module(const void *code, size_t size);

bool ask_has_variants(const Device *device, const void *code, size_t size);

/* The request for code that comes with its stage: for the variant, or the module if it has none. */
SpvcacheRequest ask_for_stage(const Device *device, const void *code, size_t size,
                              const char *entry, VkShaderStageFlagBits stage,
                              const VkSpecializationInfo *values);

/*
 * Sends the requests together and traces the answers. A shader that is not selected is answered
 * here, as unchanged. Each result needs spvcache_release.
 */
void ask(const Device *device, const SpvcacheRequest *requests, SpvcacheResult *results,
         size_t count);

#endif
