/* Round trips, one at a time: hits, misses, and hits while warm-up runs. */
#include "bench/daemon/measures.h"

#include "bench/support/bench.h"
#include "bench/support/servers.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { HIT_TURNS = 60, HITS_PER_TURN = 64 };
enum { MISS_TURNS = 12, MISSES_PER_TURN = 16 };
enum { WARM_UP_TURNS = 8, PACED_HITS_PER_TURN = 500, PACE_US = 500, WARM_UP_WINDOW = 32 };
enum { SETTLE_US = 200000 }; /* for the daemon to commit what it has */

typedef struct Samples {
    double *values;
    size_t count;
} Samples;

static Samples samples_create(size_t capacity)
{
    return (Samples){test_alloc(capacity * sizeof(double)), 0};
}

static double median(Samples samples)
{
    return bench_median(samples.values, samples.count);
}

/* What a turn asks for: `count` requests, going round the first `modules` of the exchanges. */
typedef struct Turn {
    const Exchange *exchanges;
    int modules;
    int count;
    unsigned pause_us;
} Turn;

static void time_turn(int fd, Turn turn, Samples *samples)
{
    for (int i = 0; i < turn.count; i++) {
        if (turn.pause_us) {
            usleep(turn.pause_us);
        }
        samples->values[samples->count++] = wire_time(fd, &turn.exchanges[i % turn.modules]);
    }
}

/* The target is for one module, which like the echo's one buffer stays in the processor's caches.
 * With many in turn, the daemon alone has to fetch what it stored from memory. */
void measure_hits(const char *daemon, const Workload *workload, int modules)
{
    Exchange echoes[WORKLOAD_MODULES];
    for (int i = 0; i < WORKLOAD_MODULES; i++) {
        echoes[i] = (Exchange){workload->by_module[i].request, workload->by_module[i].request};
    }
    int echo_fd = echo_start(echoes[0].request.size);
    int fd = wire_connect(daemon);
    Samples ours = samples_create(HIT_TURNS * HITS_PER_TURN);
    Samples peer = samples_create(HIT_TURNS * HITS_PER_TURN);
    for (int turn = 0; turn < HIT_TURNS; turn++) {
        time_turn(fd, (Turn){workload->by_module, modules, HITS_PER_TURN, 0}, &ours);
        time_turn(echo_fd, (Turn){echoes, modules, HITS_PER_TURN, 0}, &peer);
    }
    close(fd);
    close(echo_fd);
    const char *measure = modules == 1 ? test_format("hit, %s, beside an echo", workload->name)
                                       : test_format("  the same, %d modules in turn", modules);
    bench_print_row((BenchRow){measure, "us", median(ours), median(peer), BENCH_AT_MOST,
                               modules == 1 ? 1.3 : BENCH_NO_TARGET});
}

static double time_miss_overhead(int fd, MissTemplate template)
{
    TestBytes request = workload_next(template);
    ProtocolResult result;
    double start = bench_now();
    wire_send(fd, request);
    wire_receive_result(fd, &result);
    double seconds = bench_now() - start;
    if (result.flags & PROTOCOL_HIT) {
        bench_fail("a new module was a hit");
    }
    return seconds * 1e6 - (double)result.nanoseconds / 1e3;
}

void measure_misses(const char *daemon, const Workload *workload)
{
    int fd = wire_connect(daemon);
    MissTemplate template = workload_miss_template(workload, (ProtocolRequest){0});
    Samples misses = samples_create(MISS_TURNS * MISSES_PER_TURN);
    Samples hits = samples_create(MISS_TURNS * HITS_PER_TURN);
    for (int turn = 0; turn < MISS_TURNS; turn++) {
        for (int i = 0; i < MISSES_PER_TURN; i++) {
            misses.values[misses.count++] = time_miss_overhead(fd, template);
        }
        usleep(SETTLE_US); /* or the writer would slow the hits and flatter the ratio */
        time_turn(fd, (Turn){workload->by_module, 1, HITS_PER_TURN, 0}, &hits);
    }
    close(fd);
    bench_print_row((BenchRow){test_format("miss less optimizer, %s, beside a hit", workload->name),
                               "us", median(misses), median(hits), BENCH_AT_MOST, 3});
}

typedef struct WarmUp {
    int fd;
    MissTemplate template;
    atomic_bool stop;
    atomic_uint done;
} WarmUp;

static void *keep_workers_full(void *context)
{
    WarmUp *warm_up = context;
    char room[PROTOCOL_SMALL_BUFFER];
    for (int i = 0; i < WARM_UP_WINDOW; i++) {
        wire_send(warm_up->fd, workload_next(warm_up->template));
    }
    for (int waiting = WARM_UP_WINDOW; waiting > 0; warm_up->done++) {
        ProtocolResult result;
        wire_receive_result_into(warm_up->fd, (TestBytes){room, sizeof room}, &result);
        if (warm_up->stop) {
            waiting--;
        } else {
            wire_send(warm_up->fd, workload_next(warm_up->template));
        }
    }
    return NULL;
}

/* Hits are paced, or they would leave the warm-up workers no time to get in their way. */
void measure_hits_during_warm_up(const char *daemon, const Workload *hits, const Workload *warmed)
{
    ProtocolRequest background = {.flags = PROTOCOL_NO_CODE, .priority = PROTOCOL_WARM_UP};
    WarmUp warm_up = {.fd = wire_connect(daemon),
                      .template = workload_miss_template(warmed, background)};
    int fd = wire_connect(daemon);
    Turn paced = {hits->by_module, WORKLOAD_MODULES, PACED_HITS_PER_TURN, PACE_US};
    Samples idle = samples_create(WARM_UP_TURNS * PACED_HITS_PER_TURN);
    Samples busy = samples_create(WARM_UP_TURNS * PACED_HITS_PER_TURN);
    for (int turn = 0; turn < WARM_UP_TURNS; turn++) {
        usleep(SETTLE_US);
        time_turn(fd, paced, &idle);

        pthread_t thread;
        unsigned done_before = warm_up.done;
        warm_up.stop = false;
        if (pthread_create(&thread, NULL, keep_workers_full, &warm_up) != 0) {
            bench_fail("cannot start a thread");
        }
        while (warm_up.done < done_before + WARM_UP_WINDOW) {
            usleep(PACE_US);
        }
        time_turn(fd, paced, &busy);
        warm_up.stop = true;
        pthread_join(thread, NULL);
    }
    close(fd);
    close(warm_up.fd);
    bench_print_row((BenchRow){"99th percentile in warm-up, beside idle median", "us",
                               bench_percentile(busy.values, busy.count, 0.99), median(idle),
                               BENCH_AT_MOST, 10});
}
