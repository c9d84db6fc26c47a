/* One optimizer job, and what can be said about it without a device. */
#include "tests/random/trial.h"

#include "tests/support/spirv_tools.h"

#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>

/* Of processor time, so that a busy machine does not matter. A job takes milliseconds. */
enum { JOB_SECONDS = 3 };

static void allow_seconds(int seconds)
{
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

/* Without the checker, as in the product. */
static bool is_same_if_prepared(Optimizer *optimizer, TestBytes input,
                                const OptimizeOptions *options, TestBytes output)
{
    PreparedModule *prepared = prepared_module_create(input.data, input.size);
    if (!prepared)
        return false;
    OptimizeResult result;
    bool same = true;
    /* The second job starts from what the first has kept. */
    for (int i = 0; i < 2; i++) {
        optimize_prepared(optimizer, prepared, options, &result);
        same &= test_bytes_equal(output, (TestBytes){(char *)result.code, result.size});
    }
    prepared_module_destroy(prepared);
    return same;
}

static Outcome optimize_twice(TestBytes input, OptimizeOptions options, Injection injection)
{
    /* Kept from job to job, as a worker of the daemon keeps its own. */
    static Optimizer *optimizer;
    optimizer = optimizer ? optimizer : optimizer_create();
    ck_assert_ptr_nonnull(optimizer);
    OptimizeOptions checked = options;
    checked.flags |= OPTIMIZE_CHECK_EACH_PASS;
    OptimizeResult result;
    optimize(optimizer, input.data, input.size, &checked, &result);
    if (result.status != OPTIMIZE_OPTIMIZED || result.fallback)
        return (Outcome){.kind = result.fallback ? FALLBACK : REFUSAL,
                         .complaint = test_format("not optimized: %s", result.detail)};
    TestBytes output = {memcpy(test_alloc(result.size), result.code, result.size), result.size};
    if (!is_same_if_prepared(optimizer, input, &options, output))
        return (Outcome){OTHER_BYTES_IF_PREPARED, "a prepared module gives other bytes", output};
    if (!inject_into_output(injection, output))
        return (Outcome){.kind = FALLBACK, .complaint = "not optimized: injected"};
    return (Outcome){.output = output};
}

Outcome job_run(TestBytes input, OptimizeOptions options, Injection injection)
{
    allow_seconds(JOB_SECONDS);
    Outcome outcome = optimize_twice(input, options, injection);
    allow_seconds(0);
    if (outcome.kind == NO_FAULT && !test_bytes_equal(input, outcome.output)) {
        outcome.complaint = spirv_tools_error(outcome.output);
        outcome.kind = outcome.complaint ? INVALID_OUTPUT : NO_FAULT;
    }
    /* A list that converts ifs before it promotes variables cannot know better. */
    if (outcome.kind == NO_FAULT && !options.passes && !options.skip &&
        gains_undefined_arm(input, outcome.output))
        return (Outcome){UNDEFINED_ARM, "a select has an undefined arm", outcome.output};
    return outcome;
}

FaultKind job_death(int status)
{
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF ? HANG : CRASH;
}
