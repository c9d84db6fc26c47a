/* Which stages are worth a request, and what the request is. */
#include "clients/lib/stage.h"

#include "tests/lib/lib.h"

#include <stdlib.h>
#include <string.h>

typedef struct Sketch {
    const char *model;
    const char *declarations; /* after the entry point */
    const char *step;         /* repeated in the body; $ is the number of the repeat */
    int repeats;
    bool gains;
    const char *helper_step; /* repeated 1,000 times in %helper */
    const char *imports;
} Sketch;

#define STORE "OpStore %variable %one\n"
#define SUM "%sum$ = OpIAdd %uint %one %one\n"
#define CALL "%call$ = OpFunctionCall %void %helper\n"
#define BRANCH "OpSelectionMerge %m$ None\nOpBranchConditional %yes %m$ %m$\n%m$ = OpLabel\n"
#define PADDING "%p$ = OpIAdd %uint %one %one\n%q$ = OpIAdd %uint %one %one\n"
#define LOOP(control)                                                                              \
    "OpBranch %h$\n%h$ = OpLabel\nOpLoopMerge %m$ %h$ " control "\n"                               \
    "OpBranchConditional %yes %m$ %h$\n%m$ = OpLabel\n" PADDING
#define FILE_NAME "%file = OpString \"a.hlsl\"\n"

static const Sketch sketches[] = {
    {"Fragment", "", STORE, 200, .gains = true},
    {"GLCompute", "", CALL, 200, .gains = true},
    {"GLCompute", "", STORE, 100, .gains = false}, /* under 2 KiB */
    {"GLCompute", "", SUM, 2000, .gains = false},
    {"GLCompute", "", LOOP("Unroll"), 64, .gains = true},
    {"GLCompute", "", LOOP("None"), 64, .gains = false},
    {"GLCompute", "", BRANCH PADDING, 64, .gains = false},
    {"GLCompute", "OpDecorate %yes SpecId 0\n", BRANCH PADDING, 64, .gains = true},

    {"Vertex", "", STORE, 200, .gains = false},
    {"MeshEXT", "", STORE, 200, .gains = false},
    {"Fragment", "OpExecutionMode %main DepthReplacing\n", STORE, 200, .gains = false},
    {"Vertex", "", STORE, 1, .gains = true, SUM},
    {"Vertex", "", CALL, 1, .gains = false, SUM},

    {"Fragment", FILE_NAME "OpSource Unknown 0 %file\nOpName %main \"a\"\n", STORE, 200,
     .gains = true},
    {"Fragment", FILE_NAME, STORE, 200, .gains = false, "OpLine %file 1 1\n"},
    {"Fragment", "", STORE, 200, .gains = false, NULL,
     "%set = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"\n"},
    {"Fragment", "", STORE, 200, .gains = true, NULL,
     "%set = OpExtInstImport \"NonSemantic.DebugPrintf\"\n"},
};

static char *repeated(const char *step, int times)
{
    char *text = test_alloc((strlen(step) + 1) * 4 * (size_t)times + 1), *end = text;
    for (int i = 0; i < times; i++)
        for (const char *c = step; *c; c++)
            end = stpcpy(end, *c == '$' ? test_format("%d", i) : (char[]){*c, '\0'});
    *end = '\0';
    return text;
}

static TestBytes build(const Sketch *sketch)
{
    return test_assemble(
        test_format("OpCapability Shader\n%sOpMemoryModel Logical GLSL450\n"
                    "OpEntryPoint %s %%main \"main\"\n%s"
                    "%%void = OpTypeVoid\n%%type = OpTypeFunction %%void\n%%uint = OpTypeInt 32 0\n"
                    "%%bool = OpTypeBool\n%%yes = OpSpecConstantTrue %%bool\n"
                    "%%one = OpConstant %%uint 1\n%%pointer = OpTypePointer Private %%uint\n"
                    "%%variable = OpVariable %%pointer Private\n"
                    "%%main = OpFunction %%void None %%type\n%%first = OpLabel\n%s"
                    "OpReturn\nOpFunctionEnd\n"
                    "%%helper = OpFunction %%void None %%type\n%%second = OpLabel\n%s"
                    "OpReturn\nOpFunctionEnd\n",
                    sketch->imports ? sketch->imports : "", sketch->model, sketch->declarations,
                    repeated(sketch->step, sketch->repeats),
                    repeated(sketch->helper_step ? sketch->helper_step : "", 1000)),
        "vulkan1.2");
}

START_TEST(a_module_gains_by_what_the_driver_is_spared)
{
    TestBytes code = build(&sketches[_i]);
    ck_assert_int_eq(stage_can_gain(code.data, code.size), sketches[_i].gains);
}
END_TEST

/* The sanitized build sees a read past the end of the copy, or one that is not aligned. */
START_TEST(a_module_may_be_cut_anywhere_and_lie_at_any_address)
{
    const Sketch sketch = {"Fragment", FILE_NAME "OpDecorate %yes SpecId 0\n", CALL,
                           .repeats = 200};
    TestBytes code = build(&sketch);
    size_t gained = 0;
    for (size_t size = 0; size <= code.size; size++) {
        char *copy = malloc(size + 1);
        ck_assert_ptr_nonnull(copy);
        memcpy(copy + 1, code.data, size);
        gained += stage_can_gain(copy + 1, size) && stage_has_variants(copy + 1, size);
        free(copy);
    }
    ck_assert_uint_eq(gained, code.size + 1 - 2048);
    memset(code.data, 0, code.size);
    ck_assert(!stage_can_gain(code.data, code.size) && !stage_can_gain(NULL, 0));
}
END_TEST

START_TEST(only_a_module_with_variants_is_asked_for_by_stage)
{
    const SpvcacheSpecialization values = {0};
    TestBytes plain = build(&(Sketch){"Fragment", "", STORE, .repeats = 1});
    SpvcacheRequest request = stage_request(plain.data, plain.size, "main", 16, &values);
    ck_assert_uint_eq(request.flags, SPVCACHE_FOR_DRIVER);
    ck_assert(request.code == plain.data && request.size == plain.size);
    ck_assert(!request.entry && !request.stage && !request.specialization);

    TestBytes varied =
        build(&(Sketch){"Fragment", "OpDecorate %yes SpecId 0\n", STORE, .repeats = 1});
    request = stage_request(varied.data, varied.size, "main", 16, &values);
    ck_assert_uint_eq(request.flags, SPVCACHE_FOR_DRIVER | SPVCACHE_FREEZE);
    ck_assert_str_eq(request.entry, "main");
    ck_assert(request.stage == 16 && request.specialization == &values);
}
END_TEST

TCase *stage_case(void)
{
    TCase *tests = test_case("stage");
    tcase_add_loop_test(tests, a_module_gains_by_what_the_driver_is_spared, 0,
                        TEST_COUNT(sketches));
    tcase_add_test(tests, a_module_may_be_cut_anywhere_and_lie_at_any_address);
    tcase_add_test(tests, only_a_module_with_variants_is_asked_for_by_stage);
    return tests;
}
