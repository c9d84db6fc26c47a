/* spirv-val and spirv-dis, in this process. */
#include "tests/support/spirv_tools.h"

#include <spirv-tools/libspirv.h>

static spv_context context_for(TestBytes code)
{
    spv_target_env environment;
    ck_assert(spvParseTargetEnv(test_spirv_environment(code.data, code.size), &environment));
    return spvContextCreate(environment);
}

const char *spirv_tools_error(TestBytes code)
{
    if (code.size % sizeof(uint32_t) != 0)
        return "not a whole number of words";
    spv_context context = context_for(code);
    spv_diagnostic diagnostic = NULL;
    const char *error = NULL;
    /* A module does not say whether its application turned this device feature on. */
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetScalarBlockLayout(options, true);
    spv_const_binary_t binary = {(const uint32_t *)code.data, code.size / sizeof(uint32_t)};
    if (spvValidateWithOptions(context, options, &binary, &diagnostic) != SPV_SUCCESS)
        error = test_format("%s", diagnostic ? diagnostic->error : "invalid");
    spvValidatorOptionsDestroy(options);
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    return error;
}

char *spirv_tools_disassemble(TestBytes code)
{
    spv_context context = context_for(code);
    spv_text text = NULL;
    ck_assert_int_eq(spvBinaryToText(context, (const uint32_t *)code.data,
                                     code.size / sizeof(uint32_t),
                                     SPV_BINARY_TO_TEXT_OPTION_NO_HEADER, &text, NULL),
                     SPV_SUCCESS);
    char *kept = test_format("%.*s", (int)text->length, text->str);
    spvTextDestroy(text);
    spvContextDestroy(context);
    return kept;
}
