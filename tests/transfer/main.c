/* The suite of export files. */
#include "tests/transfer/transfer.h"

int main(void)
{
    return test_main("transfer", TEST_CASES(format_case(), commands_case(), large_case()));
}
