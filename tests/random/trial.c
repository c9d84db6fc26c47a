/* All that happens to one shader. */
#include "tests/random/trial.h"

#include "tests/corpus/corpus.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct Module {
    const char *name; /* of its file */
    TestBytes code;
    uint32_t frozen; /* a bit for each id that has been specialized */
} Module;

typedef struct Trial {
    const Campaign *campaign;
    const char *folder;
    FILE *log;
    Verifier *verifier;
    Optimizer *optimizer;
    RandomShader shader;
    Module original;
    int modules; /* made so far */
} Trial;

/* Logs the fault, if there is one. */
static bool is_sound(const Trial *trial, const Module *module, const char *fault)
{
    if (fault)
        fprintf(trial->log, "  %s: %s\n", module->name, fault);
    return !fault;
}

static void save(const Trial *trial, const char *name, const void *data, size_t size)
{
    test_write_file(test_format("%s/%s", trial->folder, name), data, size);
}

static bool is_valid(const Trial *trial, const Module *module)
{
    save(trial, module->name, module->code.data, module->code.size);
    return is_sound(trial, module, spirv_tools_error(module->code));
}

/* The driver is not told the values that the optimizer should have frozen. */
static const char *device_fault(const Trial *trial, const Module *module)
{
    static const uint32_t zeros[RESULT_WORDS];
    const RandomShader *shader = &trial->shader;
    VerifyBuffer buffers[] = {{0, INPUT_BINDING, shader->inputs, sizeof shader->inputs},
                              {0, RESULT_BINDING, zeros, sizeof zeros}};
    VerifyConstant constants[MOST_SPEC_VALUES];
    VerifyOptions options = {.groups = {shader->groups, 1, 1},
                             .constants = constants,
                             .buffers = buffers,
                             .buffer_count = TEST_COUNT(buffers)};
    for (const SpecValue *value = shader->spec; value < shader->spec + shader->spec_count; value++)
        if (!(module->frozen >> value->id & 1))
            constants[options.constant_count++] = (VerifyConstant){value->id, value->bits};
    char reason[VERIFY_REASON_SIZE];
    VerifyModule code = {module->code.data, module->code.size};
    if (!verify_run(trial->verifier, code, &options, reason))
        return test_format("not run: %s", reason);
    size_t size = 0;
    const uint32_t *results = verify_buffer(trial->verifier, 0, RESULT_BINDING, &size);
    if (size < sizeof zeros)
        return "the result buffer is gone";
    for (int i = 0; i < RESULT_WORDS; i++)
        if (results[i] != shader->expected[i])
            return test_format("word %d is 0x%" PRIx32 ", not 0x%" PRIx32, i, results[i],
                               shader->expected[i]);
    return NULL;
}

static bool runs_right(const Trial *trial, const Module *module)
{
    return is_sound(trial, module, device_fault(trial, module));
}

static const char *optimizer_fault(const Trial *trial, TestBytes input, OptimizeOptions options,
                                   TestBytes *output)
{
    OptimizeResult result;
    options.flags |= OPTIMIZE_CHECK_EACH_PASS;
    optimize(trial->optimizer, input.data, input.size, &options, &result);
    if (result.status != OPTIMIZE_OPTIMIZED || result.fallback)
        return test_format("not optimized: %s", result.reason);
    *output = (TestBytes){memcpy(test_alloc(result.size), result.code, result.size), result.size};

    /* Without the checker this time, as in the product. */
    options.flags &= ~OPTIMIZE_CHECK_EACH_PASS;
    PreparedModule *prepared = prepared_module_create(input.data, input.size);
    if (!prepared)
        return "its input cannot be prepared";
    optimize_prepared(trial->optimizer, prepared, &options, &result);
    bool same = test_bytes_equal(*output, (TestBytes){(char *)result.code, result.size});
    prepared_module_destroy(prepared);
    return same ? NULL : "a prepared module gives other bytes";
}

static bool take_step(Trial *trial, const Module *input, const OptimizeOptions *step,
                      Module *output)
{
    *output = (Module){test_format("%d.spv", ++trial->modules), .frozen = input->frozen};
    for (size_t i = 0; i < step->spec_count; i++)
        output->frozen |= 1U << step->spec[i].id;
    fprintf(trial->log, "  opt %s -o %s%s\n", input->name, output->name, step_describe(step));
    if (!is_sound(trial, output, optimizer_fault(trial, input->code, *step, &output->code)))
        return false;
    if (trial->campaign->spoil_output)
        trial->campaign->spoil_output(output->code);
    if (!test_bytes_equal(input->code, output->code))
        return is_valid(trial, output);
    output->name = input->name;
    return true;
}

/* A wrong step spoils all after it, so the others only run to find it. */
static Verdict follow(Trial *trial, Route route)
{
    Module modules[MOST_STEPS + 1] = {trial->original};
    for (int i = 0; i < route.count; i++)
        if (!take_step(trial, &modules[i], &route.steps[i], &modules[i + 1]))
            return FAILED;
    if (runs_right(trial, &modules[route.count]))
        return PASSED;
    if (!runs_right(trial, &trial->original))
        return UNDECIDED;
    for (int i = 1; i < route.count && runs_right(trial, &modules[i]); i++)
        continue;
    return FAILED;
}

static bool make_original(Trial *trial, Dice *dice)
{
    const RandomShader *shader = &trial->shader;
    Module *original = &trial->original;
    original->name = "0.spv";
    save(trial, "shader.comp", shader->source, strlen(shader->source));
    save(trial, "inputs.bin", shader->inputs, sizeof shader->inputs);
    save(trial, "expected.bin", shader->expected, sizeof shader->expected);
    int minor = dice_below(dice, SPIRV_VERSIONS);
    bool with_lines = dice_one_in(dice, 8);
    OptimizeOptions values = {.spec = shader->spec, .spec_count = shader->spec_count};
    fprintf(trial->log, "  SPIR-V 1.%d, to be run with:%s\n", minor, step_describe(&values));
    if (!is_sound(trial, original,
                  compile_shader(shader->source, minor, with_lines, &original->code)))
        return false;
    if (trial->campaign->spoil_original)
        trial->campaign->spoil_original(original->code);
    return is_valid(trial, original);
}

Verdict trial_run(const Campaign *campaign, uint64_t seed, const char *folder, Verifier *verifier)
{
    Dice dice = {seed};
    Trial trial = {.campaign = campaign,
                   .folder = folder,
                   .log = fopen(test_format("%s/log", folder), "we"),
                   .verifier = verifier,
                   .optimizer = optimizer_create(),
                   .shader = shader_generate(&dice)};
    ck_assert(trial.log && trial.optimizer);
    setlinebuf(trial.log);
    Verdict verdict = FAILED;
    if (make_original(&trial, &dice))
        verdict = follow(&trial, route_default(&dice, &trial.shader));
    if (verdict != FAILED) {
        Verdict second = follow(&trial, route_random(&dice, &trial.shader));
        verdict = second == PASSED ? verdict : second;
    }
    optimizer_destroy(trial.optimizer);
    fclose(trial.log);
    return verdict;
}
