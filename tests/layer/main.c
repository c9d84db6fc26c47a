/* The Vulkan layer: above a mock driver, and through the real loader. */
#include "tests/layer/fixture.h"

int main(void)
{
    return test_main("layer",
                     TEST_CASES(routes_case(), asking_case(), drivers_case(), chains_case(),
                                settings_case(), identifiers_case(), waiting_case(),
                                refusals_case(), host_case(), reports_case(), selection_case(),
                                recording_case(), real_case()));
}
