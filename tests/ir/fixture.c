/* Makes modules, and takes them in and out of the IR. */
#include "tests/ir/fixture.h"

#include "ir/read.h"
#include "passes/pass.h"
#include "passes/prepare.h"

Failure fixture_failure;
Arena fixture_arena = {.failure = &fixture_failure};
Arena fixture_temp = {.failure = &fixture_failure};

TestBytes fixture_shader(const char *annotations, const char *globals, const char *body)
{
    return test_assemble(test_format("OpCapability Shader\n"
                                     "OpCapability Int16\n"
                                     "OpCapability Int64\n"
                                     "OpMemoryModel Logical GLSL450\n"
                                     "OpEntryPoint GLCompute %%main \"main\"\n"
                                     "OpExecutionMode %%main LocalSize 1 1 1\n"
                                     "%s\n"
                                     "%%void = OpTypeVoid\n"
                                     "%%fn = OpTypeFunction %%void\n"
                                     "%%bool = OpTypeBool\n"
                                     "%%uint = OpTypeInt 32 0\n"
                                     "%%true = OpConstantTrue %%bool\n"
                                     "%%one = OpConstant %%uint 1\n"
                                     "%s\n"
                                     "%%main = OpFunction %%void None %%fn\n"
                                     "%%entry = OpLabel\n"
                                     "%s\n"
                                     "OpFunctionEnd\n",
                                     annotations, globals, body),
                         "vulkan1.1");
}

TestBytes fixture_sample(int which)
{
    if (which == SAMPLE_ODD)
        return test_assemble(test_read_file("tests/ir/odd.spvasm").data, "vulkan1.1");
    const char *flag = which == SAMPLE_PLAIN ? "-g0" : which == SAMPLE_LINES ? "-g" : "-gVS";
    return test_glslang("tests/ir/sample.frag", TEST_ARGS(flag));
}

Module *fixture_read(TestBytes code)
{
    Module *m = test_alloc(sizeof *m);
    module_read(m, &fixture_arena, &fixture_temp, code.data, code.size);
    return m;
}

Module *fixture_prepare(TestBytes code)
{
    Module *m = fixture_read(code);
    prepare_module(m);
    intern_globals(&(Job){.m = m});
    return m;
}

TestBytes fixture_write(Module *m, WriteMode mode)
{
    Binary binary = module_write(m, mode);
    return (TestBytes){(char *)binary.words, binary.count * sizeof *binary.words};
}

Id fixture_id(const Module *m, uint32_t source_id)
{
    for (Id id = FIRST_INSTRUCTION; id < m->read_count; id++)
        if (m->source_ids[id] == source_id)
            return id;
    ck_abort_msg("the module has no %%%u", source_id);
    return 0;
}

OptimizeResult fixture_optimize(TestBytes code, const char *passes)
{
    static Optimizer *optimizer;
    if (!optimizer)
        optimizer = optimizer_create();
    OptimizeResult result;
    optimize(optimizer, code.data, code.size,
             &(OptimizeOptions){.passes = passes, .flags = OPTIMIZE_DROP_NON_SEMANTIC}, &result);
    return result;
}

TestBytes fixture_assert_optimized(TestBytes code)
{
    OptimizeResult result = fixture_optimize(code, NULL);
    ck_assert_msg(result.status == OPTIMIZE_OPTIMIZED, "not optimized: %s", result.detail);
    return fixture_duplicate((TestBytes){(char *)result.code, result.size});
}

void fixture_assert_invalid(TestBytes code, const char *cause, size_t word)
{
    OptimizeResult result = fixture_optimize(code, NULL);
    ck_assert_contains(result.detail, cause);
    ck_assert_contains(test_format("%s.", result.detail), test_format("at word %zu.", word));
    ck_assert_int_eq(result.status, OPTIMIZE_INVALID);
    ck_assert(!result.fallback && result.code == code.data && result.size == code.size);
}

TestBytes fixture_duplicate(TestBytes code)
{
    return (TestBytes){memcpy(test_alloc(code.size + 1), code.data, code.size), code.size};
}

uint32_t *fixture_words(TestBytes code)
{
    return (uint32_t *)code.data;
}

size_t fixture_last(TestBytes code, SpvOp op)
{
    const uint32_t *words = fixture_words(code);
    size_t last = 0;
    for (size_t at = HEADER_WORDS; at < code.size / 4; at += words[at] >> 16)
        if ((words[at] & 0xffff) == op)
            last = at;
    ck_assert_msg(last, "the module has no %s", grammar_op_name(op));
    return last;
}

uint32_t fixture_random(uint64_t *state, uint32_t limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % limit;
}
