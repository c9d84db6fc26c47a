/* The suite of man pages and completions. */
#include "tests/manual/manual.h"

int main(void)
{
    return test_main("manual", TEST_CASES(pages_case(), completions_case()));
}
