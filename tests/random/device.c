/* Runs a module on the inputs of the shader that it came from. */
#include "tests/random/trial.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DRIVER_DEADLINE_MS = 60000 };

Verifier *device_create(void)
{
    Verifier *verifier = verifier_create(DRIVER_DEADLINE_MS);
    ck_assert_ptr_nonnull(verifier);
    return verifier;
}

const char *device_run(Verifier *verifier, const RandomShader *shader, TestBytes code,
                       uint32_t frozen, uint32_t results[RESULT_WORDS])
{
    static const uint32_t
        zeros[RESULT_WORDS + 4]; /* one more element, for an instrumented module's count of turns */
    VerifyBuffer buffers[] = {{0, INPUT_BINDING, shader->inputs, sizeof shader->inputs},
                              {0, RESULT_BINDING, zeros, sizeof zeros}};
    VerifyConstant constants[MOST_SPEC_VALUES];
    VerifyOptions options = {.groups = {shader->groups, 1, 1},
                             .constants = constants,
                             .buffers = buffers,
                             .buffer_count = TEST_COUNT(buffers)};
    for (const SpecValue *value = shader->spec; value < shader->spec + shader->spec_count; value++)
        if (!(frozen >> value->id & 1))
            constants[options.constant_count++] = (VerifyConstant){value->id, value->bits};
    char reason[VERIFY_REASON_SIZE];
    if (!verify_run(verifier, (VerifyModule){code.data, code.size}, &options, reason))
        return test_format("not run: %s", reason);
    size_t size = 0;
    const uint32_t *written = verify_buffer(verifier, 0, RESULT_BINDING, &size);
    if (size < sizeof zeros)
        return "the result buffer is gone";
    memcpy(results, written, RESULT_WORDS * sizeof *results);
    return written[RESULT_WORDS] >= ENDLESS_TURNS ? "it never ends" : NULL;
}

const char *device_complaint(Verifier *verifier, const RandomShader *shader, TestBytes code,
                             uint32_t frozen)
{
    uint32_t results[RESULT_WORDS] = {0};
    const char *complaint = device_run(verifier, shader, code, frozen, results);
    for (int i = 0; !complaint && i < RESULT_WORDS; i++)
        if (results[i] != shader->expected[i])
            complaint = test_format("word %d is 0x%" PRIx32 ", not 0x%" PRIx32, i, results[i],
                                    shader->expected[i]);
    return complaint;
}

/* Runs the original, or another module against it. */
static const char *run_compared(Verifier *verifier, const RandomShader *shader, TestBytes code,
                                bool is_original)
{
    VerifyBuffer inputs = {0, INPUT_BINDING, shader->inputs, sizeof shader->inputs};
    VerifyConstant constants[MOST_SPEC_VALUES];
    for (int i = 0; i < shader->spec_count; i++)
        constants[i] = (VerifyConstant){shader->spec[i].id, shader->spec[i].bits};
    VerifyOptions options = {.constants = constants,
                             .constant_count = shader->spec_count,
                             .buffers = &inputs,
                             .buffer_count = 1};
    TestBytes defined = undefined_as_zero(code);
    VerifyModule module = {defined.data, defined.size};
    char reason[VERIFY_REASON_SIZE];
    bool sound = is_original
                     ? verify_run(verifier, module, &options, reason)
                     : verify_against_last(verifier, module, &options, reason) == VERIFY_IDENTICAL;
    return sound ? NULL : test_format("%s", reason);
}

const char *device_set_original(Verifier *verifier, const RandomShader *shader, TestBytes code)
{
    return run_compared(verifier, shader, code, true);
}

const char *device_difference(Verifier *verifier, const RandomShader *shader, TestBytes code)
{
    return run_compared(verifier, shader, code, false);
}

const char *device_choose_driver(const char *manifest)
{
    /* The loader prefers this variable to VK_ICD_FILENAMES. A new driver process inherits it. */
    static const char variable[] = "VK_DRIVER_FILES";
    const char *before = getenv(variable);
    before = before ? test_format("%s", before) : NULL;
    if (manifest)
        setenv(variable, manifest, 1);
    else
        unsetenv(variable);
    return before;
}
