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
        zeros[RESULT_WORDS + 4]; /* one more element, for a twin's count of turns */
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

const char *device_second_opinion(const char *manifest, const RandomShader *shader, TestBytes code,
                                  uint32_t frozen)
{
    /* The loader prefers this variable to VK_ICD_FILENAMES. A new driver process inherits it. */
    static const char variable[] = "VK_DRIVER_FILES";
    const char *first = getenv(variable);
    first = first ? test_format("%s", first) : NULL;
    setenv(variable, manifest, 1);
    Verifier *verifier = device_create();
    const char *complaint = device_complaint(verifier, shader, code, frozen);
    verifier_destroy(verifier);
    if (first)
        setenv(variable, first, 1);
    else
        unsetenv(variable);
    return complaint;
}
