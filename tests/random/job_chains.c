/* Chooses the options of the optimizer jobs that a shader goes through. */
#include "tests/random/trial.h"

#include <inttypes.h>

enum { MOST_LISTED_PASSES = 16, MOST_SKIPPED_PASSES = 8 };

static const char *random_passes(Rng *rng, int most)
{
    const char *list = NULL, *name, *summary;
    int known = 0;
    while (optimizer_pass_info(known, &name, &summary))
        known++;
    for (int i = rng_below(rng, most); i >= 0; i--) {
        optimizer_pass_info(rng_below(rng, known), &name, &summary);
        list = list ? test_format("%s,%s", list, name) : name;
    }
    return list;
}

/* Gives the step some of the shader's values. To freeze the defaults it needs them all. */
static void specialize(Rng *rng, const RandomShader *shader, OptimizeOptions *step)
{
    bool freezes = rng_one_in(rng, 2);
    SpecValue *values = test_alloc(sizeof shader->spec);
    for (int i = 0; i < shader->spec_count; i++)
        if (freezes || rng_one_in(rng, 2))
            values[step->spec_count++] = shader->spec[i];
    step->spec = values;
    step->flags |= freezes ? OPTIMIZE_FREEZE : 0;
}

static JobChain chain_default(Rng *rng, const RandomShader *shader, uint32_t flags)
{
    JobChain chain = {.steps = {{.flags = flags}}, .count = 1};
    if (rng_one_in(rng, 2))
        specialize(rng, shader, &chain.steps[0]);
    return chain;
}

static JobChain chain_random(Rng *rng, const RandomShader *shader)
{
    /* Most passes find little to do in what glslang writes. */
    static const char *const openings[] = {
        "ssa-rewrite",
        "ssa-rewrite,redundancy-elimination,inline-entry-points-exhaustive",
        "inline-entry-points-exhaustive,private-to-local,scalar-replacement,ssa-rewrite",
    };
    JobChain chain = {0};
    if (rng_one_in(rng, 2))
        chain.steps[chain.count++].passes = openings[rng_below(rng, TEST_COUNT(openings))];
    int first = chain.count;
    chain.steps[chain.count++].passes = random_passes(rng, 1);
    chain.steps[chain.count++].passes = random_passes(rng, MOST_LISTED_PASSES);
    if (rng_one_in(rng, 2)) {
        /* The default pipeline goes before the two, between them or after them. */
        int place = first + rng_below(rng, 3);
        chain.steps[chain.count++] = chain.steps[place];
        chain.steps[place] = (OptimizeOptions){.skip = random_passes(rng, MOST_SKIPPED_PASSES)};
    }
    for (int i = 0; i < chain.count; i++)
        if (rng_one_in(rng, 6))
            specialize(rng, shader, &chain.steps[i]);
    return chain;
}

Sample sample_from_seed(Oracle oracle, uint64_t seed)
{
    Rng rng = {seed};
    Sample sample = {.shader = oracle == COMPARED ? grammar_generate(&rng) : shader_generate(&rng)};
    int least = sample.shader.least_minor;
    sample.minor = least + rng_below(&rng, SPIRV_VERSIONS - least);
    sample.with_lines = rng_one_in(&rng, 8);
    sample.chains[0] = chain_default(&rng, &sample.shader, seed % 3 ? 0 : OPTIMIZE_FOR_SIZE);
    sample.chains[1] = chain_random(&rng, &sample.shader);
    sample.chains[2] = chain_default(&rng, &sample.shader, OPTIMIZE_FOR_DRIVER);
    sample.lanes = rng;
    return sample;
}

uint32_t chain_frozen(const JobChain *chain, int steps)
{
    uint32_t frozen = 0;
    for (const OptimizeOptions *step = chain->steps; step < chain->steps + steps; step++)
        for (size_t i = 0; i < step->spec_count; i++)
            frozen |= 1U << step->spec[i].id;
    return frozen;
}

const char *step_describe(const OptimizeOptions *step)
{
    const char *text = step->flags & OPTIMIZE_FREEZE ? " --freeze" : "";
    if (step->flags & OPTIMIZE_FOR_DRIVER)
        text = test_format("%s --for-driver", text);
    if (step->flags & OPTIMIZE_FOR_SIZE)
        text = test_format("%s --for-size", text);
    if (step->passes)
        text = test_format("%s --passes %s", text, step->passes);
    if (step->skip)
        text = test_format("%s --skip %s", text, step->skip);
    for (size_t i = 0; i < step->spec_count; i++)
        text = test_format("%s --spec %" PRIu32 "=0x%0*" PRIx64, text, step->spec[i].id,
                           2 * (int)step->spec[i].size, step->spec[i].bits);
    return text;
}
