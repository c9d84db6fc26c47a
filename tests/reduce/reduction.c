/* The engine's host. */
#include "tests/reduce/reduction.h"

#include "tests/support/generator/shader.h"

size_t count_opcode(TestBytes code, SpvOp op)
{
    const uint32_t *words = (const uint32_t *)code.data;
    size_t count = 0;
    for (size_t i = HEADER_WORDS; i < code.size / sizeof *words; i += words[i] >> 16)
        count += (words[i] & 0xffff) == op;
    return count;
}

TestBytes bytes_of(const ReduceCandidate *candidate)
{
    return (TestBytes){(char *)candidate->code, candidate->size};
}

static bool is_lucky(TestBytes code, uint64_t seed)
{
    Rng rng = {seed};
    for (size_t i = 0; i < code.size / sizeof(uint32_t); i++)
        rng.state = rng.state * 31 + ((const uint32_t *)code.data)[i];
    return rng_one_in(&rng, 3);
}

static bool shows_fault(Reduction *reduction, const ReduceCandidate *candidate)
{
    TestBytes code = bytes_of(candidate);
    if (reduction->also && !reduction->also(reduction, candidate))
        return false;
    for (int i = 0; i < TEST_COUNT(reduction->survivors); i++)
        if (reduction->survivors[i] && count_opcode(code, reduction->survivors[i]) == 0)
            return false;
    return !reduction->seed ||
           (code.size >= reduction->input.size / 3 * 2 && is_lucky(code, reduction->seed));
}

static bool test(void *context, ReduceCandidate *candidates, size_t count)
{
    Reduction *reduction = context;
    if (++reduction->batches > reduction->most_batches && reduction->most_batches)
        return false;
    reduction->offered += count;
    if (count > reduction->widest_batch)
        reduction->widest_batch = count;
    for (size_t i = 0; i < count; i++)
        candidates[i].shows_fault = shows_fault(reduction, &candidates[i]);
    return true;
}

/* One buffer serves, since a sweep keeps very many cases. */
static bool keep(void *context, const ReduceCandidate *best)
{
    Reduction *reduction = context;
    if (reduction->kept == 0 || best->size > reduction->best.size)
        reduction->best.data = test_alloc(best->size);
    reduction->best.size = best->size;
    memcpy(reduction->best.data, best->code, best->size);
    return ++reduction->kept != reduction->most_kept;
}

Reduction *reduction_run(TestBytes input, Reduction settings)
{
    Reduction *reduction = test_alloc(sizeof *reduction);
    *reduction = settings;
    reduction->input = reduction->best = input;
    reduce(input.data, input.size, &reduction->options, &(ReduceHost){reduction, test, keep},
           &reduction->result);
    return reduction;
}

TestBytes random_module(uint64_t seed)
{
    static const int vulkan_minors[] = {0, 1, 1, 1, 2, 2, 3};
    int minor = (int)(seed % TEST_COUNT(vulkan_minors));
    const char *source = test_temp_path("shader.comp");
    test_write_text(source, shader_generate(&(Rng){seed}).source);
    return test_glslang(source, TEST_ARGS(seed % 4 ? "-V" : "-g", "--target-env",
                                          test_format("vulkan1.%d", vulkan_minors[minor]),
                                          "--target-env", test_format("spirv1.%d", minor)));
}

TestBytes with_phis(TestBytes code)
{
    Optimizer *optimizer = optimizer_create();
    OptimizeResult result;
    optimize(optimizer, code.data, code.size,
             &(OptimizeOptions){.passes = "private-to-local,scalar-replacement,ssa-rewrite"},
             &result);
    ck_assert_msg(result.status != OPTIMIZE_INVALID && !result.fallback, "%s", result.detail);
    TestBytes copy = {memcpy(test_alloc(result.size), result.code, result.size), result.size};
    optimizer_destroy(optimizer);
    return copy;
}
