#include "tests/tooling/cases.h"

int main(void)
{
    return test_main("tooling", TEST_CASES(lint_scripts_case(), test_scripts_case()));
}
