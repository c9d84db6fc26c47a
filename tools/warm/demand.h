/* How much room a run's work takes, and the cap to suggest when the cache has too little. */
#ifndef SPVCACHE_TOOLS_WARM_DEMAND_H
#define SPVCACHE_TOOLS_WARM_DEMAND_H

#include "tools/warm/sender.h"

/* In bytes, of what the cache did not have before. */
typedef struct Demand {
    uint64_t originals;
    uint64_t answered;   /* the module's size, for each request that got a result */
    uint64_t results;    /* of those */
    uint64_t unanswered; /* the module's size, for each other request */
} Demand;

/* Of the requests for one module. */
Demand demand_of(const Query *queries, size_t count);

void demand_add(Demand *sum, Demand part, uint64_t times);

/* Fails a run that the cap has stopped, with advice for the user of `command`. Returns the cap that
 * it suggests, or 0 if the cap was not the cause. */
uint64_t demand_advise(Sender *sender, Demand demand, const char *command);

/* A generous guess: might so many more bytes fill the cache? */
bool demand_may_fill(const WarmUpState *cache, double bytes);

#endif
