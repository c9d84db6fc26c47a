/* The reducer's suite. */
#include "tests/reduce/harness.h"

int main(void)
{
    return test_main("reduce", TEST_CASES(simple_branch_case(), control_flow_case(), values_case(),
                                          engine_case(), globals_case(), validity_case()));
}
