/*
 * What is asked for a pipeline's shader stage. The layer and `spvcache warm` both come here, so
 * warm-up stores just what a launch will look for. Not exported.
 *
 * A module is first asked for with no options. Each stage that uses it then asks for a variant, if
 * the module has any.
 */
#ifndef SPVCACHE_LIB_STAGE_H
#define SPVCACHE_LIB_STAGE_H

#include "clients/lib/spvcache.h"

#include <stdbool.h>

/* False if every stage would get the same code: one entry point, and no constant to specialize. */
bool stage_has_variants(const void *code, size_t size);

/* Turns the request for a module into that for a stage's variant. `specialization` may be NULL. */
void stage_ask_for_variant(SpvcacheRequest *request, const char *entry, uint32_t stage,
                           const void *specialization);

#endif
