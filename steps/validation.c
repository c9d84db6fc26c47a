#include "steps/validation.h"

StepsStatus steps_validate(Optimizer *optimizer, const ValidateOptions *options, const void *code,
                           size_t size, Message *error)
{
    Arena *arena = NULL;
    Arena *temp = NULL;
    optimizer_lend_arenas(optimizer, &arena, &temp);
    Validation result = validate(arena, temp, code, size, options);
    if (result.validity == VALIDITY_VALID || result.validity == VALIDITY_UNKNOWN)
        return STEPS_DONE;
    message_set(error, "%s", result.message);
    return result.validity == VALIDITY_INVALID ? STEPS_INVALID : STEPS_FAILED;
}

ValidateOptions steps_input_rules(const Steps *steps)
{
    ValidateOptions options = steps->validation;
    options.before_hlsl_legalization |= steps->legalizes;
    return options;
}
