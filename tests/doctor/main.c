/* The suite of `spvcache doctor`. */
#include "tests/doctor/fixture.h"

int main(void)
{
    return test_main("doctor",
                     TEST_CASES(report_case(), service_case(), layer_case(), steam_case()));
}
