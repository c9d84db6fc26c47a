#include "tests/driver/fixture.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { MOST_ARGUMENTS = 8 };

static Daemon server;

static void set_up(void)
{
    server = daemon_start(TEST_ARGS("--workers", "1"));
    setenv("SPVCACHE_SOCKET", server.socket, 1);
    setenv("SPVCACHE_DIR", test_temp_dir(), 1);
    setenv("SPVCACHE_TIMEOUT_MS", "100000", 1);
    setenv("XDG_DATA_DIRS", test_format("%s:/usr/share", test_built("share")), 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    test_prepare_for_radv();
    unsetenv("SPVCACHE_DISABLE");
    unsetenv("SPVCACHE_ONLY");
}

static void tear_down(void)
{
    daemon_stop(&server);
}

TCase *driver_case(const char *name)
{
    TCase *tcase = test_case(name);
    tcase_add_checked_fixture(tcase, set_up, tear_down);
    return tcase;
}

void restart_daemon(void)
{
    daemon_stop(&server);
    daemon_launch(&server, TEST_ARGS("--workers", "1"));
}

const char *shader_folder(void)
{
    return test_built("tests/driver-shaders");
}

/* `argv` starts with the command that chooses the driver, and has room for the rest. */
static Launch launch(Layer layer, const char **argv, const char *program,
                     const char *const *arguments)
{
    const char **next = argv;
    while (*next)
        next++;
    *next++ = test_built(test_format("tests/%s", program));
    while (*arguments)
        *next++ = *arguments++;

    const char *tally = test_temp_path("tally");
    test_write_file(tally, &(Tally){.version = TALLY_VERSION}, sizeof(Tally));
    ck_assert_int_eq(chmod(tally, 0600), 0);
    setenv(TALLY_VARIABLE, tally, 1);
    setenv("SPVCACHE", layer == WITH_LAYER ? "1" : "0", 1);
    TestRun run = test_run_ok(argv);
    Launch result = {run.out.data, run.err.data, (const Tally *)test_read_file(tally).data};
    assert_counted(result, TALLY_UNANSWERED, 0);
    assert_counted(result, TALLY_FALLBACKS, 0);
    return result;
}

Launch launch_on_radv(Layer layer, const char *program, const char *const *arguments)
{
    const char *argv[MOST_ARGUMENTS] = {"build/mesa25/with-radv"};
    return launch(layer, argv, program, arguments);
}

Launch launch_on_lavapipe(Layer layer, const char *program, const char *const *arguments)
{
    const char *argv[MOST_ARGUMENTS] = {"env", "VK_LOADER_DRIVERS_SELECT=lvp_icd*"};
    return launch(layer, argv, program, arguments);
}
