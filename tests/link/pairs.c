/* Two small stages, by the command and by the library: above all those that do not fit. */
#include "clients/embed/spvcache_opt.h"
#include "tests/link/link.h"

typedef struct Source {
    const char *stage;
    const char *text;
} Source;

#define GIVES_TWO                                                                                  \
    {                                                                                              \
        "vert", "layout(location = 0) out vec2 a; layout(location = 1) out float b;"               \
                "void main() { a = vec2(1); b = 2; }"                                              \
    }
#define READS(input, value)                                                                        \
    {                                                                                              \
        "frag", input "; layout(location = 0) out float c; void main() { c = " value "; }"         \
    }

static const struct {
    Source first, second;
    const char *error;
} misfits[] = {
    {GIVES_TWO, READS("layout(location = 2) in float x", "x"),
     "it reads a 32-bit float at location 2, component 0, where the vertex shader has no output"},
    {GIVES_TWO, READS("layout(location = 0) in vec3 x", "x.z"), "location 0, component 2"},
    {GIVES_TWO, READS("layout(location = 1) flat in int x", "x"),
     "a 32-bit integer at location 1, component 0, where the vertex shader has a 32-bit float"},
    {GIVES_TWO, GIVES_TWO, "it is a second vertex shader"},
    {GIVES_TWO, {"comp", "void main() {}"}, "it is no stage of a graphics pipeline"},
    {GIVES_TWO,
     {"tese", "layout(quads) in; void main() {}"},
     "a tessellation evaluation shader cannot come right after a vertex shader"},
    {{"tesc", "layout(vertices = 1) out; layout(location = 0) out float a[];"
              "void main() { a[gl_InvocationID] = 1; }"},
     {"tese", "layout(quads) in; layout(location = 0) patch in float a;"
              "void main() { gl_Position = vec4(a); }"},
     "at patch location 0"},
};

typedef struct Pair {
    TestBytes code[2];
    SpvcacheOptRequest requests[2];
    SpvcacheOptResult results[2];
    const char *out_dir;
    TestRun command;
    SpvcacheOptStatus status;
} Pair;

static TestBytes compile(Source source)
{
    return test_compile_glsl(test_format("#version 450\n%s", source.text), source.stage,
                             "vulkan1.1");
}

/* Both ways. */
static Pair link_pair(TestBytes first, TestBytes second)
{
    Pair pair = {{first, second}, .out_dir = test_temp_dir()};
    const char *paths[] = {test_temp_path("0.spv"), test_temp_path("1.spv")};
    for (int i = 0; i < 2; i++) {
        test_write_file(paths[i], pair.code[i].data, pair.code[i].size);
        pair.requests[i] =
            (SpvcacheOptRequest){.code = pair.code[i].data, .size = pair.code[i].size};
    }
    pair.requests[0].struct_size = sizeof *pair.requests;
    pair.results[0].struct_size = sizeof *pair.results;
    pair.status = spvcache_opt_link(NULL, pair.requests, pair.results, 2);
    pair.command = test_run(TEST_ARGS(test_built("spvcache"), "opt", "--link", paths[0], paths[1],
                                      "--out-dir", pair.out_dir));
    return pair;
}

static void assert_refused(const Pair *pair, const char *error)
{
    ck_assert_int_eq(pair->command.status, 1);
    ck_assert_contains(pair->command.err.data, error);
    ck_assert_uint_eq(test_find_files(pair->out_dir, "").count, 0);
    ck_assert_int_eq(pair->status, SPVCACHE_OPT_INVALID);
    for (int i = 0; i < 2; i++) {
        ck_assert_ptr_eq(pair->results[i].code, pair->code[i].data);
        ck_assert_contains(pair->results[i].reason, "request 1: ");
        ck_assert_contains(pair->results[i].reason, error);
    }
}

/* Gives the listing of one result. */
static const char *assert_both_agree(Pair *pair, int wanted)
{
    ck_assert_int_eq(pair->command.status, 0);
    const char *text = test_disassemble(pair->results[wanted].code, pair->results[wanted].size);
    for (int i = 0; i < 2; i++) {
        TestBytes ours = {(char *)pair->results[i].code, pair->results[i].size};
        ck_assert(
            test_bytes_equal(test_read_file(test_format("%s/%d.spv", pair->out_dir, i)), ours));
        spvcache_opt_release(&pair->results[i]);
    }
    return text;
}

START_TEST(stages_that_do_not_fit_are_an_error)
{
    Pair pair = link_pair(compile(misfits[_i].first), compile(misfits[_i].second));
    assert_refused(&pair, misfits[_i].error);
}
END_TEST

START_TEST(a_broken_stage_stops_all)
{
    TestBytes cut = compile((Source)READS("layout(location = 1) in float x", "x"));
    cut.size -= 4;
    Pair pair = link_pair(compile((Source)GIVES_TWO), cut);
    assert_refused(&pair, "function");
}
END_TEST

START_TEST(an_input_needs_no_output_where_it_is_not_read)
{
    Source reader = READS("layout(location = 0) in vec4 x; layout(location = 5) in vec4 y", "x.y");
    Pair pair = link_pair(compile(reader), compile((Source)GIVES_TWO));
    ck_assert_int_eq(pair.status, SPVCACHE_OPT_OPTIMIZED);
    const char *vertex = assert_both_agree(&pair, 1);
    ck_assert_contains(vertex, "%a = OpVariable");
    ck_assert(!test_contains(vertex, "%b = OpVariable"));
}
END_TEST

START_TEST(the_stage_before_one_that_is_declined_keeps_its_outputs)
{
    TestBytes newer = compile((Source)READS("layout(location = 1) in float x", "x"));
    ((uint32_t *)newer.data)[1] = 0x10900;
    Pair pair = link_pair(compile((Source)GIVES_TWO), newer);
    ck_assert_int_eq(pair.status, SPVCACHE_OPT_UNCHANGED);
    ck_assert_int_eq(pair.results[0].status, SPVCACHE_OPT_OPTIMIZED);
    ck_assert_ptr_eq(pair.results[1].code, newer.data);
    ck_assert_contains(assert_both_agree(&pair, 0), "OpStore %a");
}
END_TEST

START_TEST(specialization_decides_what_is_read)
{
    TestBytes vertex = compile((Source)GIVES_TWO);
    TestBytes fragment = compile((Source)READS(
        "layout(constant_id = 0) const bool on = false; layout(location = 1) in float x",
        "on ? x : 0"));
    SpvcacheOptRequest requests[] = {
        {sizeof *requests, vertex.data, vertex.size, .target_env = "vulkan1.1"},
        {sizeof *requests, fragment.data, fragment.size, .flags = _i ? SPVCACHE_OPT_FREEZE : 0}};
    SpvcacheOptResult results[2] = {{.struct_size = sizeof *results}};
    ck_assert_int_eq(spvcache_opt_link(NULL, requests, results, 2), SPVCACHE_OPT_OPTIMIZED);
    ck_assert(test_contains(test_disassemble(results[0].code, results[0].size), "%b") == !_i);
    spvcache_opt_release(&results[0]);
    spvcache_opt_release(&results[1]);
}
END_TEST

static void link_all(const TestBytes *stages, size_t count, uint32_t flags, const char **listings)
{
    SpvcacheOptRequest *requests = test_alloc(count * sizeof *requests);
    SpvcacheOptResult *results = test_alloc(count * sizeof *results);
    for (size_t i = 0; i < count; i++) {
        requests[i] =
            (SpvcacheOptRequest){sizeof *requests, stages[i].data, stages[i].size, .flags = flags};
        results[i] = (SpvcacheOptResult){.struct_size = sizeof *results};
    }
    SpvcacheOptStatus status = spvcache_opt_link(NULL, requests, results, count);
    ck_assert_msg(status == SPVCACHE_OPT_OPTIMIZED, "%s", results[0].reason);
    for (size_t i = 0; i < count; i++) {
        listings[i] = test_disassemble(results[i].code, results[i].size);
        spvcache_opt_release(&results[i]);
    }
}

/* glslang decorates the variable, and the extension allows a member too. */
START_TEST(an_input_that_is_passed_through_reaches_the_next_stage)
{
    const char *geometry = test_format(
        "OpCapability Geometry OpCapability GeometryShaderPassthroughNV\n"
        "OpExtension \"SPV_NV_geometry_shader_passthrough\" OpMemoryModel Logical GLSL450\n"
        "OpEntryPoint Geometry %%main \"main\" %%in OpExecutionMode %%main InputPoints\n"
        "OpExecutionMode %%main OutputPoints OpExecutionMode %%main OutputVertices 1\n"
        "OpDecorate %%block Block OpDecorate %%in Location 1 %s PassthroughNV\n"
        "%%void = OpTypeVoid %%type = OpTypeFunction %%void %%float = OpTypeFloat 32\n"
        "%%uint = OpTypeInt 32 0 %%one = OpConstant %%uint 1 %%block = OpTypeStruct %%float\n"
        "%%array = OpTypeArray %%block %%one %%pointer = OpTypePointer Input %%array\n"
        "%%in = OpVariable %%pointer Input\n"
        "%%main = OpFunction %%void None %%type %%entry = OpLabel OpReturn OpFunctionEnd",
        _i ? "OpMemberDecorate %block 0" : "OpDecorate %in");
    TestBytes stages[] = {compile((Source)GIVES_TWO), test_assemble(geometry, "vulkan1.1"),
                          compile((Source)READS("layout(location = 1) in float x", "x"))};
    const char *listings[3];
    link_all(stages, 3, 0, listings);
    ck_assert_contains(listings[0], "OpStore %b");
    ck_assert(!test_contains(listings[0], "%a = OpVariable"));
    ck_assert_contains(listings[1], "OpVariable");
}
END_TEST

/* The group makes the optimized stage larger, even without its input. */
START_TEST(a_stage_that_grows_still_loses_its_inputs)
{
    const char *members = "", *ids = "", *constants = "";
    for (int k = 0; k < 20; k++) {
        members = test_format("%s %%k%d", members, k);
        ids = test_format("%s OpDecorate %%k%d SpecId %d", ids, k, k);
        constants = test_format("%s %%k%d = OpSpecConstant %%float 0", constants, k);
    }
    const char *fragment = test_format(
        "OpCapability Shader OpMemoryModel Logical GLSL450\n"
        "OpEntryPoint Fragment %%main \"main\" %%in OpExecutionMode %%main OriginUpperLeft\n"
        "OpDecorate %%in Location 1 OpDecorate %%group RelaxedPrecision\n"
        "%%group = OpDecorationGroup OpGroupDecorate %%group %s %s\n"
        "%%void = OpTypeVoid %%type = OpTypeFunction %%void %%float = OpTypeFloat 32 %s\n"
        "%%pointer = OpTypePointer Input %%float %%in = OpVariable %%pointer Input\n"
        "%%main = OpFunction %%void None %%type %%entry = OpLabel OpReturn OpFunctionEnd",
        members, ids, constants);
    TestBytes stages[] = {compile((Source)GIVES_TWO), test_assemble(fragment, "vulkan1.1")};
    const char *listings[2];
    link_all(stages, 2, SPVCACHE_OPT_FOR_SIZE, listings);
    ck_assert(!test_contains(listings[0], "Location"));
    ck_assert(!test_contains(listings[1], "Location"));
}
END_TEST

TCase *pairs_case(void)
{
    TCase *tcase = test_case("pairs");
    tcase_add_loop_test(tcase, stages_that_do_not_fit_are_an_error, 0, TEST_COUNT(misfits));
    tcase_add_test(tcase, a_broken_stage_stops_all);
    tcase_add_test(tcase, an_input_needs_no_output_where_it_is_not_read);
    tcase_add_test(tcase, the_stage_before_one_that_is_declined_keeps_its_outputs);
    tcase_add_loop_test(tcase, specialization_decides_what_is_read, 0, 2);
    tcase_add_loop_test(tcase, an_input_that_is_passed_through_reaches_the_next_stage, 0, 2);
    tcase_add_test(tcase, a_stage_that_grows_still_loses_its_inputs);
    return tcase;
}
