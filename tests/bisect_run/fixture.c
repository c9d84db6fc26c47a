/* The surroundings of a search, and what it must leave behind. */
#include "tests/bisect_run/fixture.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *temporary;

static void set_up(void)
{
    setenv("SPVCACHE_SOCKET", test_temp_path("socket"), 1);
    setenv("SPVCACHE_DIR", test_temp_dir(), 1);
    setenv("STATE", test_temp_dir(), 1);
    setenv("APP", test_built("tests/changed-shaders"), 1);
    setenv("LAYER", test_built("libVkLayer_spvcache.so"), 1);
    setenv("SHADERS", test_built("tests/layer-shaders"), 1);
    setenv("SPVCACHE_BUILD", test_built(""), 1);
    unsetenv("SPVCACHE_DISABLE");
    ck_assert_int_eq(chdir(test_temp_dir()), 0);
    temporary = test_temp_dir();
    setenv("TMPDIR", temporary, 1);
}

static void tear_down(void)
{
    test_run(TEST_ARGS(test_built("spvcache"), "stop"));
    ck_assert_str_eq(
        test_run_ok(TEST_ARGS("find", temporary, "-mindepth", "1", "-name", "spvcache-*")).out.data,
        "");
}

TCase *search_case(const char *name)
{
    TCase *tcase = test_case(name);
    tcase_add_checked_fixture(tcase, set_up, tear_down);
    return tcase;
}

const char *const *search_command(const char *option, const char *script)
{
    static const char prelude[] =
        "load() { \"$APP\" \"$LAYER\" \"$SHADERS\" \"$@\" >\"$STATE/changed\" || exit 99; }; "
        "changed() { grep -qx \"$1\" \"$STATE/changed\"; }; "
        "echo >>\"$STATE/rounds\"; round=$(wc -l <\"$STATE/rounds\"); ";
    const char *words[] = {test_built("spvcache"),
                           "bisect",
                           "--run",
                           option ? option : "--by-status",
                           "--",
                           "sh",
                           "-c",
                           test_format("%s%s", prelude, script),
                           NULL};
    return memcpy(test_alloc(sizeof words), (const void *)words, sizeof words);
}

TestRun search(const char *option, const char *script, const char *answers)
{
    return test_run_with_input(search_command(option, script), answers, strlen(answers));
}

const char *shader_path(const char *name)
{
    return test_format("%s/%s.spv", getenv("SHADERS"), name);
}

const char *saved_hash(const char *path)
{
    TestPaths files = test_find_files(".", ".spv");
    for (size_t i = 0; i < files.count; i++)
        if (test_bytes_equal(test_read_file(files.paths[i]), test_read_file(path)))
            return test_format("%.32s", strrchr(files.paths[i], '/') + 1);
    return NULL;
}

void assert_guilty(TestRun run, const char *const *names)
{
    ck_assert_msg(run.status == 0, "status %d: %.2000s", run.status, run.err.data);
    size_t count = 0;
    for (; names[count]; count++) {
        const char *hash = saved_hash(shader_path(names[count]));
        ck_assert_msg(hash, "%s is not blamed: %.2000s", names[count], run.err.data);
        ck_assert_contains(run.out.data, test_format("spvcache deny add %s\n", hash));
        ck_assert_contains(run.out.data,
                           test_format("spvcache bisect ./%s.spv --for-driver", hash));
    }
    ck_assert_uint_eq(test_find_files(".", ".spv").count, 2 * count);
}
