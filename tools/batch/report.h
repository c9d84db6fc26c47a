/* What became of each module, for people or as JSON, and the summary of a run. */
#ifndef SPVCACHE_TOOLS_BATCH_REPORT_H
#define SPVCACHE_TOOLS_BATCH_REPORT_H

#include "passes/optimize.h"
#include "tools/batch/jobs.h"
#include "tools/common/json.h"

#include <stdint.h>
#include <stdio.h>

typedef struct Outcome {
    OptimizeStatus status; /* invalid whenever no result is written */
    char *reason;          /* owned; NULL for none */
    char *warning;         /* likewise */
    size_t in_bytes;
    size_t out_bytes;
    double seconds; /* of the optimizer */
    bool hit;
    bool fallback; /* unchanged because the optimizer failed */
    bool unserved; /* unchanged because the daemon gave no answer */
} Outcome;

/* Start with the first three members set. */
typedef struct Report {
    FILE *stream;
    bool json;
    bool uses_cache;
    size_t by_status[OPTIMIZE_INVALID + 1];
    size_t hits;
    size_t unserved;
    uint64_t in_bytes; /* of the modules that were not invalid */
    uint64_t out_bytes;
    char *last_trouble; /* with the daemon; told once, however many modules it hits */
} Report;

/* The members that every command's line for a module has. `module` may be NULL. */
JsonLine report_begin_json(FILE *stream, const char *file, const char *module,
                           const Outcome *outcome);

void report_module(Report *report, const Job *job, const Outcome *outcome);
/* Counts a module, and prints nothing. */
void report_count(Report *report, const Outcome *outcome);
void report_summary(const Report *report, size_t skipped, double seconds);
void report_release(Report *report);

#endif
