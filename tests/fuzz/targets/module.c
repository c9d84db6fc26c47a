/* Any bytes through the validator, through the passes cold and prepared, with any options, and
 * through spirv-opt's flags. */
#include <string.h>

#include "ir/debug_read.h"
#include "passes/optimize.h"
#include "steps/flags.h"
#include "steps/run.h"
#include "tests/fuzz/targets/fuzz.h"
#include "tests/support/rng.h"
#include "validate/validate.h"

enum { MAX_NAMED_PASSES = 4, MAX_VALUES = 4, PASS_NAME_SIZE = 48 };

typedef struct Job {
    OptimizeOptions options;
    char passes[MAX_NAMED_PASSES * PASS_NAME_SIZE];
    SpecValue values[MAX_VALUES];
} Job;

static const char *choose_pass(Rng *rng)
{
    const char *name = NULL;
    const char *summary = NULL;
    uint32_t count = 0;
    while (optimizer_pass_info(count, &name, &summary))
        count++;
    optimizer_pass_info(rng_below(rng, count), &name, &summary);
    return name;
}

static const char *name_some_passes(Job *job, Rng *rng)
{
    size_t length = 0;
    for (uint32_t left = 1 + rng_below(rng, MAX_NAMED_PASSES); left; left--)
        length += snprintf(job->passes + length, PASS_NAME_SIZE, "%s%s", length ? "," : "",
                           choose_pass(rng));
    return job->passes;
}

static void choose_values(Job *job, Rng *rng)
{
    static const uint32_t sizes[] = {4, 4, 4, 4, 4, 1, 2, 8};
    static const uint64_t bits[] = {0, 1, 2, 7, 64, 0x3f800000, 0x80000000, UINT64_MAX};
    uint32_t first_id = rng_below(rng, 4);
    job->options.spec = job->values;
    job->options.spec_count = 1 + rng_below(rng, MAX_VALUES);
    for (uint32_t i = 0; i < job->options.spec_count; i++) {
        uint32_t size = sizes[rng_below(rng, 8)];
        job->values[i] = (SpecValue){first_id + i, size, bits[rng_below(rng, 8)]};
        job->values[i].bits &= UINT64_MAX >> (64 - 8 * size);
    }
}

/* Zero chooses the default of everything. */
static void choose_options(Job *job, uint32_t choice)
{
    Rng rng = {choice};
    if (!choice)
        return;
    if (rng_below(&rng, 2))
        *(rng_below(&rng, 3) ? &job->options.passes : &job->options.skip) =
            name_some_passes(job, &rng);
    if (rng_one_in(&rng, 4))
        choose_values(job, &rng);
    if (rng_one_in(&rng, 4))
        job->options.entry = "main";
    job->options.flags |= rng_below(&rng, 4) ? 0 : OPTIMIZE_FREEZE;
    job->options.flags |= rng_below(&rng, 4) ? 0 : OPTIMIZE_STRIP_DEBUG;
    job->options.flags |= rng_below(&rng, 32) ? 0 : OPTIMIZE_KEEP_DEBUG;
    job->options.flags |= rng_below(&rng, 16) ? 0 : OPTIMIZE_CHECK_EACH_PASS;
    job->options.flags |= rng_below(&rng, 3)   ? 0
                          : rng_below(&rng, 3) ? OPTIMIZE_FOR_DRIVER
                                               : OPTIMIZE_FOR_SIZE;
}

static void compare_with_prepared(const uint8_t *data, size_t size, const OptimizeOptions *options,
                                  const OptimizeResult *cold)
{
    static Optimizer *optimizer;
    if (!optimizer)
        optimizer = optimizer_create();
    PreparedModule *prepared = prepared_module_create(data, size);
    /* Debug information of an unknown form can be stripped, but not prepared. */
    FUZZ_ASSERT(prepared || debug_info_is_imported(data, size));
    if (!prepared)
        return;
    OptimizeResult warm;
    optimize_prepared(optimizer, prepared, options, &warm);
    FUZZ_ASSERT(warm.status == cold->status && warm.size == cold->size);
    FUZZ_ASSERT(memcmp(warm.code, cold->code, cold->size) == 0);
    prepared_module_destroy(prepared);
}

static void try_validator(const uint8_t *data, size_t size, uint32_t choice)
{
    static Arena arena, temp;
    Rng rng = {choice};
    ValidateOptions options = {.api = rng_below(&rng, 2) ? TARGET_VULKAN : TARGET_UNIVERSAL};
    options.vulkan_minor = rng_below(&rng, 5);
    options.scalar_block_layout = rng_one_in(&rng, 4);
    options.relax_struct_store = rng_one_in(&rng, 4);
    options.before_hlsl_legalization = rng_one_in(&rng, 4);
    Validation result = validate(&arena, &temp, data, size, &options);
    FUZZ_ASSERT((result.validity == VALIDITY_VALID) == !result.message[0]);
    FUZZ_ASSERT(result.word <= size / sizeof(uint32_t));
}

static void add_flag(Steps *steps, const char *flag)
{
    Message error;
    steps_read_flag(steps, &flag, 1, &error);
}

/* Those that are more than one pass, or edit the words, come up as often as all the passes. */
static void choose_flags(Steps *steps, char passes[][PASS_NAME_SIZE], Rng *rng)
{
    static const char *const flags[] = {
        "-O",
        "-Os",
        "--legalize-hlsl",
        "--legalize-hlsl",
        "--freeze-spec-const",
        "--strip-debug",
        "--strip-nonsemantic",
        "--flatten-decorations",
        "--remove-dont-inline",
        "--set-spec-const-default-value=0:1 1:7",
        "--convert-to-sampled-image=0:0 0:1 0:2",
        "--preserve-interface",
    };
    for (uint32_t i = rng_below(rng, MAX_NAMED_PASSES); i < MAX_NAMED_PASSES; i++) {
        snprintf(passes[i], PASS_NAME_SIZE, "--%s", choose_pass(rng));
        add_flag(steps, rng_one_in(rng, 2) ? passes[i]
                                           : flags[rng_below(rng, sizeof flags / sizeof *flags)]);
    }
    steps->skips_validation = rng_one_in(rng, 2);
    steps->prints_all = rng_one_in(rng, 32);
}

static void ignore_text(void *context, const char *text)
{
    (void)context;
    fuzz_touch(text, strlen(text));
}

static void try_flags(Optimizer *optimizer, const uint8_t *data, size_t size, Rng *rng)
{
    char passes[MAX_NAMED_PASSES][PASS_NAME_SIZE];
    Steps steps = {0};
    choose_flags(&steps, passes, rng);
    Work work = {&steps, optimizer, {ignore_text, ignore_text, NULL}, .size = size};
    work.code = memcpy(malloc(size), data, size);
    FUZZ_ASSERT(steps_run(&work) || work.message.text[0]);
    fuzz_touch(work.code, work.size);
    free(work.code);
    steps_release(&steps);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Kept from one job to the next, as in a worker. */
    static Optimizer *optimizer;
    if (!optimizer)
        optimizer = optimizer_create();
    uint32_t header[FUZZ_OPTIONS_WORD + 1] = {0};
    if (size >= sizeof header)
        memcpy(header, data, sizeof header);
    try_validator(data, size, header[FUZZ_OPTIONS_WORD]);
    Job job = {0};
    choose_options(&job, header[FUZZ_OPTIONS_WORD]);

    OptimizeResult result;
    optimize(optimizer, data, size, &job.options, &result);
    if (result.status != OPTIMIZE_OPTIMIZED)
        FUZZ_ASSERT(result.code == data && result.size == size && result.detail[0]);
    else if (job.options.spec_count || (job.options.flags & OPTIMIZE_FREEZE))
        compare_with_prepared(data, size, &job.options, &result);
    Rng rng = {~header[FUZZ_OPTIONS_WORD]};
    if (header[FUZZ_OPTIONS_WORD] && rng_one_in(&rng, 3))
        try_flags(optimizer, data, size, &rng);
    return 0;
}
