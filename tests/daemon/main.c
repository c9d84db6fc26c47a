/* The daemon from outside: the real socket, the real cache and real workers. */
#include "tests/daemon/cases.h"

#include <sys/resource.h>

int main(void)
{
    /* Some tests crash workers on purpose. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    return test_main_side_by_side(
        "daemon", TEST_CASES(workers_case(), counts_case(), lifecycle_case(), load_case(),
                             damage_case(), redo_case(), warm_up_case(), streams_case(),
                             denials_case(), endurance_case(), users_case(), throttle_case(),
                             kills_case(), serving_case(), applications_case(), systemd_case(),
                             variants_case(), sandbox_case(), entries_case(), busy_poll_case()));
}
