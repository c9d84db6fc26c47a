/* The wall time of `-O IN -o OUT` on a small shader, from the start of the process to its end. */
#include "bench/support/bench.h"
#include "tests/support/support.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SHADER_BYTES = 2500, ROUNDS = 101 };
static const double target_ratio = 0.25;

static long distance(const char *path)
{
    return labs((long)test_read_file(path).size - SHADER_BYTES);
}

static const char *nearest_in_size(const char *folder)
{
    TestPaths modules = test_find_files(folder, ".spv");
    if (modules.count == 0)
        bench_fail("no module under %s", folder);
    const char *nearest = modules.paths[0];
    for (size_t i = 1; i < modules.count; i++)
        if (distance(modules.paths[i]) < distance(nearest))
            nearest = modules.paths[i];
    return nearest;
}

/* As in a build, the output is a new file. */
static double milliseconds_of(const char *program, const char *input, const char *output)
{
    const char *const *argv = TEST_ARGS(program, "-O", input, "-o", output);
    pid_t pid = 0;
    int status = 0;
    unlink(output);
    double start = bench_now();
    if (posix_spawnp(&pid, program, NULL, NULL, (char *const *)argv, environ) != 0 ||
        waitpid(pid, &status, 0) != pid || status != 0)
        bench_fail("%s failed on %s", program, input);
    double seconds = bench_now() - start;
    if (test_bytes_equal(test_read_file(input), test_read_file(output)))
        bench_fail("%s left %s unchanged", program, input);
    return seconds * 1000;
}

int main(int argc, char **argv)
{
    if (argc < 5)
        bench_fail("usage: dropin CORPUS SCRATCH-FILE SPVCACHE-OPT SPIRV-OPT...");
    const char *input = nearest_in_size(argv[1]);
    bench_print_header(
        test_format("The whole command on %s, %zu bytes", input, test_read_file(input).size));
    for (int peer = 4; peer < argc; peer++) {
        double ours[ROUNDS];
        double theirs[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            ours[round] = milliseconds_of(argv[3], input, argv[2]);
            theirs[round] = milliseconds_of(argv[peer], input, argv[2]);
        }
        bench_print_row((BenchRow){test_format("beside %s", argv[peer]), "ms",
                                   bench_median(ours, ROUNDS), bench_median(theirs, ROUNDS),
                                   BENCH_AT_MOST, target_ratio});
    }
    return EXIT_SUCCESS;
}
