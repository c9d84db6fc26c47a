/*
 * One run of `spvcache warm`. It lists each source's entries, goes through every module, and then
 * asks for the variants that pipelines name: so a module may be in any archive.
 *
 * Threads only read and ask. What they learn is written down by one at a time, in order.
 */
#ifndef SPVCACHE_TOOLS_WARM_WARM_H
#define SPVCACHE_TOOLS_WARM_WARM_H

#include "clients/lib/warm_up.h"
#include "tools/batch/remote.h"
#include "tools/warm/account.h"
#include "tools/warm/source.h"

#include <stdatomic.h>

/* The most requests that a thread has out at once. */
enum { WARM_BATCH = 32 };

/* On a busy machine, a job can wait long for its turn. */
enum { WARM_TIMEOUT_MS = 10 * 60 * 1000 };

/* What is known of the cache, and so what may be marked as done. */
typedef struct Ledger {
    WarmUpState at_start;
    WarmUpState cache;
    Attempt failure;
    bool known;        /* the last look at the cache succeeded; else see `failure` */
    bool took_marks;   /* some work is taken on trust */
    bool has_news;     /* some mark is behind */
    bool paused;       /* the states are not fit to be saved */
    bool cannot_write; /* marks */
    double next_look;
} Ledger;

typedef struct Warm {
    const Options *options;
    Remote remote;
    Sources sources;
    Ledger ledger;
    Account account;
    FozIndex source_of;   /* for a module's hash, a source that has it; made when needed */
    bool repeating;       /* another pass reports the modules */
    atomic_bool full;     /* the cap has ended the run */
    atomic_bool unserved; /* a daemon that does not answer has ended the work on archives */
} Warm;

/* fill.c */

/* All of the run between collecting its sources and its summary. */
void warm_fill_cache(Warm *warm);

/* scan.c */

/* Lists the entries of every source, with what its mark says of them. */
void warm_scan(Warm *warm);

/* modules.c */

void warm_modules(Warm *warm);

/* pipelines.c */

void warm_pipelines(Warm *warm);

/* ledger.c */

typedef enum Verdict {
    VERDICT_SETTLED, /* nothing more can be done or learnt */
    VERDICT_LOST,    /* the cache may have lost some of this run's work */
} Verdict;

void ledger_begin(Warm *warm);

/* Notes that entries of the source have new states, and saves the marks now and then. */
void ledger_note(Warm *warm, Source *source);

Verdict ledger_end(Warm *warm);

/* estimate.c */

/* A rough and generous guess, which reads nothing: might what is still to do fill the cache? */
bool warm_may_fill_cache(const Warm *warm);

/* The cap under which all of this run's work would fit, in bytes. */
uint64_t warm_estimate_cap(Warm *warm);

/* What a cache has to hold. Sizes are of originals and results. */
typedef struct Demand {
    double others; /* bytes that it held before, and that are none of the run's */
    double bytes;  /* of the run's entries */
    double entries;
} Demand;

/* A round cap for that, above the present one. */
uint64_t warm_cap_for(const WarmUpState *cache, Demand demand);

/* What to tell the user whose `command` has met the cap. The caller frees it. */
char *warm_full_cache_advice(const WarmUpState *cache, uint64_t needed, const char *command);

/* crew.c */

/* What a thread keeps from piece to piece. */
typedef struct Tools {
    FozDecoder *decoder;
    Task tasks[WARM_BATCH];
} Tools;

typedef void PieceWork(void *context, void *tools, size_t index);
typedef void PieceReport(void *context, size_t index);

/* Returns when the daemon lets background work go on. Call it every few milliseconds of work. */
void crew_await_turn(Warm *warm);

/* parallel_run, with Tools and a turn for each piece. */
void crew_run(Warm *warm, size_t count, void *context, PieceWork *work, PieceReport *report);
FozDecoder *crew_decoder(Tools *tools);

/* How many requests a piece may hold: at most WARM_BATCH. */
size_t crew_batch_size(const Options *options);
unsigned crew_threads(const Options *options);

/* False once nothing more is to be asked for archives. */
bool crew_goes_on(const Warm *warm);

/* False, with the run told to end, if the daemon gave no verdict on the module. */
bool crew_accept(Warm *warm, const SpvcacheResult *result);

/* True unless asking again could store something. */
bool crew_is_final(const SpvcacheResult *result);

#endif
