/* The daemon from outside: the real socket, the real cache and real workers. */
#include "tests/daemon/cases.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

/* Most of the time goes on waiting for the daemon's timers, so groups of cases run side by side. */
enum { GROUPS = 4 };

/* The longest first, since they are dealt out in turn. */
static TCase *(*const cases[])(void) = {
    workers_case, counts_case,   lifecycle_case, load_case,    damage_case,
    redo_case,    warm_up_case,  streams_case,   denials_case, endurance_case,
    users_case,   throttle_case, kills_case,     serving_case, applications_case,
    systemd_case, variants_case, sandbox_case,   entries_case, busy_poll_case,
};

static int run_group(int group, int groups)
{
    TCase *chosen[TEST_COUNT(cases) + 1] = {0};
    for (int i = group; i < TEST_COUNT(cases); i += groups) {
        chosen[i / groups] = cases[i]();
    }
    return test_main("daemon", chosen);
}

int main(void)
{
    /* Some tests crash workers on purpose. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    if (getenv("CK_RUN_CASE")) {
        return run_group(0, 1);
    }
    for (int group = 0; group < GROUPS; group++) {
        if (fork() == 0) {
            return run_group(group, GROUPS);
        }
    }
    int passed = 0;
    for (int status; wait(&status) > 0;) {
        passed += status == 0;
    }
    return passed == GROUPS ? EXIT_SUCCESS : EXIT_FAILURE;
}
