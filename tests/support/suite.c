/* Runs a suite inside a scratch folder, away from the user's own daemon and cache. */
#include "tests/support/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 300, TORTURE_SECONDS = 3600, CASES_AT_ONCE = 4 };
enum { MAX_OPEN_FOLDERS = 16, MAX_MESSAGE_BYTES = 1 << 16 };

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    if (remove(path) != 0)
        perror(path);
    return 0;
}

static void confine_to(const char *scratch)
{
    static const char *const folders[] = {"HOME",           "TMPDIR",          "XDG_RUNTIME_DIR",
                                          "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"};
    for (int i = 0; i < TEST_COUNT(folders); i++)
        setenv(folders[i], scratch, 1);
    static const char *const settings[] = {"SPVCACHE_CONFIG",         "SPVCACHE_MAX_SIZE",
                                           "SPVCACHE_WORKERS",        "SPVCACHE_JOB_TIMEOUT",
                                           "SPVCACHE_EXIT_WHEN_IDLE", "SPVCACHE_TIMEOUT_MS"};
    for (int i = 0; i < TEST_COUNT(settings); i++)
        unsetenv(settings[i]);
    /* Or a test's warm-up would pause for whatever else the machine is running. */
    setenv("SPVCACHE_BACKGROUND_SHARE", "100", 1);
    /* Named outright, or a client would go on to try the system-wide socket. */
    setenv("SPVCACHE_SOCKET", test_format("%s/socket", scratch), 1);
    setenv("SPVCACHE_DIR", test_format("%s/cache", scratch), 1);
}

bool test_is_torture(void)
{
    return getenv("TORTURE") != NULL;
}

unsigned test_seed(unsigned usual)
{
    const char *chosen = getenv("SEED");
    return chosen ? (unsigned)strtoul(chosen, NULL, 10) : usual;
}

TCase *test_case(const char *name)
{
    TCase *tcase = tcase_create(name);
    tcase_set_timeout(tcase, test_is_torture() ? TORTURE_SECONDS : TIMEOUT_SECONDS);
    return tcase;
}

int test_main(const char *name, TCase *const *cases)
{
    /* Not under TMPDIR, which may be too long for the path of a socket. */
    char scratch[] = "/tmp/spvcache-XXXXXX";
    if (!mkdtemp(scratch)) {
        perror(scratch);
        return EXIT_FAILURE;
    }
    confine_to(scratch);
    test_keep_shaders("build/glslang");
    check_set_max_msg_size(MAX_MESSAGE_BYTES);

    Suite *suite = suite_create(name);
    for (; *cases; cases++)
        suite_add_tcase(suite, *cases);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);

    nftw(scratch, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

static bool next_child_passes(void)
{
    int status = 0;
    return wait(&status) > 0 && status == 0;
}

int test_main_side_by_side(const char *name, TCase *const *cases)
{
    if (getenv("CK_RUN_CASE"))
        return test_main(name, cases);
    bool passed = true;
    int running = 0;
    for (; *cases; cases++, running++) {
        if (running == CASES_AT_ONCE) {
            passed &= next_child_passes();
            running--;
        }
        if (fork() == 0)
            exit(test_main(name, TEST_CASES(*cases)));
    }
    for (; running > 0; running--)
        passed &= next_child_passes();
    /* Only the children free the cases. While main lasts, they do not count as leaks. */
    exit(passed ? EXIT_SUCCESS : EXIT_FAILURE);
}
