/* Turns sets of modules into programs, with a pipeline for each module or variant. */
#include "bench/layer/programs.h"

#include "bench/support/bench.h"

#include <malloc.h>

enum { UBERSHADER_VARIANTS = 2 };
enum { MAX_LARGE_BYTES = 2 << 20 }; /* the driver takes most of a minute for a larger one */

typedef struct Constants {
    VerifyConstant items[MAX_CONSTANTS];
    size_t count;
} Constants;

static const Constants no_constants;

Program program_create(const char *name, size_t room)
{
    return (Program){name, test_alloc(room * sizeof(Recipe *)), 0};
}

/* NULL if no pipeline can be derived from the module. */
static Recipe *add_recipe(Program *program, TestBytes code, const Constants *constants)
{
    char reason[VERIFY_REASON_SIZE];
    VerifyOptions options = {.constants = constants->items, .constant_count = constants->count};
    Recipe *recipe = test_alloc(sizeof *recipe);
    if (!radv_plan(recipe, code, code, &options, reason))
        return NULL;
    program->recipes[program->count++] = recipe;
    return recipe;
}

static Recipe *require_recipe(Program *program, Input input, const Constants *constants)
{
    Recipe *recipe = add_recipe(program, input.code, constants);
    if (!recipe)
        bench_fail("no pipeline can be derived from %s", input.path);
    return recipe;
}

Program program_of_large(InputSet set)
{
    Program program = program_create(set.name, set.count);
    for (size_t i = 0; i < set.count; i++)
        if (set.inputs[i].code.size <= MAX_LARGE_BYTES)
            require_recipe(&program, set.inputs[i], &no_constants);
    return program;
}

Program program_of_ubershader(const char *folder)
{
    Input shader = input_read(test_format("%s/ubershader.frag.spv", folder));
    Variant *variants = test_alloc(MAX_VARIANTS * sizeof *variants);
    variants_read(test_format("%s/variants.txt", folder), variants, UBERSHADER_VARIANTS);
    Program program = program_create(folder, UBERSHADER_VARIANTS);
    for (const Variant *variant = variants; variant < variants + UBERSHADER_VARIANTS; variant++) {
        Constants constants = {.count = variant->count};
        for (size_t i = 0; i < variant->count; i++)
            constants.items[i] = (VerifyConstant){variant->values[i].id, variant->values[i].bits};
        Recipe *recipe = require_recipe(&program, shader, &constants);
        recipe->code = program.recipes[0]->code;
    }
    return program;
}

/* Tries each pipeline without the layer. One that fails takes its launch with it. */
static Program keep_working(Program program)
{
    malloc_trim(0); /* or each launch would pay for tidying the heap that spirv-opt left */
    Program kept = program_create(program.name, program.count);
    Launch launch = launch_start(&program, (Setting){0});
    for (size_t i = 0; i < program.count; i++) {
        if (launch_make(launch, i, i + 1) >= 0)
            kept.recipes[kept.count++] = program.recipes[i];
        else
            launch = launch_start(&program, (Setting){0});
    }
    launch_finish(launch);
    if (kept.count == 0)
        bench_fail("%s: the driver compiled nothing", program.name);
    return kept;
}

/* The only values that are sure to make sense in a shader that we did not write. */
static Constants default_constants(TestBytes code)
{
    char reason[VERIFY_REASON_SIZE];
    const VerifyOptions options = {0};
    Constants constants = {0};
    Reflection module;
    if (reflect_module(&module, (VerifyModule){code.data, code.size}, &options, reason)) {
        for (EACH_INSTRUCTION(at, &module)) {
            SpvOp op = instruction_op(at);
            if (op < SpvOpSpecConstantTrue || op > SpvOpSpecConstant)
                continue;
            uint32_t id = reflect_decoration(&module, instruction_word(at, 2), REFLECT_NONE,
                                             SpvDecorationSpecId);
            uint64_t bits = (uint64_t)instruction_word(at, 4) << 32 | instruction_word(at, 3);
            if (id != REFLECT_NONE && constants.count < MAX_CONSTANTS)
                constants.items[constants.count++] =
                    (VerifyConstant){id, op == SpvOpSpecConstantTrue ? VK_TRUE : bits};
        }
    }
    reflect_free(&module);
    return constants;
}

static bool we_optimize(Input input)
{
    return ours_optimize(input, (OptimizeOptions){0}).optimized;
}

Program program_of_specialized(InputSet set)
{
    Program program = program_create(test_format("%s, with constants", set.name), set.count);
    for (const Input *input = set.inputs; input < set.inputs + set.count; input++) {
        Constants constants = default_constants(input->code);
        if (constants.count > 0 && peer_accepts(input->code) && we_optimize(*input))
            add_recipe(&program, input->code, &constants);
    }
    return keep_working(program);
}

Program program_of_optimized(InputSet set)
{
    Program program = program_create(set.name, set.count);
    for (size_t i = 0; i < set.count; i++) {
        Input input = set.inputs[i];
        if (!peer_accepts(input.code))
            continue;
        input.code = outcome_keep(peer_optimize(input.code, (const char *[]){"-O"}, 1));
        if (input.code.data && we_optimize(input))
            add_recipe(&program, input.code, &no_constants);
    }
    return keep_working(program);
}
