/* Draws the options of the optimizer jobs that a shader goes through. */
#include "tests/random/trial.h"

#include <inttypes.h>

enum { MOST_LISTED_PASSES = 16, MOST_SKIPPED_PASSES = 8 };

static const char *random_passes(Dice *dice, int most)
{
    const char *list = NULL, *name, *summary;
    int known = 0;
    while (optimizer_pass_info(known, &name, &summary))
        known++;
    for (int i = dice_below(dice, most); i >= 0; i--) {
        optimizer_pass_info(dice_below(dice, known), &name, &summary);
        list = list ? test_format("%s,%s", list, name) : name;
    }
    return list;
}

/* Gives the step some of the shader's values. To freeze the defaults it needs them all. */
static void specialize(Dice *dice, const RandomShader *shader, OptimizeOptions *step)
{
    bool freezes = dice_one_in(dice, 2);
    SpecValue *values = test_alloc(sizeof shader->spec);
    for (int i = 0; i < shader->spec_count; i++)
        if (freezes || dice_one_in(dice, 2))
            values[step->spec_count++] = shader->spec[i];
    step->spec = values;
    step->flags |= freezes ? OPTIMIZE_FREEZE : 0;
}

static Route route_default(Dice *dice, const RandomShader *shader, uint32_t flags)
{
    Route route = {.steps = {{.flags = flags}}, .count = 1};
    if (dice_one_in(dice, 2))
        specialize(dice, shader, &route.steps[0]);
    return route;
}

static Route route_random(Dice *dice, const RandomShader *shader)
{
    /* Most passes find little to do in what glslang writes. */
    static const char *const openings[] = {
        "ssa-rewrite",
        "ssa-rewrite,redundancy-elimination,inline-entry-points-exhaustive",
        "inline-entry-points-exhaustive,private-to-local,scalar-replacement,ssa-rewrite",
    };
    Route route = {0};
    if (dice_one_in(dice, 2))
        route.steps[route.count++].passes = openings[dice_below(dice, TEST_COUNT(openings))];
    int first = route.count;
    route.steps[route.count++].passes = random_passes(dice, 1);
    route.steps[route.count++].passes = random_passes(dice, MOST_LISTED_PASSES);
    if (dice_one_in(dice, 2)) {
        /* The default pipeline goes before the two, between them or after them. */
        int place = first + dice_below(dice, 3);
        route.steps[route.count++] = route.steps[place];
        route.steps[place] = (OptimizeOptions){.skip = random_passes(dice, MOST_SKIPPED_PASSES)};
    }
    for (int i = 0; i < route.count; i++)
        if (dice_one_in(dice, 6))
            specialize(dice, shader, &route.steps[i]);
    return route;
}

Draw draw_from_seed(Oracle oracle, uint64_t seed)
{
    Dice dice = {seed};
    Draw draw = {.shader = oracle == COMPARED ? grammar_generate(&dice) : shader_generate(&dice)};
    int least = draw.shader.least_minor;
    draw.minor = least + dice_below(&dice, SPIRV_VERSIONS - least);
    draw.with_lines = dice_one_in(&dice, 8);
    draw.routes[0] = route_default(&dice, &draw.shader, 0);
    draw.routes[1] = route_random(&dice, &draw.shader);
    draw.routes[2] = route_default(&dice, &draw.shader, OPTIMIZE_FOR_DRIVER);
    draw.lanes = dice;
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
