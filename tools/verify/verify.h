/*
 * Runs compute, vertex and fragment shaders on a Vulkan device with seeded inputs, and compares
 * two modules by what they write. Of the optimizer it shares only arenas and the walk over a
 * module's words, so that it can judge it.
 */
#ifndef SPVCACHE_TOOLS_VERIFY_VERIFY_H
#define SPVCACHE_TOOLS_VERIFY_VERIFY_H

#include "tools/verify/types.h"

typedef struct VerifyReport {
    VerifyVerdict verdict;
    /* The original changed no output with this seed, so agreeing with it shows little. */
    bool wrote_nothing;
    uint32_t entry_count;         /* how many values `entry_index` can take */
    char entry[VERIFY_NAME_SIZE]; /* the name of the one chosen, cut to fit */
    /* Where the runs differ, or why there was none. May quote the module: escape it to show it. */
    char reason[VERIFY_REASON_SIZE];
} VerifyReport;

/*
 * Owns a child process that holds the driver. The child starts on first use, serves many modules
 * and is replaced after a crash or a missed deadline. It dies with the thread that started it, so
 * keep a verifier to one thread.
 */
typedef struct Verifier Verifier;

/* `deadline_ms` bounds each run, compilation included. */
Verifier *verifier_create(unsigned deadline_ms);
void verifier_destroy(Verifier *verifier);

/* Runs both modules on the inputs derived from `original`. */
void verify_compare(Verifier *verifier, VerifyModule original, VerifyModule other,
                    const VerifyOptions *options, VerifyReport *report);

/* Runs one module once. False, with the reason, if it could not be run. */
bool verify_run(Verifier *verifier, VerifyModule module, const VerifyOptions *options,
                char reason[VERIFY_REASON_SIZE]);

/* Runs a module once on the inputs of the last `verify_run`, and compares it with that run. */
VerifyVerdict verify_against_last(Verifier *verifier, VerifyModule module,
                                  const VerifyOptions *options, char reason[VERIFY_REASON_SIZE]);

/*
 * A buffer as the last `verify_run`, or the original in the last `verify_compare`, left it; good
 * until the next of those calls. NULL if there is no such buffer or the module did not run.
 */
const void *verify_buffer(const Verifier *verifier, uint32_t set, uint32_t binding, size_t *size);

/* "identical", "close", "different", "unstable" or "not run". */
const char *verify_verdict_name(VerifyVerdict verdict);

#endif
