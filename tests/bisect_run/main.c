/* `spvcache bisect --run`. */
#include "tests/bisect_run/fixture.h"

int main(void)
{
    return test_main("bisect_run", TEST_CASES(status_case(), asking_case(), real_case()));
}
