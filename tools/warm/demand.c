/* New entries are taken to be like those that the run has seen and the cache holds. */
#include "tools/warm/demand.h"

#include "tools/common/alloc.h"
#include "tools/common/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MIB = 1 << 20, GIB = 1 << 30 };

/* In a cache with fewer, the file's own tables outweigh the entries. */
enum { TELLING_ENTRIES = 32 };

/* A cache that is only just large enough is full again at once. */
static const double margin = 1.2;

Demand demand_of(const Query *queries, size_t count)
{
    Demand demand = {0};
    for (const Query *query = queries; query < queries + count; query++) {
        const SpvcacheResult *result = &query->result;
        if (result->status == SPVCACHE_INVALID ||
            (result->flags & (SPVCACHE_HIT | SPVCACHE_DENIED)))
            continue;
        if (query == queries)
            demand.originals = query->request.size;
        *(query->is_answered ? &demand.answered : &demand.unanswered) += query->request.size;
        if (query->is_answered && result->status == SPVCACHE_OPTIMIZED)
            demand.results += result->output_size;
    }
    return demand;
}

void demand_add(Demand *sum, Demand part, uint64_t times)
{
    sum->originals += part.originals * times;
    sum->answered += part.answered * times;
    sum->results += part.results * times;
    sum->unanswered += part.unanswered * times;
}

static double cap_for(const WarmUpState *cache, double bytes)
{
    double percent = cache->entries >= TELLING_ENTRIES ? (double)cache->disk_percent : 100;
    return margin * bytes * percent / 100;
}

bool demand_may_fill(const WarmUpState *cache, double bytes)
{
    return cap_for(cache, (double)cache->bytes + bytes) > (double)cache->max_bytes;
}

static uint64_t suggest_cap(const Sender *sender, Demand demand)
{
    double out_per_in = (double)(demand.results + 1) / (double)(demand.answered + 1);
    double cap = cap_for(&sender->cache,
                         (double)(sender->at_start.bytes + demand.originals + demand.results) +
                             (double)demand.unanswered * out_per_in);
    double least = margin * (double)sender->cache.max_bytes;
    cap = cap > least ? cap : least;
    uint64_t unit = cap < 4.0 * GIB ? MIB : GIB;
    return ((uint64_t)cap / unit + 1) * unit;
}

uint64_t demand_advise(Sender *sender, Demand demand, const char *command)
{
    if (!sender->full || sender->failure)
        return 0;
    uint64_t cap = suggest_cap(sender, demand);
    char *advice = alloc_format("the cache is full at its cap of %s, and this needs about %s: put "
                                "'max-size = %" PRIu64 "M' in the configuration file or set "
                                "SPVCACHE_MAX_SIZE=%" PRIu64 "M, run 'spvcache stop', and %s again",
                                text_size(sender->cache.max_bytes).text, text_size(cap).text,
                                cap / MIB, cap / MIB, command);
    sender_fail(sender, advice);
    free(advice);
    return cap;
}
