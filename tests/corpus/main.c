/* The suite that runs real shaders. */
#include "tests/corpus/corpus.h"

int main(void)
{
    return test_main(
        "corpus", TEST_CASES(interface_case(), optimizer_case(), commands_case(), verify_case()));
}
