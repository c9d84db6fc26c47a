/* What the engine promises, whatever its finders and their order. */
#include "tests/reduce/reduction.h"

#include "tools/reduce/engine/verdicts.h"

#include <stdlib.h>

static TestBytes shader;

static void compile_once(void)
{
    shader = test_compile_glsl(
        "#version 450\n"
        "layout(binding = 0) buffer Data { int n; float x[8]; };\n"
        "float damp(float v) { if (v > 2.0) v = sqrt(v) * 0.5; return v + x[1]; }\n"
        "int mix_bits(int v) { for (int i = 0; i < n; i++) v = v * 3 ^ i; return v / 7; }\n"
        "void main() {\n"
        "    for (int i = 0; i < n; i++) {\n"
        "        switch (i) { case 1: x[2] -= 1.0; case 2: continue; default: n = mix_bits(i); }\n"
        "        x[i] = damp(x[i]) / x[0];\n"
        "    }\n"
        "}\n",
        "comp", "vulkan1.1");
}

static Reduction division_in_a_loop(ReduceOptions options)
{
    return (Reduction){.options = options, .survivors = {SpvOpFDiv, SpvOpLoopMerge}};
}

static const Reduction *run_to_the_end(TestBytes code, Reduction settings)
{
    const Reduction *reduction = reduction_run(code, settings);
    ck_assert_msg(reduction->result.status == REDUCE_DONE, "%s", reduction->result.reason);
    ck_assert_uint_eq(reduction->result.discarded, 0);
    return reduction;
}

START_TEST(the_result_is_small_and_a_fixed_point)
{
    Reduction settings = division_in_a_loop((ReduceOptions){0});
    TestBytes best = run_to_the_end(shader, settings)->best;
    assert_valid(best);
    ck_assert_uint_eq(count_opcode(best, SpvOpFDiv), 1);
    ck_assert_uint_eq(count_opcode(best, SpvOpLoopMerge), 1);
    ck_assert_uint_eq(count_opcode(best, SpvOpFunction), 1);
    ck_assert_uint_eq(count_opcode(best, SpvOpVariable), 0);
    ck_assert_uint_le(count_opcode(best, SpvOpLabel), 4);
    ck_assert_uint_eq(run_to_the_end(best, settings)->kept, 0);
}
END_TEST

START_TEST(any_number_of_jobs_gives_the_same_result)
{
    static const unsigned jobs[] = {2, 3, 16};
    Reduction settings = division_in_a_loop((ReduceOptions){.step_limit = _i == 2 ? 25 : 0});
    settings.seed = _i;
    const Reduction *serial = reduction_run(shader, settings);
    ck_assert_uint_gt(serial->kept, 0);
    ck_assert_uint_eq(serial->widest_batch, 1);
    for (int i = 0; i < TEST_COUNT(jobs); i++) {
        settings.options.jobs = jobs[i];
        const Reduction *parallel = reduction_run(shader, settings);
        ck_assert(test_bytes_equal(parallel->best, serial->best));
        ck_assert_int_eq(parallel->result.status, serial->result.status);
        ck_assert_uint_eq(parallel->result.steps, serial->result.steps);
        ck_assert_uint_eq(parallel->kept, serial->kept);
        ck_assert_uint_eq(parallel->widest_batch, jobs[i]);
    }
}
END_TEST

static Verdicts seen;

static bool is_new(Reduction *reduction, const ReduceCandidate *candidate)
{
    CodeHash key = hash_code(candidate->code, candidate->size);
    ck_assert_msg(!verdicts_find(&seen, key), "%s repeats a candidate", candidate->finder);
    ck_assert(!test_bytes_equal(bytes_of(candidate), reduction->input));
    verdicts_set(&seen, key, true);
    return true;
}

START_TEST(one_job_is_offered_no_candidate_twice)
{
    Reduction settings = division_in_a_loop((ReduceOptions){0});
    settings.seed = _i;
    settings.also = is_new;
    ck_assert_uint_gt(run_to_the_end(shader, settings)->offered, 10);
    verdicts_free(&seen);
    seen = (Verdicts){0};
}
END_TEST

START_TEST(the_step_limit_is_exact)
{
    const Reduction *whole = run_to_the_end(shader, division_in_a_loop((ReduceOptions){0}));
    uint64_t steps = whole->result.steps;
    ck_assert_uint_eq(whole->offered, steps);
    const uint64_t limits[] = {1, steps - 1, steps};
    for (int i = 0; i < TEST_COUNT(limits); i++) {
        const Reduction *part =
            reduction_run(shader, division_in_a_loop((ReduceOptions){.step_limit = limits[i]}));
        ck_assert_uint_eq(part->offered, limits[i]);
        ck_assert_int_eq(part->result.status, limits[i] < steps ? REDUCE_STEP_LIMIT : REDUCE_DONE);
    }
}
END_TEST

START_TEST(the_host_can_stop_at_either_call)
{
    const Reduction *testing = reduction_run(shader, (Reduction){.most_batches = 2});
    ck_assert_int_eq(testing->result.status, REDUCE_STOPPED);
    ck_assert_uint_eq(testing->batches, 3);
    ck_assert_uint_eq(testing->kept, 2);
    const Reduction *keeping = reduction_run(shader, (Reduction){.most_kept = 1});
    ck_assert_int_eq(keeping->result.status, REDUCE_STOPPED);
    ck_assert_uint_eq(keeping->batches, 1);
}
END_TEST

static bool is_from_a_chosen_finder(Reduction *reduction, const ReduceCandidate *candidate)
{
    ck_assert_contains(reduction->options.finders, candidate->finder);
    return true;
}

START_TEST(only_the_chosen_finders_run)
{
    Reduction settings = {.options.finders = "remove-stores,remove-calls",
                          .also = is_from_a_chosen_finder};
    TestBytes best = run_to_the_end(shader, settings)->best;
    ck_assert_uint_eq(count_opcode(best, SpvOpStore) + count_opcode(best, SpvOpFunctionCall), 0);
    ck_assert_uint_eq(count_opcode(best, SpvOpLoopMerge), 2);
}
END_TEST

static uint32_t function_named(TestBytes code, const char *name)
{
    const char *text = text_of(code);
    const char *at = strstr(text, test_format(" \"%s", name));
    ck_assert_ptr_nonnull(at);
    return strtoul((const char *)memrchr(text, '%', at - text) + 1, NULL, 10);
}

START_TEST(bad_options_and_input_are_refused_before_any_test)
{
    const struct {
        ReduceOptions options;
        size_t size;
        const char *reason;
    } refusals[] = {
        {{.finders = "merge-blocks,merge"}, shader.size, "unknown finder 'merge'"},
        {{.target_function = 99999}, shader.size, "no function with id 99999"},
        {{.finders = "remove-functions", .target_function = function_named(shader, "main")},
         shader.size,
         "'remove-functions' cannot keep to one function"},
        {{0}, shader.size - 2, "word"},
    };
    for (int i = 0; i < TEST_COUNT(refusals); i++) {
        char error[REDUCE_REASON_SIZE];
        TestBytes input = {shader.data, refusals[i].size};
        const Reduction *reduction =
            reduction_run(input, (Reduction){.options = refusals[i].options});
        ck_assert_int_eq(reduction->result.status, REDUCE_FAILED);
        ck_assert_contains(reduction->result.reason, refusals[i].reason);
        ck_assert_uint_eq(reduction->offered, 0);
        ck_assert(!reduce_input_valid(input.data, input.size, &refusals[i].options, error));
        ck_assert_str_eq(error, reduction->result.reason);
    }
}
END_TEST

/* Each line from the first type on, since the names of the target's own values go with them. */
static bool keeps_all_but_the_target(Reduction *reduction, const ReduceCandidate *candidate)
{
    const char *text = text_of(bytes_of(candidate));
    const char *target = test_format("%%%u = OpFunction ", reduction->options.target_function);
    char *lines = strstr(spirv_tools_disassemble(reduction->input), "OpTypeVoid");
    bool inside = false;
    while (lines) {
        const char *line = strsep(&lines, "\n");
        inside = test_contains(line, target) || (inside && !test_contains(line, "OpFunctionEnd"));
        ck_assert_msg(inside || test_contains(text, line), "%s lost: %s", candidate->finder, line);
    }
    return true;
}

START_TEST(only_the_target_function_changes)
{
    Reduction settings = {.options.target_function = function_named(shader, "mix_bits"),
                          .survivors = {SpvOpSDiv},
                          .also = keeps_all_but_the_target};
    TestBytes best = run_to_the_end(shader, settings)->best;
    assert_valid(best);
    ck_assert_uint_eq(count_opcode(best, SpvOpLoopMerge), 1);
    ck_assert_uint_eq(count_opcode(best, SpvOpIMul), 0);
}
END_TEST

static const char *result_of(TestBytes code, const char *opcode)
{
    const char *text = text_of(code);
    const char *at = strstr(text, opcode);
    const char *id = memrchr(text, '%', at - text);
    return test_format("%.*s", (int)(at - id), id);
}

START_TEST(ids_are_kept)
{
    TestBytes best = run_to_the_end(shader, division_in_a_loop((ReduceOptions){0}))->best;
    ck_assert_str_eq(result_of(best, "OpFDiv"), result_of(shader, "OpFDiv"));
    ck_assert_str_eq(result_of(best, "OpTypeFloat"), result_of(shader, "OpTypeFloat"));
}
END_TEST

/* No validator sees these: it would walk the types itself. */
START_TEST(deep_and_shared_types_are_not_walked)
{
    int depth = _i == 0 ? 60 : 60000;
    char *text = test_alloc(64 * (size_t)depth + 1000);
    char *end =
        stpcpy(text, "OpCapability Shader OpMemoryModel Logical GLSL450 "
                     "OpEntryPoint GLCompute %1 \"main\" OpExecutionMode %1 LocalSize 1 1 1 "
                     "%2 = OpTypeVoid %3 = OpTypeFunction %2 %10 = OpTypeInt 32 0 ");
    for (int id = 10; id < 10 + depth; id++)
        end = stpcpy(end, test_format("%%%d = OpTypeStruct %%%d %%%d\n", id + 1, id, id));
    stpcpy(end, test_format("%%1 = OpFunction %%2 None %%3 %%4 = OpLabel %%5 = OpUndef %%%d "
                            "%%6 = OpCopyObject %%%d %%5 OpReturn OpFunctionEnd",
                            10 + depth, 10 + depth));
    Reduction settings = {.survivors = {SpvOpCopyObject}};
    settings.options.finders = _i == 0 ? NULL : "remove-instructions,operand-to-undef";
    TestBytes best = run_to_the_end(test_assemble(text, "spv1.0"), settings)->best;
    ck_assert_uint_eq(count_opcode(best, SpvOpConstantNull) + count_opcode(best, SpvOpUndef), 1);
    const char *body = strstr(spirv_tools_disassemble(best), "OpLabel");
    ck_assert(!test_contains(body, "OpUndef"));
}
END_TEST

START_TEST(only_the_command_has_the_reducer)
{
    static const char *const products[] = {"spvcached", "libspvcache.so", "libVkLayer_spvcache.so"};
    const char *symbol = " editor_apply\n";
    ck_assert(test_contains(test_run_ok(TEST_ARGS("nm", test_built("spvcache"))).out.data, symbol));
    for (int i = 0; i < TEST_COUNT(products); i++) {
        const char *symbols = test_run_ok(TEST_ARGS("nm", test_built(products[i]))).out.data;
        ck_assert_msg(*symbols && !test_contains(symbols, symbol) &&
                          !test_contains(symbols, " finder_"),
                      "%s holds the reducer", products[i]);
    }
    TestRun search =
        test_run(TEST_ARGS("grep", "-rE", "--include=*.[ch]", "--include=*.mk",
                           "#include.*tools/reduce/|REDUCE_OBJECTS", "ir", "passes", "daemon",
                           "store", "protocol", "clients/lib", "clients/layer"));
    ck_assert_msg(search.status == 1, "%s%s", search.out.data, search.err.data);
}
END_TEST

TCase *engine_case(void)
{
    TCase *tcase = test_case("engine");
    tcase_add_unchecked_fixture(tcase, compile_once, NULL);
    tcase_add_test(tcase, the_result_is_small_and_a_fixed_point);
    tcase_add_loop_test(tcase, any_number_of_jobs_gives_the_same_result, 0, 3);
    tcase_add_loop_test(tcase, one_job_is_offered_no_candidate_twice, 0, 2);
    tcase_add_test(tcase, the_step_limit_is_exact);
    tcase_add_test(tcase, the_host_can_stop_at_either_call);
    tcase_add_test(tcase, only_the_chosen_finders_run);
    tcase_add_test(tcase, bad_options_and_input_are_refused_before_any_test);
    tcase_add_test(tcase, only_the_target_function_changes);
    tcase_add_test(tcase, ids_are_kept);
    tcase_add_loop_test(tcase, deep_and_shared_types_are_not_walked, 0, 2);
    tcase_add_test(tcase, only_the_command_has_the_reducer);
    return tcase;
}
