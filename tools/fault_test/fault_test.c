/* What the test's runs mean, how long they may take, and what to say when they give no answer. */
#include "tools/fault_test/fault_test.h"

#include "tools/common/alloc.h"
#include "tools/common/executable.h"
#include "tools/common/text.h"
#include "tools/fault_test/runner.h"
#include "tools/fault_test/workspace.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Generous, since a timeout that strikes by chance changes the result. */
enum { GRACE_SECONDS = 3, SLOWDOWN_ALLOWED = 10 };

struct FaultTest {
    Runner runner;
    char *path;
    double given_timeout; /* or 0 */
    double slowest;       /* of the confirming runs */
    Run last;             /* of those; one that did not show the fault, if there was any */
    RunTail tail;
    uint64_t runs;
    uint64_t timeouts;
};

FaultTest *fault_test_open(char *const *command, unsigned timeout_ms, unsigned jobs)
{
    const char *problem = NULL;
    char *path = executable_find(command[0], &problem);
    if (!path)
        text_complain("cannot start the test '%s': %s", command[0], problem);
    if (!path || !workspace_open()) {
        free(path);
        return NULL;
    }
    FaultTest *test = alloc_array(1, sizeof *test);
    test->path = path;
    test->given_timeout = timeout_ms / 1000.0;
    test->runner = (Runner){.role = "the test",
                            .path = path,
                            .arguments = command,
                            .jobs = jobs,
                            .timeout = test->given_timeout};
    return test;
}

void fault_test_close(FaultTest *test)
{
    if (!test)
        return;
    workspace_close();
    free(test->path);
    free(test);
}

static bool run_counted(FaultTest *test, Run *runs, size_t count)
{
    if (!runner_run(&test->runner, runs, count))
        return false;
    test->runs += count;
    for (size_t i = 0; i < count; i++)
        test->timeouts += runs[i].timed_out;
    return true;
}

static double usual_timeout(const FaultTest *test)
{
    if (test->given_timeout > 0)
        return test->given_timeout;
    double runs_per_core = test->runner.jobs / (double)sysconf(_SC_NPROCESSORS_ONLN);
    return GRACE_SECONDS +
           SLOWDOWN_ALLOWED * test->slowest * (runs_per_core > 1 ? runs_per_core : 1);
}

static Label describe_end(const Run *run)
{
    Label label;
    bool exited = WIFEXITED(run->status);
    snprintf(label.text, sizeof label.text, exited ? "exit status %d" : "signal %d",
             exited ? WEXITSTATUS(run->status) : WTERMSIG(run->status));
    return label;
}

static void show_output(const FaultTest *test)
{
    if (test->tail.size > 0)
        text_complain("the test's output ended with:");
    run_tail_print(&test->tail);
}

static bool confirm_once(FaultTest *test, const char *name, Run *run)
{
    RunTail tail = {0};
    run->tail = &tail;
    test->runner.timeout = test->given_timeout;
    bool ran = run_counted(test, run, 1);
    run->tail = NULL;
    if (run->seconds > test->slowest)
        test->slowest = run->seconds;
    test->runner.timeout = usual_timeout(test);
    if (ran && !run_succeeded(run)) {
        test->last = *run;
        test->tail = tail;
    }
    if (!ran || !run->timed_out)
        return ran;
    text_complain("the test timed out on %s after %s; give it longer with --timeout", name,
                  text_duration(test->given_timeout).text);
    show_output(test);
    return false;
}

FaultAnswer fault_test_confirm(FaultTest *test, const char *name, const void *code, size_t size)
{
    Run first = {.code = code, .size = size};
    Run second = first;
    if (!confirm_once(test, name, &first) || !confirm_once(test, name, &second))
        return FAULT_ERROR;
    if (run_succeeded(&first) == run_succeeded(&second))
        return run_succeeded(&first) ? FAULT_SHOWS : FAULT_ABSENT;
    text_complain("the test is flaky: it gave two different answers for %s (%s, then %s)", name,
                  describe_end(&first).text, describe_end(&second).text);
    show_output(test);
    return FAULT_ERROR;
}

void fault_test_explain_absence(const FaultTest *test, const char *name)
{
    text_complain("%s does not show the fault: the test ended with %s, and must exit 0 while the "
                  "fault shows",
                  name, describe_end(&test->last).text);
    show_output(test);
}

FaultAnswer fault_test_ask(FaultTest *test, const void *code, size_t size)
{
    FaultQuestion question = {.code = code, .size = size};
    if (!fault_test_ask_all(test, &question, 1))
        return FAULT_ERROR;
    return question.shows_fault ? FAULT_SHOWS : FAULT_ABSENT;
}

bool fault_test_ask_all(FaultTest *test, FaultQuestion *questions, size_t count)
{
    Run *runs = alloc_array(count, sizeof *runs);
    for (size_t i = 0; i < count; i++)
        runs[i] = (Run){.code = questions[i].code, .size = questions[i].size};
    bool ran = run_counted(test, runs, count);
    for (size_t i = 0; i < count; i++)
        questions[i].shows_fault = ran && run_succeeded(&runs[i]);
    free(runs);
    return ran;
}

uint64_t fault_test_runs(const FaultTest *test)
{
    return test->runs;
}

uint64_t fault_test_timeouts(const FaultTest *test)
{
    return test->timeouts;
}
