/* Loops whose number of trips can be found by running their test on constants. */
#ifndef SPVCACHE_PASSES_COUNTED_LOOP_H
#define SPVCACHE_PASSES_COUNTED_LOOP_H

#include "passes/control_flow.h"

typedef struct Loop {
    Module *m;
    Function *function;
    const Cfg *cfg;
    uint32_t header;
    uint32_t end; /* its merge block */

    uint32_t latch;
    uint32_t exit;      /* the block with the counted test, which each trip runs */
    Id way_out;         /* where that goes to leave */
    uint32_t trips;     /* how often the back edge is taken, unless a break comes first */
    Id next_target;     /* of the test after the trips counted so far; 0 if it is not known */
    bool has_breaks;    /* besides that test */
    bool has_continues; /* which need a construct to leave */

    List phis;
    Id *entry_values;
    Id *back_values;
} Loop;

static inline Id label_of(const Loop *loop, uint32_t b)
{
    return loop->cfg->blocks[b].label;
}

static inline bool tests_before_continuing(const Loop *loop)
{
    return loop->exit < loop->cfg->blocks[loop->header].continue_target;
}

/* counted_loop.c */

/* Fills in what follows `end`, with no trip counted. False if the first one's test is unknown. */
bool find_counted_test(Loop *loop);

/* Counts on. False if the trips are unknown, or more than `most_trips`. */
bool count_trips(Loop *loop, uint32_t most_trips);

/* Gives the header's phis these values, all at once, in the scratch table. */
void bind_phis(const Loop *loop, const Id *values);

/* The constant that `id` is on the trip that the header's phis are bound to, or 0. */
Id value_on_trip(const Loop *loop, Id id);

/* loop_results.c */

/* For each id, the last block that uses it. Blocks from `first_new` on count as the very last. */
uint32_t *find_last_uses(Module *m, const Function *function, Id first_new);

/* Makes what follows the loop take its values from phis of the merge block, so that copies of a
 * break can bring their own. False, with no edit, if one of them may not go through a phi. */
bool pass_results_through_phis(Loop *loop, const uint32_t *last_uses);

#endif
