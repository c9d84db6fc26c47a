/* The suite of libspvcache-opt. */
#include "tests/embed/embed.h"

TestBytes command_output(const char *path, const char *options)
{
    return test_run_ok(TEST_ARGS("sh", "-c", "\"$0\" opt \"$1\" -o - $2", test_built("spvcache"),
                                 path, options))
        .out;
}

int main(void)
{
    return test_main("embed", TEST_CASES(calls_case(), arguments_case(), linking_case()));
}
