/* Follows docs/faults.md, with the commands as the page gives them and a build with a broken pass.
 */
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HASH_DIGITS = 32, MOST_LINES = 16 };

static const char right_picture[] = "10 21 32 43\n";

/* The broken pass swaps the arms of the `if` in shade(), and dies of the integer 0x0DEAD001. */
static const char guilty_shader[] =
    "#version 450\n"
    "layout(binding = 0) buffer Picture { uint pixels[4]; };\n"
    "uint shade(uint x) {\n"
    "    uint level = x;\n"
    "    if (gl_NumWorkGroups.x > %s) level = 0;\n"
    "    return level;\n"
    "}\n"
    "void main() {\n"
    "    for (uint i = 0; i < 4; i++) pixels[i] = shade(10 * (i + 1)) + i;\n"
    "}\n";

static const char *page; /* from the next block of commands on */

static void set_up(void)
{
    page = test_read_file("docs/faults.md").data;
    setenv("PATH", test_format("%s:%s", test_built("tests/broken"), getenv("PATH")), 1);
    setenv("SPVCACHE_BUILD", test_built(""), 1); /* absolute, for the move below */
    setenv("APP", test_built("tests/vulkan-app"), 1);
    setenv("SPVCACHE_SOCKET", test_temp_path("socket"), 1);
    setenv("SPVCACHE_DIR", test_temp_dir(), 1);
    setenv("SPVCACHE_TIMEOUT_MS", "60000", 1); /* a busy machine must not hide the fault */
    setenv("GALLIVM_PERF", "nopt", 0);         /* lavapipe compiles faster */
    unsetenv("SPVCACHE_DISABLE");
    const char *folder = test_temp_dir();
    test_run_ok(TEST_ARGS("cp", test_built("tests/layer-shaders/vert.spv"),
                          test_built("tests/layer-shaders/frag.spv"), folder));
    ck_assert_int_eq(chdir(folder), 0);
    /* Its status stands in for the player's eyes. */
    test_write_text("game", test_format("#!/bin/sh\n\"$APP\" . 1 | tee picture | grep -qx '%.*s'\n",
                                        (int)strlen(right_picture) - 1, right_picture));
    ck_assert_int_eq(chmod("game", 0755), 0);
}

static void tear_down(void)
{
    test_run(TEST_ARGS("spvcache", "stop"));
}

static TestBytes give_game_a_shader(const char *limit)
{
    TestBytes code = test_compile_glsl(test_format(guilty_shader, limit), "comp", "vulkan1.2");
    test_write_file("comp.spv", code.data, code.size);
    test_run_ok(TEST_ARGS("python3", test_built("tests/add_unused.py"), "comp.spv"));
    return test_read_file("comp.spv");
}

static const char *after(const char *text, const char *mark)
{
    const char *found = strstr(text, mark);
    ck_assert_msg(found, "no \"%s\" in: %.2000s", mark, text);
    return found + strlen(mark);
}

/* Runs the page's next block, which must succeed, and returns its output. */
static const char *follow_page(const char *hash)
{
    const char *start = after(page, "```sh\n");
    page = after(start, "```\n");
    char *script = test_format("%.*s", (int)(page - start - strlen("```\n")), start);
    for (char *at; hash && (at = strstr(script, "HASH"));)
        script = test_format("%.*s%s%s", (int)(at - script), script, hash, at + strlen("HASH"));
    return test_script_ok(test_format("set -x\n%s", script), NULL).out.data;
}

static void assert_picture(bool is_right)
{
    const char *picture = test_read_file("picture").data;
    ck_assert_str_eq(picture, is_right ? right_picture : "0 1 2 3\n");
    unlink("picture");
}

static void assert_tiny(const char *path)
{
    TestBytes code = test_read_file(path);
    test_assert_valid_spirv(code.data, code.size);
    const char *text = test_disassemble(code.data, code.size);
    int lines = 0;
    for (const char *at = after(text, "OpLabel\n"); *at; at++)
        lines += *at == '\n';
    ck_assert_msg(lines <= MOST_LINES, "%s is not tiny:\n%s", path, text);
}

START_TEST(a_wrong_picture_becomes_a_report)
{
    TestBytes guilty = give_game_a_shader("100");
    test_run(TEST_ARGS("spvcache", "run", "--", "./game"));
    assert_picture(false);

    const char *hash = test_format("%.*s", HASH_DIGITS, after(follow_page(NULL), "\nshader "));
    ck_assert(test_bytes_equal(test_read_file(test_format("%s.spv", hash)), guilty));
    follow_page(hash);
    assert_picture(true);
    const char *shown = follow_page(hash);
    ck_assert_str_eq(shown, "the fault shows\n");

    const char *blame = follow_page(hash);
    ck_assert_contains(blame, "first shows after demote-phis");
    ck_assert_contains(blame, "--skip demote-phis\n");
    ck_assert(test_file_exists("shader.before.spv") && test_file_exists("shader.after.spv"));

    follow_page(hash);
    assert_tiny("small.spv");
    ck_assert_contains(test_read_file("small.spvasm").data, "OpUGreaterThan");
    ck_assert_contains(test_read_file("small.spvasm").data, "OpReturn");
    follow_page(hash);
    ck_assert_contains(test_run_ok(TEST_ARGS("tar", "-tf", "report.tar.gz")).out.data, "small.spv");
    /* The real build, as a reader of the report has it, sees the fault and does not have it. */
    TestRun pair =
        test_run(TEST_ARGS(test_built("spvcache"), "verify", "small.spv", "small.opt.spv"));
    ck_assert_contains(pair.out.data, ": different");
    test_run_ok(TEST_ARGS(test_built("spvcache"), "verify", "small.spv"));

    follow_page(hash);
    test_run(TEST_ARGS("spvcache", "run", "--", "./game"));
    assert_picture(false);
    ck_assert_msg(strstr(page, "```sh") > strstr(page, "## A shader that crashed"),
                  "a step is untested");
}
END_TEST

START_TEST(a_shader_that_killed_a_worker_is_reduced)
{
    TestBytes killer = give_game_a_shader("0x0DEAD001");
    test_run_ok(TEST_ARGS("spvcache", "run", "--", "./game"));
    assert_picture(true);

    page = after(page, "## A shader that crashed");
    const char *hash = test_format("%.*s", HASH_DIGITS, follow_page(NULL));
    ck_assert(test_bytes_equal(test_read_file(test_format("killers/%s.spv", hash)), killer));
    const char *blame = follow_page(hash);
    ck_assert_contains(blame, "fails in demote-phis");
    assert_tiny("killer.spv");
    test_run_ok(TEST_ARGS("./crashes", "killer.spv"));
    /* The docs suite runs the rest of the page. */
    ck_assert_msg(strstr(page, "```sh") > after(page, "## The deny list"), "a step is untested");
}
END_TEST

int main(void)
{
    TCase *tcase = test_case("page");
    tcase_add_checked_fixture(tcase, set_up, tear_down);
    tcase_add_test(tcase, a_wrong_picture_becomes_a_report);
    tcase_add_test(tcase, a_shader_that_killed_a_worker_is_reduced);
    return test_main("faults", TEST_CASES(tcase));
}
