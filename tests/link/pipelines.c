/*
 * Each file under pipelines/ holds all stages of one. A variable is named gone_ or kept_, tan()
 * feeds only what is not read, and sinh() what has to stay although it may seem so.
 */
#include "tests/link/link.h"
#include "tests/support/pass_case/lines.h"

#include <stdlib.h>

enum { MOST_STAGES = 5, LEAST_PIXELS = 128 };

typedef struct Pipeline {
    const char *name;
    const char *environment;
    const char *stages[MOST_STAGES + 1];
    bool is_drawn;
} Pipeline;

static const Pipeline pipelines[] = {
    {"shapes", "vulkan1.0", {"vert", "frag"}, true},
    {"shapes", "vulkan1.3", {"vert", "frag"}, true},
    {"five-stages", "vulkan1.1", {"vert", "tesc", "tese", "geom", "frag"}, true},
    {"mesh", "vulkan1.2", {"task", "mesh", "frag"}, true},
    {"must-stay", "vulkan1.2", {"vert", "frag"}, false},
};

static const char *stage_path(const char *folder, const char *stage)
{
    return test_format("%s/%s.spv", folder, stage);
}

static const char *compile(const Pipeline *pipeline)
{
    const char *folder = test_temp_dir();
    for (const char *const *stage = pipeline->stages; *stage; stage++) {
        TestBytes code = test_glslang(test_format("tests/link/pipelines/%s.glsl", pipeline->name),
                                      TEST_ARGS("--target-env", pipeline->environment, "-S", *stage,
                                                test_format("-D%s", *stage)));
        test_write_file(stage_path(folder, *stage), code.data, code.size);
    }
    return folder;
}

static Lines listing(const char *path)
{
    TestBytes code = test_read_file(path);
    return lines_split(test_disassemble(code.data, code.size));
}

static void assert_trimmed(const char *original, const char *linked)
{
    TestBytes code = test_read_file(linked);
    test_assert_valid_spirv(code.data, code.size);
    Lines before = listing(original);
    Lines after = listing(linked);
    ck_assert_msg(lines_count(after, "Tan|%gone_[a-z_]+") == 0, "%s keeps too much:\n%s", linked,
                  lines_join(after));
    const char *staying = "Sinh|%kept_[a-z_]+ = OpVariable";
    ck_assert_uint_gt(lines_count(before, staying), 0);
    ck_assert_msg(lines_count(after, staying) == lines_count(before, staying),
                  "%s keeps too little:\n%s", linked, lines_join(after));
}

/* The validation layer would write to standard output. */
static void assert_same_picture(const char *original, const char *linked)
{
    setenv("GALLIVM_PERF", "nopt", 1);
    TestRun run = test_run_ok(TEST_ARGS(test_built("tests/draw-stages"), original, linked));
    char *rest = NULL;
    ck_assert_msg(strtol(run.out.data, &rest, 10) >= LEAST_PIXELS, "%.3000s", run.out.data);
    ck_assert_str_eq(rest, "\n0\n");
}

START_TEST(what_is_not_read_goes_and_the_picture_stays)
{
    const Pipeline *pipeline = &pipelines[_i];
    test_use_newer_tools();
    const char *original = compile(pipeline);
    const char *linked = test_temp_dir();
    TestRun run = test_run_ok(
        TEST_ARGS(test_built("spvcache"), "opt", "--link", original, "--out-dir", linked));
    ck_assert_str_eq(run.err.data, "");
    for (const char *const *stage = pipeline->stages; *stage; stage++)
        assert_trimmed(stage_path(original, *stage), stage_path(linked, *stage));
    if (pipeline->is_drawn)
        assert_same_picture(original, linked);
}
END_TEST

TCase *pipelines_case(void)
{
    TCase *tcase = test_case("pipelines");
    tcase_add_loop_test(tcase, what_is_not_read_goes_and_the_picture_stays, 0,
                        TEST_COUNT(pipelines));
    return tcase;
}
