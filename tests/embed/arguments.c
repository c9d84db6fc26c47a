/* A request in the words of spirv-opt: its flags, its environment, validation and messages. */
#include "tests/embed/embed.h"

#include <fenv.h>
#include <string.h>

/* Each message, after its level. */
static const char *heard = "";

static void note_message(void *user_data, SpvcacheOptLevel level, const char *text)
{
    ck_assert_ptr_eq(user_data, &heard);
    heard = test_format("%s%d:%s\n", heard, level, text);
}

static SpvcacheOptRequest request_for(TestBytes module, const char *const *arguments)
{
    SpvcacheOptRequest request = {sizeof request,
                                  module.data,
                                  module.size,
                                  .arguments = arguments,
                                  .message = note_message,
                                  .user_data = (void *)&heard};
    while (arguments && arguments[request.argument_count])
        request.argument_count++;
    heard = "";
    return request;
}

static void assert_gives(SpvcacheOptRequest request, TestBytes wanted)
{
    SpvcacheOptResult result = {.struct_size = sizeof result};
    ck_assert_msg(spvcache_opt_run(NULL, &request, &result) == SPVCACHE_OPT_OPTIMIZED, "%s",
                  result.reason);
    ck_assert(test_bytes_equal((TestBytes){(char *)result.code, result.size}, wanted));
    spvcache_opt_release(&result);
}

static void assert_kept(SpvcacheOptRequest request, SpvcacheOptStatus status, const char *reason)
{
    SpvcacheOptResult result = {.struct_size = sizeof result};
    ck_assert_int_eq(spvcache_opt_run(NULL, &request, &result), status);
    ck_assert(result.code == request.code && result.size == request.size && !result.storage);
    ck_assert_contains(result.reason, reason);
    ck_assert_contains(heard, reason);
    ck_assert_int_eq(heard[0] - '0', status == SPVCACHE_OPT_UNCHANGED ? SPVCACHE_OPT_LEVEL_WARNING
                                                                      : SPVCACHE_OPT_LEVEL_ERROR);
}

static TestBytes with_body(const char *capability, const char *body)
{
    return test_assemble(test_format("OpCapability Shader %s OpMemoryModel Logical GLSL450\n"
                                     "OpEntryPoint GLCompute %%main \"main\"\n"
                                     "OpExecutionMode %%main LocalSize 1 1 1\n"
                                     "%%void = OpTypeVoid %%action = OpTypeFunction %%void\n"
                                     "%%int = OpTypeInt 32 1 %%one = OpConstant %%int 1\n"
                                     "%%main = OpFunction %%void None %%action %%entry = OpLabel\n"
                                     "%s OpReturn OpFunctionEnd",
                                     capability, body),
                         "spv1.3");
}

#define WRONG_TYPE "%sum = OpFAdd %int %one %one"

static const char *const lines[][6] = {
    {"-O"},
    {"-Os", "--strip-debug", "--target-env=vulkan1.2"},
    {"--before-hlsl-legalization", "--legalize-hlsl", "-O"},
    {"--ssa-rewrite", "--scalar-block-layout", "--merge-blocks"},
    {"--set-spec-const-default-value", "0:true 3:0.7", "--freeze-spec-const", "-O"},
};

START_TEST(arguments_give_the_commands_bytes_in_any_float_mode)
{
    const char *path = test_built("tests/variants.spv");
    const char *const *line = lines[_i];
    TestRun run = test_run(
        TEST_ARGS(test_built("spvcache-opt"), path, "-o", "-", line[0], line[1], line[2], line[3]));
    ck_assert_int_eq(run.status, 0);
    fesetround(FE_UPWARD);
    assert_gives(request_for(test_read_file(path), line), run.out);
    ck_assert_int_eq(fegetround(), FE_UPWARD);
    ck_assert_str_eq(heard, "");
}

START_TEST(an_environment_validates_before_the_requests_own_job)
{
    const char *path = test_built("tests/variants.spv");
    SpvcacheOptRequest request =
        request_for(test_read_file(path), TEST_ARGS("--skip-block-layout"));
    request.target_env = "vulkan1.2";
    request.flags = SPVCACHE_OPT_FREEZE;
    assert_gives(request, command_output(path, "--freeze"));
    request = request_for(with_body("", WRONG_TYPE), NULL);
    request.target_env = "vulkan1.2";
    assert_kept(request, SPVCACHE_OPT_INVALID, "OpFAdd");
}

START_TEST(validation_alone_gives_a_verdict)
{
    SpvcacheOptResult result = {.struct_size = sizeof result};
    SpvcacheOptRequest request = request_for(with_body("", ""), NULL);
    ck_assert(spvcache_opt_validate(NULL, &request, &result));
    ck_assert(result.code == request.code && !*result.reason && !*heard);
    request.target_env = "vulkan1.0";
    ck_assert(!spvcache_opt_validate(NULL, &request, &result));
    ck_assert_contains(result.reason, "1.3");
    request = request_for(with_body("", WRONG_TYPE), NULL);
    ck_assert(!spvcache_opt_validate(NULL, &request, &result));
    ck_assert_int_eq(result.status, SPVCACHE_OPT_INVALID);
    ck_assert_contains(heard, "0:OpFAdd");
}

START_TEST(what_is_wrong_reaches_the_result_and_the_callback)
{
    TestBytes good = with_body("", "");
    assert_kept(request_for(with_body("", WRONG_TYPE), TEST_ARGS("-O")), SPVCACHE_OPT_INVALID,
                "OpFAdd");
    assert_kept(request_for((TestBytes){good.data, 0}, TEST_ARGS("-O")), SPVCACHE_OPT_INVALID, "");
    assert_kept(request_for(good, TEST_ARGS("-O", "-o")), SPVCACHE_OPT_INVALID,
                "unknown flag '-o'");
    assert_kept(request_for(good, TEST_ARGS("--code-sink")), SPVCACHE_OPT_INVALID,
                "--code-sink is not supported");
    assert_kept(request_for(with_body("OpCapability Linkage", ""), TEST_ARGS("-O")),
                SPVCACHE_OPT_UNCHANGED, "Linkage");
    SpvcacheOptRequest request = request_for(good, TEST_ARGS("-O"));
    request.entry = "main";
    assert_kept(request, SPVCACHE_OPT_INVALID, "must be zero");
    request = request_for(good, TEST_ARGS("-O"));
    request.argument_count = 2;
    assert_kept(request, SPVCACHE_OPT_INVALID, "argument 1 is NULL");
}

START_TEST(printed_text_goes_to_the_callback)
{
    TestBytes module = with_body("", "");
    assert_gives(request_for(module, TEST_ARGS("--print-all")), module);
    ck_assert_contains(heard, "2:; IR after last pass\n");
    ck_assert_contains(heard, " = OpTypeInt 32 1\n");
}

START_TEST(what_lies_past_an_older_callers_request_is_not_read)
{
    const char *path = test_built("tests/sample.spv");
    SpvcacheOptRequest request = request_for(test_read_file(path), TEST_ARGS("--no-such-flag"));
    request.struct_size = offsetof(SpvcacheOptRequest, target_env);
    assert_gives(request, command_output(path, ""));
}

TCase *arguments_case(void)
{
    TCase *tests = test_case("arguments");
    tcase_add_loop_test(tests, arguments_give_the_commands_bytes_in_any_float_mode, 0,
                        TEST_COUNT(lines));
    tcase_add_test(tests, an_environment_validates_before_the_requests_own_job);
    tcase_add_test(tests, validation_alone_gives_a_verdict);
    tcase_add_test(tests, what_is_wrong_reaches_the_result_and_the_callback);
    tcase_add_test(tests, printed_text_goes_to_the_callback);
    tcase_add_test(tests, what_lies_past_an_older_callers_request_is_not_read);
    return tests;
}
