/* Draws the options of the optimizer jobs that a shader goes through. */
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

static Route route_default(Rng *rng, const RandomShader *shader, uint32_t flags)
{
    Route route = {.steps = {{.flags = flags}}, .count = 1};
    if (rng_one_in(rng, 2))
        specialize(rng, shader, &route.steps[0]);
    return route;
}

static Route route_random(Rng *rng, const RandomShader *shader)
{
    /* Most passes find little to do in what glslang writes. */
    static const char *const openings[] = {
        "ssa-rewrite",
        "ssa-rewrite,redundancy-elimination,inline-entry-points-exhaustive",
        "inline-entry-points-exhaustive,private-to-local,scalar-replacement,ssa-rewrite",
    };
    Route route = {0};
    if (rng_one_in(rng, 2))
        route.steps[route.count++].passes = openings[rng_below(rng, TEST_COUNT(openings))];
    int first = route.count;
    route.steps[route.count++].passes = random_passes(rng, 1);
    route.steps[route.count++].passes = random_passes(rng, MOST_LISTED_PASSES);
    if (rng_one_in(rng, 2)) {
        /* The default pipeline goes before the two, between them or after them. */
        int place = first + rng_below(rng, 3);
        route.steps[route.count++] = route.steps[place];
        route.steps[place] = (OptimizeOptions){.skip = random_passes(rng, MOST_SKIPPED_PASSES)};
    }
    for (int i = 0; i < route.count; i++)
        if (rng_one_in(rng, 6))
            specialize(rng, shader, &route.steps[i]);
    return route;
}

Draw draw_from_seed(Oracle oracle, uint64_t seed)
{
    Rng rng = {seed};
    Draw draw = {.shader = oracle == COMPARED ? grammar_generate(&rng) : shader_generate(&rng)};
    int least = draw.shader.least_minor;
    draw.minor = least + rng_below(&rng, SPIRV_VERSIONS - least);
    draw.with_lines = rng_one_in(&rng, 8);
    draw.routes[0] = route_default(&rng, &draw.shader, 0);
    draw.routes[1] = route_random(&rng, &draw.shader);
    draw.routes[2] = route_default(&rng, &draw.shader, OPTIMIZE_FOR_DRIVER);
    draw.lanes = rng;
    return draw;
}

uint32_t route_frozen(const Route *route, int steps)
{
    uint32_t frozen = 0;
    for (const OptimizeOptions *step = route->steps; step < route->steps + steps; step++)
        for (size_t i = 0; i < step->spec_count; i++)
            frozen |= 1U << step->spec[i].id;
    return frozen;
}

const char *step_describe(const OptimizeOptions *step)
{
    const char *text = step->flags & OPTIMIZE_FREEZE ? " --freeze" : "";
    if (step->flags & OPTIMIZE_FOR_DRIVER)
        text = test_format("%s --for-driver", text);
    if (step->passes)
        text = test_format("%s --passes %s", text, step->passes);
    if (step->skip)
        text = test_format("%s --skip %s", text, step->skip);
    for (size_t i = 0; i < step->spec_count; i++)
        text = test_format("%s --spec %" PRIu32 "=0x%0*" PRIx64, text, step->spec[i].id,
                           2 * (int)step->spec[i].size, step->spec[i].bits);
    return text;
}
