/* `spvcache precompile` and `run --precompile`. */
#include "tests/precompile/fixture.h"

#include <stdlib.h>
#include <unistd.h>

const char *output_at(int line, int status, const char *script)
{
    return shell_at(line, status, test_format(". \"$COMMANDS\"\n%s", script)).out.data;
}

static void set_up(void)
{
    char *folder = getcwd(NULL, 0);
    setenv("MESA_SHADER_CACHE_DIR", test_format("%s/cache", folder), 1);
    free(folder);
    test_prepare_for_radv();
    setenv("SPVCACHE_TIMEOUT_MS", "100000", 1);
    unsetenv("MESA_SHADER_CACHE_DISABLE");
}

TCase *precompile_case(const char *name)
{
    TCase *tests = cli_daemon_case(name);
    tcase_add_checked_fixture(tests, set_up, NULL);
    return tests;
}

static void name_file(const char *variable, const char *path)
{
    char *absolute = realpath(path, NULL);
    setenv(variable, absolute ? absolute : path, 1);
    free(absolute);
}

int main(void)
{
    name_file("COMMANDS", "tests/precompile/commands.sh");
    name_file("WITH_RADV", "build/mesa25/with-radv");
    return test_main_side_by_side(
        "precompile", TEST_CASES(faults_case(), pauses_case(), launches_case(), changes_case()));
}
