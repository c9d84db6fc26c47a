/* Runs one command on modules, each in a file whose path becomes the last argument. */
#ifndef SPVCACHE_TOOLS_FAULT_TEST_RUNNER_H
#define SPVCACHE_TOOLS_FAULT_TEST_RUNNER_H

#include "tools/fault_test/workspace.h"

/* The last bytes of what a run wrote to its standard output and error. */
typedef struct RunTail {
    char bytes[2048];
    size_t size;
} RunTail;

typedef struct Run {
    const void *code;
    size_t size;
    int status; /* from here on the results; this as waitpid() gives it */
    bool timed_out;
} Run;

/*
 * Does up to WORKSPACE_SLOTS runs at once, in an open workspace. `timeout` is in seconds, or 0.
 * Their output goes to `tail`, unless that is NULL. Complains and returns false if one could not
 * start. No process is left either way.
 */
bool runner_run(const Program *program, double timeout, Run *runs, size_t count, RunTail *tail);

static inline bool run_succeeded(const Run *run)
{
    return run->status == 0 && !run->timed_out;
}

/* Prints its last lines to standard error, indented. */
void run_tail_print(const RunTail *tail);

#endif
