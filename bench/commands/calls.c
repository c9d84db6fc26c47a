/* Calls into the two shared libraries. */
#include "bench/commands/commands.h"
#include "bench/support/optimizers.h"
#include "bench/support/placement.h"
#include "bench/support/servers.h"
#include "clients/embed/spvcache_opt.h"
#include "clients/lib/spvcache.h"

#include <stdlib.h>
#include <unistd.h>

enum { TIMEOUT_MS = 60000 };

typedef struct Caller {
    TestBytes code;
    bool opens_each_time;
    SpvcacheOptContext *context;
    SpvcacheClient *client;
    int echo;
} Caller;

static SpvcacheClient *open_client(void)
{
    return spvcache_open(
        &(SpvcacheConfig){.struct_size = sizeof(SpvcacheConfig), .timeout_ms = TIMEOUT_MS});
}

static double get_round(void *context, bool is_ours)
{
    const Caller *caller = context;
    if (!is_ours)
        return wire_time(caller->echo, &(Exchange){caller->code, caller->code}) / 1e6;
    SpvcacheRequest request = {sizeof request, .code = caller->code.data,
                               .size = caller->code.size};
    SpvcacheResult result = {.struct_size = sizeof result};
    double start = bench_now();
    SpvcacheClient *client = caller->opens_each_time ? open_client() : caller->client;
    if (spvcache_get(client, &request, &result) != SPVCACHE_OPTIMIZED)
        bench_fail("spvcache_get: %s", result.reason);
    spvcache_release(&result);
    if (caller->opens_each_time)
        spvcache_close(client);
    return bench_now() - start;
}

static double optimize_round(void *context, bool is_ours)
{
    const Caller *caller = context;
    if (!is_ours)
        return peer_optimize(caller->code, (const char *[]){"-O"}, 1).seconds;
    SpvcacheOptRequest request = {sizeof request, .code = caller->code.data,
                                  .size = caller->code.size};
    SpvcacheOptResult result = {.struct_size = sizeof result};
    double start = bench_now();
    if (spvcache_opt_run(caller->opens_each_time ? NULL : caller->context, &request, &result) !=
        SPVCACHE_OPT_OPTIMIZED)
        bench_fail("spvcache_opt_run: %s", result.reason);
    spvcache_opt_release(&result);
    return bench_now() - start;
}

static const struct {
    const char *name;
    Round *round;
    bool opens_each_time;
} calls[] = {
    {"spvcache_get / echo", get_round, false},
    {"spvcache_get, new client / echo", get_round, true},
    {"spvcache_opt_run / spirv-opt", optimize_round, false},
    {"spvcache_opt_run, no context / the same", optimize_round, true},
};

static void measure(const Sample *sample)
{
    Caller caller = {test_read_file(sample->path), .context = spvcache_opt_open(),
                     .client = open_client()};
    caller.echo = echo_start(caller.code.size);
    get_round(&caller, true); /* the rest are hits */
    for (int i = 0; i < TEST_COUNT(calls); i++) {
        caller.opens_each_time = calls[i].opens_each_time;
        BenchRow row = {test_format("%s, %s", calls[i].name, sample->name), "us",
                        .goal = calls[i].round == get_round ? BENCH_AT_MOST : BENCH_TIMES_FASTER};
        if (rounds_wanted(calls[i].name))
            rounds_compare(row, calls[i].round, &caller);
    }
    close(caller.echo);
    spvcache_close(caller.client);
    spvcache_opt_close(caller.context);
}

void calls_measure(const Sample samples[SAMPLE_COUNT])
{
    test_script_ok("spvcache stop", NULL);
    pid_t daemon = test_start_daemon(getenv("SPVCACHE_SOCKET"), test_temp_path("log"));
    place(daemon, PLACE_SERVER);
    place(0, PLACE_CLIENT);
    bench_print_header("Libraries: ours / the peer or floor, the input");
    for (const Sample *sample = samples; sample < samples + SAMPLE_COUNT; sample++)
        if (sample->modules == 1)
            measure(sample);
    test_stop(daemon);
}
