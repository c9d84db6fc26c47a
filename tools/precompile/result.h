/* What a run found out about one game or one set of archives, and the file that keeps it. */
#ifndef SPVCACHE_TOOLS_PRECOMPILE_RESULT_H
#define SPVCACHE_TOOLS_PRECOMPILE_RESULT_H

#include "recording/object.h"
#include "tools/precompile/driver_state.h"

#include <stdbool.h>
#include <stddef.h>

/* Where one pipeline stands. */
typedef enum PipelineState {
    PIPELINE_TO_DO,
    PIPELINE_SUSPECT,   /* a child died over it, so it gets a child to itself */
    PIPELINE_UNCHECKED, /* the driver is yet to be asked for it */
    PIPELINE_READY,
    PIPELINE_UNVERIFIED, /* created, but the driver cannot be asked */
    PIPELINE_MISSING,    /* the driver was asked, and lacks it */
    PIPELINE_UNSUPPORTED,
    PIPELINE_INVALID,
    PIPELINE_FAILED,
    PIPELINE_SKIPPED, /* it crashes or hangs this driver */
    PIPELINE_STATES
} PipelineState;

/* Of several parts of a game, the latest in this list stands for all. */
typedef enum Verdict {
    VERDICT_EMPTY,
    VERDICT_READY,
    VERDICT_UNVERIFIED,
    VERDICT_PARTLY_READY,
    VERDICT_OUTDATED, /* something has changed since the run */
    VERDICT_NOT_PRECOMPILED,
    VERDICT_UNFINISHED,
    VERDICT_CACHE_CROWDED, /* it would push out a game that was played later */
    VERDICT_CACHE_TOO_SMALL,
    VERDICT_NOT_KEPT,
    VERDICTS
} Verdict;

/* What decides the code that the layer gives the driver. */
typedef struct CodeStamp {
    uint64_t optimizer;
    uint64_t denials;
} CodeStamp;

/* A verdict holds while these stay the same. */
typedef struct Stamps {
    uint64_t pipelines;
    CodeStamp code;
    DriverStamp driver;
} Stamps;

/* Why some pipelines were not compiled. */
typedef struct ReasonCount {
    uint64_t count;
    uint32_t state; /* a PipelineState */
    char detail[sizeof((ReplayOutcome *)0)->detail];
} ReasonCount;

typedef struct StructureName {
    char text[128];
} StructureName;

typedef struct Skip {
    ObjectId pipeline;
    ReplayOutcome outcome;
} Skip;

enum { RESULT_MOST_REASONS = 64 };

typedef struct Result {
    Stamps stamps;
    Verdict verdict;
    char cause[512];    /* of that verdict, for people; may be empty */
    int64_t started_ns; /* since 1970 */
    uint64_t pipelines;
    uint64_t counts[PIPELINE_STATES];
    bool is_damaged; /* the source has lost an unknown number of others */
    size_t reason_count;
    ReasonCount reasons[RESULT_MOST_REASONS];
    size_t skip_count;
    Skip *skips;
} Result;

/* Not precompiled, if the file is absent, damaged or of another version. */
Result result_read(const char *path);

/* Returns 0 or an errno value. */
int result_write(const char *path, const Result *result);

void result_free(Result *result);

__attribute__((format(printf, 3, 4))) void result_set(Result *result, Verdict verdict,
                                                      const char *cause, ...);
void result_add_reason(Result *result, PipelineState state, const char *detail, uint64_t count);
void result_add_skip(Result *result, const Skip *skip);

/* Adds another part of the same game. */
void result_merge(Result *result, const Result *part);

/* True if all that this device can use was compiled, and none of it is known to be lost. */
bool result_is_complete(const Result *result);

#endif
