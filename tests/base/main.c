/* The suite of base/. */
#include "tests/base/cases.h"

int main(void)
{
    return test_main("base", TEST_CASES(child_case(), file_case(), text_file_case()));
}
