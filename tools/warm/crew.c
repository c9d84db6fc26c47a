/* How many threads ask the daemon, for how much at once, and when they stop. */
#include "base/alloc.h"
#include "clients/lib/control.h"
#include "tools/common/daemon.h"
#include "tools/common/parallel.h"
#include "tools/warm/warm.h"

#include <string.h>

/* Each holds a batch and a decoder's buffers, so this bounds the memory on a large machine. */
enum { MOST_THREADS = 16 };

static const double turn_seconds = 0.002;
static const double retry_seconds = 10;

typedef struct Run {
    Warm *warm;
    void *context;
    PieceWork *work;
    PieceReport *report;
} Run;

static void release_tools(void *memory)
{
    Tools *tools = memory;
    foz_decoder_destroy(tools->decoder);
    for (size_t i = 0; i < WARM_BATCH; i++)
        optimizer_destroy(tools->tasks[i].optimizer);
}

unsigned crew_threads(const Options *options)
{
    /* Two for each core: one reads while the other's batch keeps a worker busy. */
    size_t threads = 2 * parallel_cores();
    if (threads > MOST_THREADS)
        threads = MOST_THREADS;
    return options->jobs ? options->jobs : (unsigned)threads;
}

/* A daemon that is gone or too old gives no turns, and the requests themselves will tell of that.
 */
void crew_await_turn(Warm *warm)
{
    static _Thread_local double next_turn;
    if (progress_clock() < next_turn || !crew_goes_on(warm) || !remote_reach(&warm->remote))
        return;
    Attempt attempt = daemon_attempt(DAEMON_PATIENT_MS);
    bool granted = control_order(warm->remote.client, PROTOCOL_TURN, &attempt);
    next_turn = progress_clock() + (granted ? turn_seconds : retry_seconds);
}

static void work_in_turn(void *context, void *tools, size_t index)
{
    const Run *run = context;
    crew_await_turn(run->warm);
    run->work(run->context, tools, index);
}

static void report_piece(void *context, size_t index)
{
    const Run *run = context;
    run->report(run->context, index);
}

void crew_run(Warm *warm, size_t count, void *context, PieceWork *work, PieceReport *report)
{
    Run run = {warm, context, work, report};
    parallel_run(&(ParallelWork){count, crew_threads(warm->options), &run, NULL, sizeof(Tools),
                                 work_in_turn, report_piece, release_tools});
}

FozDecoder *crew_decoder(Tools *tools)
{
    if (!tools->decoder)
        tools->decoder = alloc_checked(foz_decoder_create());
    return tools->decoder;
}

/* A batch spreads over all of the daemon's workers, which a small -j is there to prevent. */
size_t crew_batch_size(const Options *options)
{
    unsigned jobs = options->jobs;
    return jobs > 0 && jobs < parallel_cores() ? 1 : WARM_BATCH;
}

bool crew_goes_on(const Warm *warm)
{
    return !warm->full && !warm->unserved;
}

bool crew_accept(Warm *warm, const SpvcacheResult *result)
{
    if (result->status == SPVCACHE_OPTIMIZED || result->status == SPVCACHE_UNCHANGED ||
        result->status == SPVCACHE_INVALID)
        return true;
    atomic_store(result->status == SPVCACHE_CACHE_FULL ? &warm->full : &warm->unserved, true);
    return false;
}

/* What is stored has a ticket. A worker that was killed from outside leaves none, for example. */
bool crew_is_final(const SpvcacheResult *result)
{
    return result->status == SPVCACHE_INVALID || (result->flags & SPVCACHE_DENIED) ||
           memcmp(&result->ticket, &(SpvcacheTicket){0}, sizeof result->ticket) != 0;
}
