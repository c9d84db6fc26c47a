/* Runs each reducer as a command, and reads what the test logged. */
#include "bench/reduce/cases.h"
#include "bench/support/bench.h"

#include <stdlib.h>
#include <unistd.h>

/* spirv-reduce stops at 2,500 steps unless it is given more. */
enum { PEER_STEPS = 1000000 };
enum { ROUNDS = 3, STATUS_SIGNALLED = 128 };

/* The test's command line, less the candidate. */
#define TEST_COMMAND(chosen, mode, log)                                                            \
    built_path("bench/reduce-test"), mode, log, (chosen)->arguments[0], (chosen)->arguments[1],    \
        (chosen)->arguments[2]

const char *built_path(const char *name)
{
    const char *build = getenv("SPVCACHE_BUILD");
    return test_format("%s/%s", build ? build : "build", name);
}

bool case_shows_fault(const Case *chosen, const char *path)
{
    return test_run(TEST_ARGS(TEST_COMMAND(chosen, "count", "/dev/null"), path)).status == 0;
}

typedef struct Command {
    int status;
    double seconds;
    const char *log; /* what it printed */
} Command;

static Command run_timed(const Case *chosen, const char *side, const char *const *argv)
{
    const char *log = test_format("%s/%s.log", chosen->folder, side);
    unlink(log);
    double start = bench_now();
    int status = test_wait(test_spawn(argv, log));
    return (Command){status, bench_now() - start, log};
}

static void require_success(Command command)
{
    if (command.status != 0)
        bench_fail("the reducer ended with status %d; see %s", command.status, command.log);
}

static double count_runs(const char *log)
{
    size_t runs = test_read_file(log).size / sizeof(size_t);
    return (double)runs;
}

static void validate_kept(const Case *chosen, const char *log, Reduction *result)
{
    TestBytes kept = test_read_file(log);
    for (size_t at = 0, size = 0; at < kept.size; at += sizeof size + size) {
        memcpy(&size, kept.data + at, sizeof size);
        TestBytes candidate = {kept.data + at + sizeof size, size};
        result->runs++;
        if (!peer_accepts(candidate) && result->invalid++ == 0)
            test_write_file(test_format("%s/invalid.spv", chosen->folder), candidate.data, size);
    }
}

static TestBytes read_output(const Case *chosen, const char *path)
{
    if (!case_shows_fault(chosen, path))
        bench_fail("%s does not show the fault", path);
    return test_read_file(path);
}

static double run_ours(const Case *chosen, const char *output, const char *mode, const char *log)
{
    Command command =
        run_timed(chosen, "ours",
                  TEST_ARGS(built_path("spvcache"), "reduce", chosen->input, "-o", output, "-j",
                            "1", "--", TEST_COMMAND(chosen, mode, log)));
    require_success(command);
    return command.seconds;
}

static double time_ours(const Case *chosen, const char *output, double runs)
{
    double seconds[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        const char *log = test_temp_path("runs");
        seconds[round] = run_ours(chosen, output, "count", log);
        if (count_runs(log) != runs)
            bench_fail("%s: two reductions ran different numbers of tests", chosen->name);
    }
    return bench_median(seconds, ROUNDS);
}

Reduction ours_reduce(const Case *chosen)
{
    const char *output = test_format("%s/ours.spv", chosen->folder);
    const char *log = test_temp_path("kept");
    unlink(test_format("%s/invalid.spv", chosen->folder));
    Reduction result = {.seconds = run_ours(chosen, output, "keep", log)};
    validate_kept(chosen, log, &result);
    unlink(log);
    if (case_is_trivial(chosen))
        result.seconds = time_ours(chosen, output, result.runs);
    TestBytes code = read_output(chosen, output);
    if (!peer_accepts(code))
        bench_fail("%s is not valid", output);
    result.bytes = (double)code.size;
    return result;
}

Reduction peer_reduce(const Case *chosen, const char *program)
{
    const char *output = test_format("%s/peer.spv", chosen->folder);
    const char *scratch = test_temp_dir();
    const char *log = test_format("%s/runs", scratch);
    unlink(output);
    Command command =
        run_timed(chosen, "peer",
                  TEST_ARGS(program, test_format("--step-limit=%d", PEER_STEPS),
                            test_format("--temp-file-prefix=%s/", scratch), "--scalar-block-layout",
                            chosen->input, "-o", output, "--", TEST_COMMAND(chosen, "count", log)));
    Reduction result = {.runs = count_runs(log), .seconds = command.seconds};
    test_run_ok(TEST_ARGS("rm", "-r", scratch)); /* it leaves every candidate there */
    if (command.status > STATUS_SIGNALLED) {
        result.unfinished = strsignal(command.status - STATUS_SIGNALLED);
        return result;
    }
    require_success(command);
    if (test_contains(test_read_file(command.log).data, "step limit"))
        result.unfinished = "step limit";
    TestBytes code = read_output(chosen, output);
    result.bytes = (double)code.size;
    result.invalid = !peer_accepts(code);
    return result;
}
