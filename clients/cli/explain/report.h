/* All that `explain` has found, for people or as JSON, on standard output. */
#ifndef SPVCACHE_CLI_EXPLAIN_REPORT_H
#define SPVCACHE_CLI_EXPLAIN_REPORT_H

#include "clients/cli/batch/report.h"
#include "clients/cli/explain/cached.h"
#include "clients/cli/explain/census.h"
#include "clients/cli/explain/constants.h"
#include "clients/cli/explain/profile.h"

typedef struct Explanation {
    const char *file;
    Outcome outcome;
    Cached cached;
    const Profile *profile;
    Census *before;
    Census *after;
    Constants constants;
    const char *unreadable; /* why the constants are not known, or NULL */
} Explanation;

void explanation_print_text(const Explanation *explanation);
void explanation_print_json(const Explanation *explanation);

#endif
