/* --print-all and --time-report. */
#include "tests/dropin/dropin.h"

/* But for the header, of which the text does not hold all. */
#define SAME_AS_TEXT                                                                               \
    "same() { spirv-as --preserve-numeric-ids --target-env vulkan1.1 $1 -o back.spv;"              \
    "         cmp -i 20 back.spv $2; }\n"

static const char *const modules[] = {
    "cp a.spv m.spv",
    "cp " VARIANTS " m.spv",
    ("cat >m.frag <<'END'\n"
     "#version 450\n"
     "// \"quotes\", a \\\\ and\ta tab\n"
     "layout(constant_id = 0) const int n = -3;\n"
     "layout(binding = 0) uniform sampler2D image;\n"
     "layout(location = 0) flat in int i;\n"
     "layout(location = 0) out vec4 color;\n"
     "void main() {\n"
     "    color = textureLodOffset(image, vec2(1.0 / 0.0, 1e-40), -0.0, ivec2(1));\n"
     "    switch (i) { case -1: color = sin(color); break; case 2: color *= n * 2; }\n"
     "}\n"
     "END\n"
     "glslangValidator -V -g m.frag -o m.spv"),
};

START_TEST(test_printed_text_assembles_to_the_module)
{
    shell(0, modules[_i]);
    shell(0, SAME_AS_TEXT "spvcache-opt --print-all m.spv -o x.spv 2>text; same text m.spv");
}
END_TEST

START_TEST(test_prints_before_each_pass_and_at_the_end)
{
    TestRun run = shell(0, SAME_AS_TEXT "flags='--ssa-rewrite --merge-blocks --strip-debug a.spv'\n"
                                        "spvcache-opt --print-all $flags -o x.spv 2>text\n"
                                        "spvcache-opt $flags -o - | cmp - x.spv\n"
                                        "spvcache-opt --ssa-rewrite a.spv -o first.spv\n"
                                        "csplit -sz text '/^; IR /' '{*}'\n"
                                        "same xx00 a.spv; same xx01 first.spv; same xx03 x.spv\n"
                                        "grep '^; IR' text");
    ck_assert_str_eq(run.out.data, "; IR before pass ssa-rewrite\n; IR before pass merge-blocks\n"
                                   "; IR before pass strip-debug\n; IR after last pass\n");
    run = shell(0, "spvcache-opt -O --print-all a.spv -o x.spv");
    ck_assert_contains(run.err.data, "; IR before pass eliminate-dead-code-aggressive\n");
    ck_assert_contains(run.err.data, "OpCapability Shader\n");
    assert_holds("x.spv", optimized);
}
END_TEST

START_TEST(test_prints_unknown_words_and_no_control_characters)
{
    TestRun run =
        shell(0, "printf 'OpCapability !9999 OpSourceExtension \"\\033[2J\" !0x2fff0 !7' |"
                 "  spirv-as -o m.spv -\n"
                 "spvcache-opt --skip-validation --print-all m.spv -o x.spv");
    ck_assert_contains(run.err.data,
                       "OpCapability !9999\nOpSourceExtension \"\\x1b[2J\"\n !196592 !7\n");
}
END_TEST

START_TEST(test_reports_a_time_for_each_pass)
{
    TestRun run = shell(0, "spvcache-opt --time-report --ssa-rewrite --ccp --freeze-spec-const "
                           "a.spv -o x.spv 2>&1 | sed -E 's/ +[0-9]+ us$//'");
    ck_assert_str_eq(run.out.data, "(read)\nssa-rewrite\nccp\n(write)\nfreeze-spec-const\n");
}
END_TEST

TCase *reports_case(void)
{
    TCase *tests = cli_case("reports");
    tcase_add_loop_test(tests, test_printed_text_assembles_to_the_module, 0, TEST_COUNT(modules));
    tcase_add_test(tests, test_prints_before_each_pass_and_at_the_end);
    tcase_add_test(tests, test_prints_unknown_words_and_no_control_characters);
    tcase_add_test(tests, test_reports_a_time_for_each_pass);
    return tests;
}
