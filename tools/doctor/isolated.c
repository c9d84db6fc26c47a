/* The child writes to a file in memory, so that nothing it leaves running can hold us up. */
#include "tools/doctor/isolated.h"

#include "base/child.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 20 };

static const char *describe_end(Findings *findings, int status, int output)
{
    if (WIFSIGNALED(status))
        return WTERMSIG(status) == SIGALRM ? "it hung" : strsignal(WTERMSIG(status));
    ChildText line = child_last_line(output);
    return findings_format(findings, "%s", *line.text != '\0' ? line.text : "it printed nothing");
}

IsolatedResult isolated_call(Findings *findings, int (*function)(const char *argument),
                             const char *argument)
{
    int output = memfd_create("spvcache-doctor", MFD_CLOEXEC);
    const ChildOptions options = {.output = output, .errors = output, .no_core_dump = true};
    pid_t child = output >= 0 ? child_fork(&options) : -1;
    if (child == 0) {
        alarm(TIMEOUT_SECONDS);
        int status = function(argument);
        fflush(NULL);
        _exit(status);
    }
    IsolatedResult result = {CHILD_SIGNALLED, strerror(errno)};
    if (child > 0) {
        int status = child_wait(child);
        result = (IsolatedResult){child_exit_code(status), describe_end(findings, status, output)};
    }
    if (output >= 0)
        close(output);
    return result;
}
