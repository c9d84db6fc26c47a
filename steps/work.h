/* A module on its way through the steps, and what a step can do with it. */
#ifndef SPVCACHE_STEPS_WORK_H
#define SPVCACHE_STEPS_WORK_H

#include "ir/raw.h"
#include "passes/optimize.h"
#include "steps/steps.h"

#include <time.h>

typedef struct Listener {
    void (*warn)(void *context, const char *text);
    void (*print)(void *context, const char *lines); /* for --print-all and --time-report */
    void *context;
} Listener;

struct Work {
    const Steps *steps;
    Optimizer *optimizer;
    Listener listener;
    /* From malloc, and the caller's to free. A step finds it whole and in this machine's byte
     * order, and edits or replaces it. */
    char *code;
    size_t size;
    StepsStatus status;
    Message message; /* why, unless it is done */
    clock_t reported_at;
    bool has_reported; /* the running step has, pass by pass */
};

/* For a job that only reads, checks and writes. */
#define NO_PASSES ((OptimizeOptions){.passes = "compact-ids", .skip = "compact-ids"})

static inline RawModule work_module(const Work *work)
{
    return raw_module(work->code, work->size);
}

/* Returns false, as a step that fails does. */
__attribute__((format(printf, 3, 4))) bool work_fail(Work *work, StepsStatus status,
                                                     const char *format, ...);

__attribute__((format(printf, 2, 3))) void work_warn(const Work *work, const char *format, ...);

/* The next three do what their flags ask, if those are given. */
bool work_print(Work *work, RawModule module, const char *when, const char *pass);
bool work_validate_after(Work *work, RawModule module, const char *pass);
/* Of the time since the last report. */
void work_report_time(Work *work, const char *pass);

/* Makes a copy of `code` the module. */
bool work_replace(Work *work, const void *code, size_t size);

/* Runs a job, and leaves the module as it is. */
OptimizeResult work_job(const Work *work, OptimizeOptions options);

/* Runs a job, and takes its output. It is no failure if the optimizer declines; see `result`. */
bool work_try(Work *work, OptimizeOptions options, OptimizeResult *result);

/* The same, with one warning in all if it declines. */
bool work_optimize(Work *work, OptimizeOptions options);

#endif
