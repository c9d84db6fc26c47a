/* Starts and stops daemons, and reads their statistics and the layer's tally. */
#include "bench/layer/measures.h"
#include "bench/support/bench.h"
#include "clients/lib/control.h"
#include "clients/lib/journal.h"

enum { TIMEOUT_MS = 60000 };

typedef struct Totals {
    size_t hits, misses, not_optimized;
} Totals;

Service service_start(void)
{
    Setting setting = {.socket = test_temp_path("socket"), .tally = test_temp_path("tally")};
    return (Service){test_start_daemon(setting.socket, NULL), setting};
}

void service_stop(Service service)
{
    test_stop(service.daemon);
}

SpvcacheClient *service_connect(const char *socket)
{
    return spvcache_open(
        &(SpvcacheConfig){.struct_size = sizeof(SpvcacheConfig), .socket_path = socket});
}

static void add_stat(void *context, const ProtocolStat *stat)
{
    Totals *totals = context;
    if (protocol_is_text(stat->name, "hits"))
        totals->hits += stat->number;
    else if (protocol_is_text(stat->name, "misses"))
        totals->misses += stat->number;
    else if (protocol_is_text(stat->name, "unchanged") || protocol_is_text(stat->name, "invalid") ||
             protocol_is_text(stat->name, "fallbacks"))
        totals->not_optimized += stat->number;
}

void service_check_totals(Service service, size_t requests, size_t misses)
{
    Totals totals = {0};
    SpvcacheClient *client = service_connect(service.setting.socket);
    Attempt attempt = attempt_begin(TIMEOUT_MS);
    if (!control_stats(client, add_stat, &totals, &attempt))
        bench_fail("no statistics: %s", attempt.reason);
    spvcache_close(client);
    if (totals.hits + totals.misses != requests || totals.misses != misses ||
        totals.not_optimized > 0)
        bench_fail("the daemon counts %zu hits and %zu misses, %zu not optimized, for %zu requests "
                   "with %zu misses",
                   totals.hits, totals.misses, totals.not_optimized, requests, misses);
}

static void require_requests(const Program *program, size_t modules, size_t variants)
{
    size_t made = 0, specialized = 0;
    for (size_t i = 0; i < program->count; i++) {
        const Recipe *recipe = program->recipes[i];
        made += i == 0 || recipe->code.words != program->recipes[i - 1]->code.words;
        made += has_two_stages(recipe);
        specialized += recipe->plan.constant_count > 0;
    }
    if (modules < made || variants < specialized)
        bench_fail("%s: the layer asked for %zu of %zu modules and %zu of %zu variants",
                   program->name, modules, made, variants, specialized);
}

Tally service_check(Service service, const Program *program, bool warm)
{
    TestBytes file = test_read_file(service.setting.tally);
    const JournalRecord *records = (const JournalRecord *)file.data;
    Tally tally = {.requests = file.size / sizeof *records};
    size_t variants = 0;
    for (const JournalRecord *record = records; record < records + tally.requests; record++) {
        if (record->status != SPVCACHE_OPTIMIZED || (record->flags & SPVCACHE_FALLBACK))
            bench_fail("%s: a shader of %u bytes was not optimized: status %d, flags %d",
                       program->name, record->in_bytes, record->status, record->flags);
        variants += record->kind == JOURNAL_VARIANT;
        tally.misses += !(record->flags & SPVCACHE_HIT);
        tally.waited_seconds += record->waited_microseconds * 1e-6;
    }
    require_requests(program, tally.requests - variants, variants);
    if (warm != (tally.misses == 0))
        bench_fail("%s: %zu misses in a %s cache", program->name, tally.misses,
                   warm ? "warm" : "cold");
    return tally;
}
