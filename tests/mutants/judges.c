#include "tests/mutants/judges.h"

#include <spirv-tools/libspirv.h>

#include "ir/raw.h"

typedef struct Setting {
    const char *environment; /* NULL for the oldest Vulkan that takes the module */
    const char *flag;
    void (*set_flag)(spv_validator_options options, bool value);
    ValidateOptions options;
} Setting;

static const Setting settings[SETTINGS] = {
    {"spv1.6", NULL, NULL, {.api = TARGET_UNIVERSAL}},
    {NULL, NULL, NULL, {.api = TARGET_VULKAN}},
    {"vulkan1.3", NULL, NULL, {.api = TARGET_VULKAN, .vulkan_minor = 3}},
    {NULL,
     "--scalar-block-layout",
     spvValidatorOptionsSetScalarBlockLayout,
     {.api = TARGET_VULKAN, .scalar_block_layout = true}},
    {NULL,
     "--uniform-buffer-standard-layout",
     spvValidatorOptionsSetUniformBufferStandardLayout,
     {.api = TARGET_VULKAN, .uniform_buffer_standard_layout = true}},
    {NULL,
     "--skip-block-layout",
     spvValidatorOptionsSetSkipBlockLayout,
     {.api = TARGET_VULKAN, .skip_block_layout = true}},
    {NULL,
     "--before-hlsl-legalization",
     spvValidatorOptionsSetBeforeHlslLegalization,
     {.api = TARGET_VULKAN, .before_hlsl_legalization = true}},
};

static const char *environment_of(int setting, TestBytes code)
{
    const char *name = settings[setting].environment;
    return name ? name : test_spirv_environment(code.data, code.size);
}

const char *setting_flags(int setting, TestBytes code)
{
    const char *flag = settings[setting].flag;
    return test_format("--target-env %s %s", environment_of(setting, code), flag ? flag : "");
}

Validation our_verdict(int setting, TestBytes code)
{
    static Arena arena, temp;
    ValidateOptions options = settings[setting].options;
    if (options.api == TARGET_VULKAN)
        options.vulkan_minor = environment_of(setting, code)[strlen("vulkan1.")] - '0';
    return validate(&arena, &temp, code.data, code.size, &options);
}

const char *library_verdict(int setting, TestBytes code)
{
    spv_target_env environment;
    ck_assert(spvParseTargetEnv(environment_of(setting, code), &environment));
    spv_context context = spvContextCreate(environment);
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetFriendlyNames(options, false);
    if (settings[setting].set_flag)
        settings[setting].set_flag(options, true);
    spv_diagnostic diagnostic = NULL;
    spv_const_binary_t binary = {(const uint32_t *)code.data, code.size / sizeof(uint32_t)};
    const char *error = NULL;
    if (spvValidateWithOptions(context, options, &binary, &diagnostic) != SPV_SUCCESS)
        error = test_format("%s", diagnostic ? diagnostic->error : "invalid");
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return error;
}

const char *final_verdict(int setting, TestBytes code, const char *of_library)
{
    if (!test_contains(spvSoftwareVersionString(), "2023."))
        return of_library;
    TestRun run =
        test_run_with_input(TEST_ARGS("spirv-val", "-", "--target-env",
                                      environment_of(setting, code), settings[setting].flag),
                            code.data, code.size);
    return run.status == 0 ? NULL : run.err.data;
}
