/* What is printed while games are precompiled. */
#ifndef SPVCACHE_TOOLS_PRECOMPILE_REPORTER_H
#define SPVCACHE_TOOLS_PRECOMPILE_REPORTER_H

#include "tools/common/progress.h"
#include "tools/precompile/machine.h"
#include "tools/precompile/target.h"

/* Starts zeroed, but for the settings. */
typedef struct PrecompileReporter {
    const PrecompileSettings *settings;
    const Target *target;
    bool is_checking;
    Progress progress;
    double printed; /* when the last line of JSON was */

    Result total; /* of the targets that have been reported */
    uint64_t compiled;
    size_t targets;
} PrecompileReporter;

void precompile_report_pass(PrecompileReporter *reporter, const Target *target, bool is_checking,
                            size_t total);
void precompile_report_step(PrecompileReporter *reporter);
void precompile_report_pause(PrecompileReporter *reporter, const MachineWatch *machine);
void precompile_report_other_run(PrecompileReporter *reporter, const Target *target);

/* Returns whether all that was asked of it was done. */
bool precompile_report_target(PrecompileReporter *reporter, const Target *target);

/* `result` is "done", "failed" or "interrupted". */
void precompile_report_end(PrecompileReporter *reporter, const char *result);

#endif
