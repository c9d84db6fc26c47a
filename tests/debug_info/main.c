/* NonSemantic debug information: it stays valid and true, and the code does not depend on it. */
#include "ir/raw.h"
#include "tests/support/generator/shader.h"
#include "tests/support/pass_case/case.h"

#define FOLDER "tests/debug_info/"

static Optimizer *optimizer;

static TestBytes optimized(TestBytes input, OptimizeOptions options)
{
    OptimizeResult result;
    options.flags |= OPTIMIZE_CHECK_EACH_PASS;
    optimize(optimizer, input.data, input.size, &options, &result);
    ck_assert_msg(result.status == OPTIMIZE_OPTIMIZED, "%s: %s", options.passes, result.detail);
    return (TestBytes){memcpy(test_alloc(result.size + 1), result.code, result.size), result.size};
}

/* The opcode and length of each instruction in a function, bar those of the debug information. */
static TestBytes outline(TestBytes code)
{
    uint32_t *words = test_alloc(code.size);
    size_t count = 0;
    uint32_t set = 0;
    RawModule module = raw_module(code.data, code.size);
    FOR_RAW_INSTS (inst, module) {
        if (inst.op == SpvOpExtInstImport && set_is_debug_info(raw_name(inst).text))
            set = raw_word(inst, 1);
        if ((count || inst.op == SpvOpFunction) && inst.op != SpvOpLine &&
            (inst.op != SpvOpExtInst || raw_word(inst, 3) != set))
            words[count++] = raw_word(inst, 0);
    }
    return (TestBytes){(char *)words, count * sizeof *words};
}

static void assert_sound(const char *name, TestBytes input, OptimizeOptions options)
{
    TestBytes output = optimized(input, options);
    const char *error = test_spirv_error(output.data, output.size);
    ck_assert_msg(!error, "%s, %s: %s", name, options.passes, error);
    ck_assert_ptr_nonnull(memmem(output.data, output.size, "DebugInfo", strlen("DebugInfo")));
    options.flags |= OPTIMIZE_STRIP_DEBUG;
    ck_assert_msg(test_bytes_equal(outline(output), outline(optimized(input, options))),
                  "%s, %s: the code is not the same", name, options.passes);
}

/* Debian 12's glslang crashes on many shaders with -gVS, and gets others wrong. */
static TestBytes compiled(const char *path, const char *environment)
{
    test_use_newer_tools();
    return test_glslang(path, TEST_ARGS("-gVS", "--target-env", environment));
}

static TestBytes traps(void)
{
    return compiled(FOLDER "traps.frag", "vulkan1.1");
}

static bool is_plain_glsl(const Case *test)
{
    return !test_contains(test->path, ".spvasm") && !case_has(test, "status") &&
           !case_has(test, "glslang") && !case_has(test, "unvalidated");
}

START_TEST(the_passes_cases_stay_valid)
{
    TestPaths files = test_find_files(CASES_FOLDER, "");
    int seen = 0;
    int count = 0;
    for (size_t i = 0; i < files.count; i++) {
        Case test = case_read(files.paths[i]);
        if (!is_plain_glsl(&test) || (seen++ % 32 && !test_is_torture()))
            continue;
        TestBytes input = compiled(test.path, case_environment(&test));
        if (test_spirv_error(input.data, input.size))
            continue; /* glslang's fault */
        assert_sound(test.path, input, (OptimizeOptions){0});
        assert_sound(test.path, input, (OptimizeOptions){.flags = OPTIMIZE_FREEZE});
        assert_sound(test.path, input,
                     (OptimizeOptions){.flags = OPTIMIZE_FREEZE | OPTIMIZE_FOR_SIZE});
        count++;
    }
    ck_assert_int_ge(count, test_is_torture() ? seen * 9 / 10 : 4);
}
END_TEST

START_TEST(random_shaders_stay_valid)
{
    Rng rng = {test_seed(1) + _i};
    RandomShader shader = shader_generate(&rng);
    const char *path = test_temp_path("shader.comp");
    test_write_text(path, shader.source);
    TestBytes input = compiled(path, "vulkan1.2");
    assert_sound(path, input, (OptimizeOptions){0});
    assert_sound(path, input,
                 (OptimizeOptions){.spec = shader.spec, .spec_count = shader.spec_count});
}
END_TEST

START_TEST(each_pass_works_alone)
{
    /* It then has both values and memory. */
    TestBytes input = optimized(traps(), (OptimizeOptions){.passes = "ssa-rewrite"});
    const char *name = NULL;
    const char *summary = NULL;
    for (size_t i = 0; optimizer_pass_info(i, &name, &summary); i++)
        if (strcmp(name, "strip-debug") != 0)
            assert_sound("traps.frag", input, (OptimizeOptions){.passes = name});
}
END_TEST

static const struct {
    const char *file;
    const char *expected; /* patterns, in order */
} manners[] = {
    {"slang.spvasm", "$unknown = OpUndef\n DebugValue $flag %int_70\n $x = OpLoad\n"
                     "DebugValue [^ ]+ $x [^ ]+ %uint_1\n DebugValue $flag $unknown\n"
                     "DebugLine [^ ]+ %uint_4\n OpStore [^ ]+ $x"},
    {"dxc.spvasm", "$main = OpExtInst .* DebugFunction\n DebugFunctionDefinition $main\n"
                   "$x = OpLoad\n DebugValue [^ ]+ $x\n DebugLine [^ ]+ %uint_3\n"
                   "$product = OpIMul\n DebugValue [^ ]+ $product"},
};

static TestBytes assembled(int which)
{
    return test_assemble(test_read_file(test_format(FOLDER "%s", manners[which].file)).data,
                         "vulkan1.1");
}

START_TEST(other_compilers_are_understood)
{
    TestBytes input = assembled(_i);
    assert_sound(manners[_i].file, input, (OptimizeOptions){0});
    TestBytes output = optimized(input, (OptimizeOptions){0});
    const char *text = test_disassemble(output.data, output.size);
    Lines expected = lines_split(manners[_i].expected);
    size_t met = lines_match_in_order(lines_split(text), expected);
    ck_assert_msg(met == expected.count, "no %s in\n%s", expected.items[met], text);
}
END_TEST

static TestBytes swapped(TestBytes code)
{
    uint32_t *words = memcpy(test_alloc(code.size), code.data, code.size);
    for (size_t i = 0; i < code.size / sizeof *words; i++)
        words[i] = __builtin_bswap32(words[i]);
    return (TestBytes){(char *)words, code.size};
}

START_TEST(the_bytes_do_not_depend_on_how_the_input_is_held)
{
    TestBytes input = traps();
    OptimizeOptions options = {.flags = OPTIMIZE_FREEZE};
    TestBytes output = optimized(input, options);
    ck_assert(test_bytes_equal(swapped(optimized(swapped(input), options)), output));
    char *odd = memcpy((char *)test_alloc(input.size + 1) + 1, input.data, input.size);
    ck_assert(test_bytes_equal(optimized((TestBytes){odd, input.size}, options), output));

    PreparedModule *prepared = prepared_module_create(odd, input.size);
    memset(odd, 0, input.size);
    OptimizeResult result;
    /* Later jobs start from what the first two have kept. */
    for (int i = 0; i < 6; i++) {
        options.flags ^= OPTIMIZE_STRIP_DEBUG;
        output = optimized(input, options);
        optimize_prepared(optimizer, prepared, &options, &result);
        ck_assert(test_bytes_equal((TestBytes){(char *)result.code, result.size}, output));
    }
    prepared_module_destroy(prepared);
}
END_TEST

START_TEST(damage_is_survived)
{
    TestBytes input = _i < TEST_COUNT(manners) ? assembled(_i) : traps();
    size_t count = input.size / sizeof(uint32_t);
    uint32_t *words = test_alloc(input.size);
    Rng rng = {test_seed(1)};
    int outcomes[OPTIMIZE_INVALID + 1] = {0};
    for (int i = test_is_torture() ? 30000 : 600; i > 0; i--) {
        memcpy(words, input.data, input.size);
        words[HEADER_WORDS + rng_below(&rng, count - HEADER_WORDS)] = rng_below(&rng, words[3] + 1);
        OptimizeResult result;
        optimize(optimizer, words, input.size,
                 &(OptimizeOptions){.flags = i % 2 ? OPTIMIZE_FREEZE : 0}, &result);
        outcomes[result.status]++;
    }
    ck_assert(outcomes[OPTIMIZE_OPTIMIZED] > 0 && outcomes[OPTIMIZE_INVALID] > 0);
}
END_TEST

static void run_judge(const char *script)
{
    test_script_ok(test_format("here=$PWD/" FOLDER "; spvcache=$1; cd \"$2\"\n%s", script),
                   TEST_ARGS(test_built("spvcache"), test_temp_dir()));
}

START_TEST(a_debugger_shows_only_what_is_true)
{
    test_use_newer_tools();
    unsigned first = test_seed(1);
    run_judge(test_format("python3 -B \"$here/truth.py\" \"$spvcache\" \"$here/traps.frag\" "
                          "$(seq %u %u)",
                          first, first + (test_is_torture() ? 99 : 1)));
}
END_TEST

START_TEST(no_less_is_left_than_after_spirv_opt)
{
    run_judge("glslangValidator -V -gVS \"$here/traps.frag\" -o in.spv\n"
              "python3 -B \"$here/compare.py\" \"$spvcache\" in.spv");
}
END_TEST

int main(void)
{
    optimizer = optimizer_create();
    TCase *in_process = test_case("optimizer");
    tcase_add_test(in_process, the_passes_cases_stay_valid);
    tcase_add_loop_test(in_process, random_shaders_stay_valid, 0, test_is_torture() ? 100 : 2);
    tcase_add_test(in_process, each_pass_works_alone);
    tcase_add_loop_test(in_process, other_compilers_are_understood, 0, TEST_COUNT(manners));
    tcase_add_test(in_process, the_bytes_do_not_depend_on_how_the_input_is_held);
    tcase_add_loop_test(in_process, damage_is_survived, 0, TEST_COUNT(manners) + 1);
    TCase *judged = test_case("judges");
    tcase_add_test(judged, a_debugger_shows_only_what_is_true);
    tcase_add_test(judged, no_less_is_left_than_after_spirv_opt);
    int status = test_main("debug_info", TEST_CASES(in_process, judged));
    optimizer_destroy(optimizer);
    return status;
}
