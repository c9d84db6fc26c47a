/* The empty folder, the shell and the sample module that tests of the spvcache program start from.
 */
#include "tests/support/shell/shell.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TestBytes sample;
TestBytes optimized;

TestRun shell_at(int line, int status, const char *script)
{
    TestRun run = test_script(script, NULL);
    /* A sanitizer's report can hide behind an expected status. */
    ck_assert_msg(run.status == status && !test_contains(run.err.data, "Sanitizer"),
                  "line %d: status %d from %s\n%.2000s", line, run.status, script, run.err.data);
    return run;
}

void write_modules(const char *folder, int count)
{
    ck_assert_int_eq(mkdir(folder, 0777), 0);
    uint32_t *words = memcpy(test_alloc(sample.size), sample.data, sample.size);
    for (int i = 0; i < count; i++) {
        words[2]++; /* the generator's version */
        test_write_file(test_format("%s/%03d.spv", folder, i), words, sample.size);
    }
}

const char *list_files(const char *folder)
{
    const char *find = "cd %s; find . ! -type d -printf '%%P\\0' | LC_ALL=C sort -z | tr '\\0' ' '";
    return shell(0, test_format(find, folder)).out.data;
}

int count_matches(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

long number_in_json(const char *json, const char *name)
{
    const char *key = test_format("\"%s\": ", name);
    const char *found = json ? strstr(json, key) : NULL;
    ck_assert_msg(found, "no %s in the JSON", name);
    return found ? strtol(found + strlen(key), NULL, 10) : -1;
}

long statistic(const char *name)
{
    return number_in_json(shell(0, "spvcache stats --json").out.data, name);
}

static void enter_empty_folder(void)
{
    sample = test_read_file(test_built("tests/sample.spv"));
    setenv("SPVCACHE_BUILD", test_built("."), 1);
    setenv("PATH", test_format("%s:%s", test_built("."), getenv("PATH")), 1);
    setenv("SPVCACHE_DIR", test_temp_dir(), 1);
    setenv("XDG_STATE_HOME", test_format("%s/state-%d", getenv("TMPDIR"), getpid()), 1);
    setenv("SPVCACHE_TIMEOUT_MS", TEST_PATIENT_MS, 1);
    ck_assert_int_eq(chdir(test_temp_dir()), 0);
    test_write_file("a.spv", sample.data, sample.size);
    optimized = test_run_ok(TEST_ARGS("spvcache", "opt", "a.spv", "-o", "-")).out;
    ck_assert_uint_lt(optimized.size, sample.size);
}

TCase *cli_case(const char *name)
{
    TCase *tests = test_case(name);
    tcase_add_checked_fixture(tests, enter_empty_folder, NULL);
    return tests;
}

static void stop_daemon(void)
{
    test_run(TEST_ARGS(test_built("spvcache"), "stop"));
}

TCase *cli_daemon_case(const char *name)
{
    TCase *tests = cli_case(name);
    /* A failed test runs no teardown, so its daemon is stopped by the next test or at the end. */
    tcase_add_checked_fixture(tests, stop_daemon, NULL);
    tcase_add_unchecked_fixture(tests, NULL, stop_daemon);
    return tests;
}

void mark_shader(const char *mark)
{
    shell(0, test_format("spirv-dis " MISFIRES " | sed 's/uint 100$/uint %s/' | "
                         "spirv-as --target-env vulkan1.1 -o m.spv -",
                         mark));
}
