/* The suite of `spvcache warm`. */
#include "tests/warm/warm.h"

#include <stdlib.h>

int main(void)
{
    unsetenv("XDG_DATA_HOME");
    return test_main("warm", TEST_CASES(archives_case(), marks_case(), running_case()));
}
