/* Starts and stops daemons, and reads the layer's tally. */
#include "bench/daemon/wire.h"
#include "bench/layer/measures.h"
#include "bench/support/bench.h"
#include "clients/lib/spvcache.h"
#include "clients/lib/tally.h"

#include <signal.h>

Service service_start(void)
{
    Setting setting = {.socket = test_temp_path("socket"), .tally = test_temp_path("tally")};
    return (Service){wire_start_daemon(setting.socket), setting};
}

void service_stop(Service service)
{
    kill(service.daemon, SIGTERM);
    ck_assert_int_eq(test_wait(service.daemon), 0);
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
    const TallyRecord *records = (const TallyRecord *)file.data;
    Tally tally = {.requests = file.size / sizeof *records};
    size_t variants = 0;
    for (const TallyRecord *record = records; record < records + tally.requests; record++) {
        if (record->status != SPVCACHE_OPTIMIZED || (record->flags & SPVCACHE_FALLBACK))
            bench_fail("%s: a shader of %u bytes was not optimized: status %d, flags %d",
                       program->name, record->in_bytes, record->status, record->flags);
        variants += record->kind == TALLY_VARIANT;
        tally.misses += !(record->flags & SPVCACHE_HIT);
        tally.waited_seconds += record->waited_microseconds * 1e-6;
    }
    require_requests(program, tally.requests - variants, variants);
    if (warm != (tally.misses == 0))
        bench_fail("%s: %zu misses in a %s cache", program->name, tally.misses,
                   warm ? "warm" : "cold");
    return tally;
}
