#include "tests/docs/docs.h"

int main(void)
{
    return test_main("docs", TEST_CASES(pages_case()));
}
