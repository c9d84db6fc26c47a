/* The wire format and the socket's location. */
#include "tests/protocol/cases.h"

int main(void)
{
    return test_main("protocol", TEST_CASES(frames_case(), options_case(), location_case()));
}
