/* The suite of `spvcache opt --link` and spvcache_opt_link(). */
#include "tests/link/link.h"

int main(void)
{
    return test_main("link", TEST_CASES(pipelines_case(), pairs_case()));
}
