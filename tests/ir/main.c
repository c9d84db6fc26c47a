/* The suite of ir/. */
#include "tests/ir/fixture.h"

int main(void)
{
    return test_main("ir",
                     TEST_CASES(lossless_case(), bad_input_case(), limits_case(), calls_case(),
                                mutations_case(), control_flow_case(), globals_case(), copy_case(),
                                checker_case(), non_semantic_case(), raw_case()));
}
