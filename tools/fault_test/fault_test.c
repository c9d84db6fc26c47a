/* What the test's runs mean, how long they may take, and what to say when they give no answer. */
#include "tools/fault_test/fault_test.h"

#include "tools/common/progress.h"
#include "tools/common/text.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Generous, since a timeout that strikes by chance changes the result. */
enum { GRACE_SECONDS = 3, SLOWDOWN_ALLOWED = 10 };

bool fault_test_open(FaultTest *test, char *const *command, unsigned timeout_ms, unsigned jobs)
{
    *test = (FaultTest){.program = {.refusal = "cannot start the test", .arguments = command},
                        .given_timeout = timeout_ms / 1000.0,
                        .jobs = jobs};
    return workspace_find(&test->program) && workspace_open();
}

void fault_test_close(FaultTest *test)
{
    workspace_close();
    free(test->program.path);
}

static double usual_timeout(const FaultTest *test)
{
    if (test->given_timeout > 0)
        return test->given_timeout;
    double runs_per_core = test->jobs / (double)sysconf(_SC_NPROCESSORS_ONLN);
    return GRACE_SECONDS +
           SLOWDOWN_ALLOWED * test->slowest * (runs_per_core > 1 ? runs_per_core : 1);
}

static Label describe_end(int status)
{
    Label label;
    bool exited = WIFEXITED(status);
    snprintf(label.text, sizeof label.text, exited ? "exit status %d" : "signal %d",
             exited ? WEXITSTATUS(status) : WTERMSIG(status));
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
    RunTail tail;
    double started = progress_clock();
    if (!runner_run(&test->program, test->given_timeout, run, 1, &tail))
        return false;
    double seconds = progress_clock() - started;
    test->slowest = seconds > test->slowest ? seconds : test->slowest;
    test->runs++;
    if (!run_succeeded(run)) {
        test->status = run->status;
        test->tail = tail;
    }
    if (run->timed_out) {
        text_complain("the test timed out on %s after %s; give it longer with --timeout", name,
                      text_duration(test->given_timeout).text);
        show_output(test);
    }
    return !run->timed_out;
}

FaultAnswer fault_test_confirm(FaultTest *test, const char *name, const Input *module)
{
    Run first = {.code = module->bytes, .size = module->size};
    Run second = first;
    if (!confirm_once(test, name, &first) || !confirm_once(test, name, &second))
        return FAULT_ERROR;
    if (run_succeeded(&first) == run_succeeded(&second))
        return run_succeeded(&first) ? FAULT_SHOWS : FAULT_ABSENT;
    text_complain("the test is flaky: it gave two different answers for %s (%s, then %s)", name,
                  describe_end(first.status).text, describe_end(second.status).text);
    show_output(test);
    return FAULT_ERROR;
}

void fault_test_explain_absence(const FaultTest *test, const char *name)
{
    text_complain("%s does not show the fault: the test ended with %s, and must exit 0 while the "
                  "fault shows",
                  name, describe_end(test->status).text);
    show_output(test);
}

FaultAnswer fault_test_ask(FaultTest *test, const Input *module)
{
    Run run = {.code = module->bytes, .size = module->size};
    if (!fault_test_run(test, &run, 1))
        return FAULT_ERROR;
    if (run.timed_out)
        return FAULT_UNKNOWN;
    return run_succeeded(&run) ? FAULT_SHOWS : FAULT_ABSENT;
}

bool fault_test_run(FaultTest *test, Run *runs, size_t count)
{
    if (!runner_run(&test->program, usual_timeout(test), runs, count, NULL))
        return false;
    test->runs += count;
    for (size_t i = 0; i < count; i++)
        test->timeouts += runs[i].timed_out;
    return true;
}
