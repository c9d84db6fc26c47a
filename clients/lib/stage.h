/*
 * Whether anything is asked for a pipeline's shader stage, and what. The layer and `spvcache warm`
 * both come here, so warm-up stores just what a launch will look for. Not exported.
 */
#ifndef SPVCACHE_LIB_STAGE_H
#define SPVCACHE_LIB_STAGE_H

#include "clients/lib/spvcache.h"

#include <stdbool.h>

/* Whether a driver is likely to save more time on our output than asking for it takes. False for a
 * module with debug information, which someone wants to see as it is. Safe on any bytes. */
bool stage_can_gain(const void *code, size_t size);

/* False if every stage would get the same code: one entry point, and no constant to specialize. */
bool stage_has_variants(const void *code, size_t size);

/* The request for a stage, which points to its arguments. `stage` is a VkShaderStageFlagBits, and
 * `specialization` a VkSpecializationInfo or NULL. All stages of a module without variants get the
 * same request. */
SpvcacheRequest stage_request(const void *code, size_t size, const char *entry, uint32_t stage,
                              const void *specialization);

/* Turns the request for a module into that for a stage's variant. `specialization` may be NULL. */
void stage_ask_for_variant(SpvcacheRequest *request, const char *entry, uint32_t stage,
                           const void *specialization);

#endif
