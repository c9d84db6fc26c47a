/* Hits per second on pipelined connections, beside memcached's gets of the same results. */
#include "bench/daemon/measures.h"

#include "bench/support/bench.h"
#include "bench/support/servers.h"

#include <unistd.h>

enum { CONNECTIONS = 8, TURNS = 11 };
static const double turn_seconds = 0.1;

/* Each connection has one batch, of a request for each module, in flight. */
typedef struct Load {
    int fds[CONNECTIONS];
    Exchange batch;
    double rates[TURNS];
} Load;

static Load load_open(const char *path, const Exchange *exchanges)
{
    Load load = {0};
    for (int i = 0; i < CONNECTIONS; i++) {
        load.fds[i] = wire_connect(path);
    }
    for (int i = 0; i < WORKLOAD_MODULES; i++) {
        load.batch.request = wire_join(load.batch.request, exchanges[i].request);
        load.batch.reply = wire_join(load.batch.reply, exchanges[i].reply);
    }
    return load;
}

static double run_turn(const Load *load)
{
    double start = bench_now();
    for (int i = 0; i < CONNECTIONS; i++) {
        wire_send(load->fds[i], load->batch.request);
    }
    size_t batches = 0;
    for (bool more = true; more; batches += CONNECTIONS) {
        more = bench_now() - start < turn_seconds;
        for (int i = 0; i < CONNECTIONS; i++) {
            wire_expect(load->fds[i], load->batch.reply);
            if (more) {
                wire_send(load->fds[i], load->batch.request);
            }
        }
    }
    return (double)(batches * WORKLOAD_MODULES) / (bench_now() - start);
}

static double load_close(Load *load)
{
    for (int i = 0; i < CONNECTIONS; i++) {
        close(load->fds[i]);
    }
    return bench_median(load->rates, TURNS);
}

void measure_throughput(const char *daemon, const char *memcached, const Workload *workload)
{
    Exchange gets[WORKLOAD_MODULES];
    int fd = wire_connect(memcached);
    for (int i = 0; i < WORKLOAD_MODULES; i++) {
        gets[i] = memcached_store(fd, workload->results[i]);
    }
    close(fd);

    Load by_module = load_open(daemon, workload->by_module);
    Load by_ticket = load_open(daemon, workload->by_ticket);
    Load peer = load_open(memcached, gets);
    for (int turn = 0; turn < TURNS; turn++) {
        by_module.rates[turn] = run_turn(&by_module);
        peer.rates[turn] = run_turn(&peer);
        by_ticket.rates[turn] = run_turn(&by_ticket);
    }
    double peer_rate = load_close(&peer);
    bench_print_row((BenchRow){test_format("hits, %s, beside memcached", workload->name), "/s",
                               load_close(&by_module), peer_rate, BENCH_AT_LEAST, 0.6});
    bench_print_row((BenchRow){test_format("hits by ticket, %s, beside memcached", workload->name),
                               "/s", load_close(&by_ticket), peer_rate, BENCH_AT_LEAST, 1});
}
