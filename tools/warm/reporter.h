/* All that a warm-up says: modules, warnings, progress and the summary. One thread at a time. */
#ifndef SPVCACHE_TOOLS_WARM_REPORTER_H
#define SPVCACHE_TOOLS_WARM_REPORTER_H

#include "tools/batch/report.h"
#include "tools/common/progress.h"
#include "tools/warm/settings.h"
#include "tools/warm/source.h"

typedef enum Phase {
    PHASE_SCAN, /* counts mebibytes of archives */
    PHASE_WARM, /* counts modules and pipelines */
} Phase;

typedef struct VariantCounts {
    size_t asked;
    size_t hits;
    size_t invalid;
} VariantCounts;

typedef struct Reporter {
    bool progress_json;
    double started;
    Report report;
    Phase phase;
    Progress progress;
    double printed;    /* when progress was last printed as JSON */
    const Game *game;  /* that the work has got to, or NULL */
    bool is_repeating; /* the work has been reported before, so only its progress shows */
    VariantCounts variants;
    size_t cannot_gain;   /* modules that the layer would not ask for */
    size_t only_variants; /* modules that have no result of their own */
    size_t done_earlier;  /* modules and pipelines */
    uint64_t needed_cap;  /* 0 unless the cap stopped the run */
    bool failed;          /* the exit status is 1 */
} Reporter;

/* reporter.c */

Reporter reporter_begin(const WarmSettings *settings);

void reporter_begin_phase(Reporter *reporter, Phase phase, size_t total);
void reporter_advance_to(Reporter *reporter, size_t done);
/* Names the game in the progress from now on. Takes NULL. */
void reporter_note_game(Reporter *reporter, const Game *game);

/* `outcome` is NULL for a module that its mark vouches for. */
void reporter_module(Reporter *reporter, Source *source, size_t place, const Outcome *outcome);
void reporter_variants(Reporter *reporter, const VariantCounts *counts);

/* Damage is a warning; a failed read is an error. Only an archive's first few are shown. */
void reporter_problem(Reporter *reporter, Source *source, const FozProblem *problem);

/* summary.c */

/* `failure` says why the run stopped, or is NULL. */
void reporter_end(Reporter *reporter, const Sources *sources, const char *failure);

#endif
