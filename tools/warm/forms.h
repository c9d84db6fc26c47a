/* Which results of a module are stored, and the requests for them. See docs/warming.md. */
#ifndef SPVCACHE_TOOLS_WARM_FORMS_H
#define SPVCACHE_TOOLS_WARM_FORMS_H

#include "tools/warm/sender.h"

/* Marks store these bits. With none, the layer would not ask for the module. */
typedef enum Form {
    FORM_WHOLE = 1,     /* what `get` gives with the same options */
    FORM_FOR_LAYER = 2, /* the layer's one request for a module without variants */
    FORM_VARIANTS = 4,  /* those that pipelines name */
} Form;

/* What a pipeline's stage says beside its module. */
typedef struct Variant {
    char *entry;
    uint32_t stage;
    SpecValues values;
} Variant;

/* False if the options choose a variant themselves. */
bool forms_include_variants(const OptimizerSettings *settings);

uint8_t forms_choose(const OptimizerSettings *settings, const Input *module, bool is_archived);

/* These add requests that point into the task and the variant. */
void forms_add_module(Queries *queries, const Task *task, uint8_t forms);
void forms_add_variant(Queries *queries, const Task *task, const Variant *variant);

#endif
