/* The layer gives no options, so a run with some is for `get` and the library alone. */
#include "tools/warm/forms.h"

#include "clients/lib/stage.h"

bool forms_include_variants(const OptimizerSettings *settings)
{
    return settings->spec.count == 0 && !settings->freeze && !settings->entry;
}

static bool is_for_layer(const OptimizerSettings *settings)
{
    return forms_include_variants(settings) && !optimizer_settings_steer(settings);
}

uint8_t forms_choose(const OptimizerSettings *settings, const Input *module, bool is_archived)
{
    if (!input_is_module(module))
        return FORM_WHOLE; /* the daemon says what is wrong with it */
    bool for_layer = is_for_layer(settings);
    uint8_t forms = is_archived && for_layer ? 0 : FORM_WHOLE;
    if (for_layer && !stage_can_gain(module->bytes, module->size))
        return forms;
    if (stage_has_variants(module->bytes, module->size))
        return is_archived ? forms | FORM_VARIANTS : forms;
    return for_layer ? forms | FORM_FOR_LAYER : forms;
}

void forms_add_module(Queries *queries, const Task *task, uint8_t forms)
{
    const Input *module = &task->input;
    if (forms & FORM_WHOLE)
        queries_add(queries, task_request(task, NULL))->values = task->values;
    if (forms & FORM_FOR_LAYER)
        queries_add(queries, stage_request(module->bytes, module->size, NULL, 0, NULL));
}

void forms_add_variant(Queries *queries, const Task *task, const Variant *variant)
{
    const Input *module = &task->input;
    SpvcacheRequest request = task_request(task, NULL);
    if (is_for_layer(task->settings))
        request = stage_request(module->bytes, module->size, variant->entry, variant->stage, NULL);
    else
        stage_ask_for_variant(&request, variant->entry, variant->stage, NULL);
    queries_add(queries, request)->values = variant->values;
}
