/* Runs one command on modules, each in a file whose path becomes the last argument. */
#ifndef SPVCACHE_TOOLS_FAULT_TEST_RUNNER_H
#define SPVCACHE_TOOLS_FAULT_TEST_RUNNER_H

#include <stdbool.h>
#include <stddef.h>

/* The last bytes of what a run wrote to its standard output and error. */
typedef struct RunTail {
    char bytes[2048];
    size_t size;
} RunTail;

/* Needs an open workspace. */
typedef struct Runner {
    const char *role;       /* for messages: "the test" */
    const char *path;       /* from executable_find */
    char *const *arguments; /* from the command's name on, ending in NULL */
    unsigned jobs;          /* runs at once; 0 counts as 1 */
    double timeout;         /* seconds for each; 0 for no limit */
} Runner;

typedef struct Run {
    const void *code;
    size_t size;
    RunTail *tail; /* NULL to discard the output */
    int status;    /* from here on the results; this as waitpid() gives it */
    bool timed_out;
    double seconds;
} Run;

/* Complains and returns false if a run could not start. No process is left either way. */
bool runner_run(const Runner *runner, Run *runs, size_t count);

static inline bool run_succeeded(const Run *run)
{
    return run->status == 0 && !run->timed_out;
}

/* Prints its last lines to standard error, indented. */
void run_tail_print(const RunTail *tail);

#endif
