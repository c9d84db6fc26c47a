/* The suite of recordings on disk. */
#include "tests/library/library.h"

int main(void)
{
    return test_main("library", TEST_CASES(files_case(), commands_case(), strangers_case()));
}
