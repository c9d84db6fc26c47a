/* Optimizes a module, and finds what each part of the job did and how long it took. */
#ifndef SPVCACHE_TOOLS_EXPLAIN_PROFILE_H
#define SPVCACHE_TOOLS_EXPLAIN_PROFILE_H

#include "passes/optimize.h"
#include "passes/pass_id.h"
#include "tools/common/input.h"

typedef struct OpcodeChange {
    uint32_t op;
    uint32_t removed;
    uint32_t added;
} OpcodeChange;

/* All the runs of one pass, or of several that share a walk, or another stage of the job. */
typedef struct ProfileRow {
    const char *name; /* of the stage, or of the first of the passes */
    PassSet passes;   /* empty for another stage */
    uint32_t runs;
    double seconds;
    uint64_t removed;
    uint64_t added;
    OpcodeChange *changes; /* the most removed first */
    size_t change_count;
} ProfileRow;

typedef struct Profile {
    Optimizer *optimizer; /* holds the result's code */
    OptimizeResult result;
    double seconds;
    ProfileRow *rows; /* in the order of their first runs; none unless it was optimized */
    size_t row_count;
} Profile;

Profile profile_run(const Input *input, const OptimizeOptions *options);
void profile_release(Profile *profile);

/* Returns how many there are. */
size_t profile_pass_names(const ProfileRow *row, const char *names[PASS_COUNT]);

#endif
