/* `spvcache bisect --run`. */
#include "tests/hunt/fixture.h"

int main(void)
{
    return test_main("hunt", TEST_CASES(status_case(), asking_case(), real_case()));
}
