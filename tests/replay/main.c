/* spvcache-replay, driven through a worker. */
#include "tests/replay/fixture.h"

int main(void)
{
    return test_main_side_by_side("replay",
                                  TEST_CASES(faults_case(), caches_case(), refusals_case()));
}
