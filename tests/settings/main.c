/* The suite of the settings. */
#include "tests/settings/cases.h"

int main(void)
{
    return test_main("settings",
                     TEST_CASES(units_case(), loading_case(), programs_case(), manners_case()));
}
