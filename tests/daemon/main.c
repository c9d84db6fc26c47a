/* The daemon from outside: the real socket, the real cache and real workers. */
#include "tests/daemon/cases.h"

#include <sys/resource.h>

int main(void)
{
    /* Some tests crash workers on purpose. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    return test_main("daemon",
                     TEST_CASES(serving_case(), variants_case(), streams_case(), load_case(),
                                endurance_case(), workers_case(), kills_case(), damage_case(),
                                sandbox_case(), lifecycle_case(), users_case(), warm_up_case(),
                                redo_case(), applications_case(), counts_case(), denials_case(),
                                entries_case(), systemd_case(), busy_poll_case(), throttle_case()));
}
