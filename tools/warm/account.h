/* All that a warm-up says: modules, warnings, progress and the summary. For one thread at a time.
 */
#ifndef SPVCACHE_TOOLS_WARM_ACCOUNT_H
#define SPVCACHE_TOOLS_WARM_ACCOUNT_H

#include "cli/options/options.h"
#include "tools/batch/report.h"
#include "tools/common/progress.h"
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

typedef struct Account {
    bool progress_json;
    double started;
    Report report;
    Phase phase;
    Progress progress;
    double told;      /* when progress was last printed as JSON */
    const Game *game; /* that the work has got to, or NULL */
    VariantCounts variants;
    size_t cannot_gain;    /* modules that the layer would not ask for */
    size_t only_variants;  /* modules that have no result of their own */
    size_t marked_entries; /* that an earlier run did */
    uint64_t found_bytes;  /* of the modules that were in the cache already, with their results */
    uint64_t needed_cap;   /* 0 unless the cap stopped the run */
    char *trouble;         /* the first reason why the run could not finish */
    bool failed;           /* the exit status is 1 */
} Account;

/* account.c */

Account account_begin(const Options *options);
void account_release(Account *account);

void account_begin_phase(Account *account, Phase phase, size_t total);
void account_add_work(Account *account, size_t amount);
void account_advance(Account *account, size_t amount);
/* Names the game in the progress from now on. Takes NULL. */
void account_note_game(Account *account, const Game *game);

void account_module(Account *account, Source *source, size_t place, const Outcome *outcome);

/* One that was not sent counts as unchanged, and any other, for which a mark vouches, as a hit. */
void account_unasked_module(Account *account, const Source *source, size_t place);

void account_variants(Account *account, const VariantCounts *counts);

/* Damage is a warning; a failed read is an error. Only an archive's first few are shown. */
void account_problem(Account *account, Source *source, const FozProblem *problem);

/* Says why the run cannot finish, unless it has said so before. */
void account_trouble(Account *account, const char *reason);

/* summary.c */

void account_summarize(Account *account, const Sources *sources);

#endif
