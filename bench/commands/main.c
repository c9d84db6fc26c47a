/* Runs as a test, for the scratch folders and the socket that are its own. */
#include "bench/commands/commands.h"
#include "bench/support/optimizers.h"
#include "tools/verify/device.h"

#include <stdlib.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 600 };

static char **arguments;

START_TEST(measure)
{
    const char *peer = arguments[1];
    setenv("BENCHMARK", arguments[0], 1);
    setenv("TOOLS", test_format("%s/bin", peer), 1);
    setenv("PATH", test_format("%s:%s", test_built("."), getenv("PATH")), 1);
    setenv("SPVCACHE_EXIT_WHEN_IDLE", "30s", 1); /* so that none is left after a failure */
    Sample samples[SAMPLE_COUNT];
    samples_make(arguments[2], arguments[3], samples);
    test_run_ok(TEST_ARGS("spvcache", "warm", samples[0].path)); /* starts a daemon */
    lines_measure(samples);
    peer_load(test_format("%s/lib/libSPIRV-Tools-opt.so", peer));
    calls_measure(samples);
}

/* The floor of the commands that need a device. Like them, it does not close it. */
static _Noreturn void open_driver(void)
{
    Device device;
    char reason[VERIFY_REASON_SIZE];
    if (!device_open(&device, reason))
        bench_fail("%s", reason);
    _exit(EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--open-driver") == 0)
        open_driver();
    if (argc != 4)
        bench_fail("usage: %s PEER CORPUS LARGE-MODULE", argv[0]);
    arguments = argv;
    TCase *measures = tcase_create("commands");
    tcase_set_timeout(measures, TIMEOUT_SECONDS);
    tcase_add_test(measures, measure);
    return test_main("commands benchmark", TEST_CASES(measures));
}
