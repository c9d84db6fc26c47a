/* The Vulkan layer on real drivers. */
#include "tests/driver/fixture.h"

int main(void)
{
    return test_main("driver", TEST_CASES(caches_case(), validation_case(), depth_case(),
                                          setup_case(), replay_case()));
}
