/* The layer gives no options, so a run with some is for `get` and the library alone. */
#include "tools/warm/forms.h"

#include "clients/lib/stage.h"

bool forms_include_variants(const Options *options)
{
    return options->optimizer.spec.count == 0 && !options->optimizer.freeze &&
           !options->optimizer.entry;
}

static bool is_for_layer(const Options *options)
{
    return forms_include_variants(options) && !options->optimizer.passes &&
           !options->optimizer.skip && !options->optimizer.strip_debug &&
           !options->optimizer.keep_debug && !options->optimizer.for_driver;
}

uint8_t forms_choose(const Options *options, const Source *source, const Input *module)
{
    if (!input_is_module(module))
        return FORM_WHOLE; /* the daemon says what is wrong with it */
    bool for_layer = is_for_layer(options);
    uint8_t forms = source->path && for_layer ? 0 : FORM_WHOLE;
    if (for_layer && !stage_can_gain(module->bytes, module->size))
        return forms;
    if (stage_has_variants(module->bytes, module->size))
        return source->path ? forms | FORM_VARIANTS : forms;
    return for_layer ? forms | FORM_FOR_LAYER : forms;
}

SpvcacheRequest forms_layer_request(const Warm *warm, const Input *module)
{
    return forms_variant_request(warm, module, NULL, 0, NULL);
}

SpvcacheRequest forms_variant_request(const Warm *warm, const Input *module, const char *entry,
                                      uint32_t stage, const SpvcacheSpecialization *values)
{
    SpvcacheRequest request;
    if (is_for_layer(warm->options)) {
        request = stage_request(module->bytes, module->size, entry, stage, values);
        request.flags |= warm->remote.flags;
    } else {
        request = remote_request(&warm->remote, &warm->options->optimizer, module, NULL);
        stage_ask_for_variant(&request, entry, stage, values);
    }
    return request;
}
