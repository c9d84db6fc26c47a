/* A real program and driver, with a pass that miscompiles one of three shaders. */
#include "tests/bisect_run/fixture.h"

#include <stdlib.h>

static const char misfires[] = "#version 450\n"
                               "layout(constant_id = 7) const uint limit = 3;\n"
                               "layout(binding = 0) buffer Data { uint values[4]; };\n"
                               "void main() {\n"
                               "    uint result = 1;\n"
                               "    if (gl_NumWorkGroups.x > limit) result = 2;\n"
                               "    values = uint[](result, limit, 0, 0);\n"
                               "}\n";

START_TEST(the_miscompiled_shader_is_found_and_its_options_make_the_variant_again)
{
    const char *folder = test_temp_dir();
    const char *guilty = test_format("%s/comp.spv", folder);
    TestBytes code = test_compile_glsl(misfires, "comp", "vulkan1.2");
    test_write_file(guilty, code.data, code.size);
    test_run_ok(TEST_ARGS("python3", test_built("tests/add_unused.py"), guilty));
    test_run_ok(TEST_ARGS("cp", shader_path("vert"), shader_path("frag"), folder));
    setenv("ASAN_OPTIONS", "detect_leaks=0", 1); /* the driver has some */

    const char *broken = test_built("tests/broken/spvcache");
    TestRun run = test_run_ok(TEST_ARGS(broken, "bisect", "--run", "--json", "--", "sh", "-c",
                                        "[ \"$(\"$0\" \"$1\" 5)\" = '1 5 0 0' ]",
                                        test_built("tests/vulkan-app"), folder));
    const char *hash = saved_hash(guilty);
    ck_assert_ptr_nonnull(hash);
    ck_assert_contains(run.out.data, test_format("{\"hash\": \"%s\"", hash));
    ck_assert_contains(run.out.data, "{\"verdict\": \"found\"");
    ck_assert_uint_eq(test_find_files(".", ".spv").count, 2);

    TestPaths options = test_find_files(".", ".options");
    ck_assert_uint_eq(options.count, 1);
    ck_assert_str_eq(test_read_file(options.paths[0]).data,
                     "--for-driver --entry main --freeze --spec 7=0x00000005\n");
    test_run_ok(TEST_ARGS("sh", "-c",
                          "\"$0\" opt \"$1\" $(cat \"$2\") -o - | cmp - \"${2%.*}.opt.spv\"",
                          broken, guilty, options.paths[0]));
}
END_TEST

TCase *real_case(void)
{
    TCase *tcase = search_case("real");
    tcase_add_test(tcase, the_miscompiled_shader_is_found_and_its_options_make_the_variant_again);
    return tcase;
}
