/* Vulkan's structures as bytes. */
#include "tests/recording/cases.h"

int main(void)
{
    return test_main("recording", TEST_CASES(schema_case(), round_trip_case(), encode_case(),
                                             ignored_case(), decode_case()));
}
