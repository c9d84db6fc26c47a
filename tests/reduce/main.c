/* The reducer's suite. */
#include "tests/reduce/harness.h"

int main(void)
{
    return test_main("reduce", TEST_CASES(control_flow_case(), validity_case()));
}
