/* Which results of a module are stored, and the requests for them. docs/warm.md has the table. */
#ifndef SPVCACHE_TOOLS_WARM_FORMS_H
#define SPVCACHE_TOOLS_WARM_FORMS_H

#include "tools/warm/warm.h"

/* False if the options choose a variant themselves. */
bool forms_include_variants(const Options *options);

/* The Form bits for a module of that source. */
uint8_t forms_choose(const Options *options, const Source *source, const Input *module);

/* For FORM_FOR_LAYER. */
SpvcacheRequest forms_layer_request(const Warm *warm, const Input *module);

/* For one of FORM_VARIANTS. It points to its arguments. */
SpvcacheRequest forms_variant_request(const Warm *warm, const Input *module, const char *entry,
                                      uint32_t stage, const SpvcacheSpecialization *values);

#endif
