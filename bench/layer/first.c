/* Launches in which the driver compiles every pipeline. */
#include "bench/layer/measures.h"
#include "bench/support/bench.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_ROUNDS = 25, TURNS = 32 };

typedef enum Side { WITHOUT, COLD, WARM, SIDES } Side;

typedef struct Method {
    const char *title;
    Side last_side;
    double budget_seconds; /* a program's rounds end once they have taken this long */
    double targets[SIDES];
} Method;

/* A launch through the layer, and the one without it that it took turns with. */
typedef struct Pair {
    double with, without;
} Pair;

typedef struct Rounds {
    Pair pairs[SIDES][MAX_ROUNDS];
    Tally tallies[SIDES]; /* of the first */
    size_t count;
} Rounds;

static const char *const side_names[SIDES] = {[COLD] = "cold", [WARM] = "warm"};

static double ratio(const Pair *pair)
{
    return pair->with / pair->without;
}

static int compare_ratios(const void *left, const void *right)
{
    return (ratio(left) > ratio(right)) - (ratio(left) < ratio(right));
}

/* Only the first round has the layer write a tally, since that takes time of its own. */
static void run_round(const Program *program, const Method *method, Service warm, Rounds *rounds)
{
    Service services[SIDES] = {[COLD] = service_start(), [WARM] = warm};
    Setting settings[SIDES] = {[COLD] = services[COLD].setting, [WARM] = warm.setting};
    if (rounds->count > 0)
        settings[COLD].tally = settings[WARM].tally = NULL;
    double seconds[SIDES];
    launch_in_turns(program, settings, method->last_side + 1, 1 + program->count / TURNS, seconds);
    for (Side side = COLD; side <= method->last_side; side++) {
        rounds->pairs[side][rounds->count] = (Pair){seconds[side], seconds[WITHOUT]};
        if (settings[side].tally)
            rounds->tallies[side] = service_check(services[side], program, side == WARM);
    }
    rounds->count++;
    service_check_totals(services[COLD], rounds->tallies[COLD].requests,
                         rounds->tallies[COLD].misses);
    service_stop(services[COLD]);
}

static Rounds run_rounds(const Program *program, const Method *method)
{
    Service warm = {0};
    if (method->last_side == WARM) {
        warm = service_start();
        launch_alone(program, warm.setting);
    }
    Rounds rounds = {0};
    double end = bench_now() + method->budget_seconds;
    do
        run_round(program, method, warm, &rounds);
    while (rounds.count < MAX_ROUNDS && bench_now() < end);
    if (method->last_side == WARM) {
        Tally cold = rounds.tallies[COLD];
        service_check_totals(warm, (1 + rounds.count) * cold.requests, cold.misses);
        service_stop(warm);
    }
    return rounds;
}

static void print_pair(const char *name, Side side, Pair pair, double target)
{
    bench_print_row((BenchRow){test_format("%s, %s", name, side_names[side]), "ms", pair.with * 1e3,
                               pair.without * 1e3, BENCH_AT_MOST, target});
}

/* Prints the round with the median ratio, and adds it to `totals`. */
static void measure_program(const Program *program, const Method *method, Pair totals[SIDES])
{
    Rounds rounds = run_rounds(program, method);
    size_t skipped = rounds.count > 1, count = rounds.count - skipped; /* the one with the tally */
    for (Side side = COLD; side <= method->last_side; side++) {
        Tally tally = rounds.tallies[side];
        Pair *pairs = rounds.pairs[side] + skipped;
        qsort(pairs, count, sizeof *pairs, compare_ratios);
        Pair median = pairs[count / 2];
        print_pair(program->name, side, median, method->targets[side]);
        printf("  %zu pipelines; rounds: %zu, from %.3f to %.3f; tally: %zu requests, %zu misses, "
               "waited %.1f ms, %.3f of the peer\n",
               program->count, count, ratio(&pairs[0]), ratio(&pairs[count - 1]), tally.requests,
               tally.misses, tally.waited_seconds * 1e3,
               tally.waited_seconds / rounds.pairs[side][0].without);
        totals[side].with += median.with;
        totals[side].without += median.without;
    }
}

static void measure_programs(const Program *programs, size_t count, const Method *method)
{
    Pair totals[SIDES] = {0};
    bench_print_header(
        test_format("%s: creation through the layer, against without it; the driver's cache is off",
                    method->title));
    for (size_t i = 0; i < count; i++)
        measure_program(&programs[i], method, totals);
    for (Side side = COLD; side <= method->last_side && count > 1; side++)
        print_pair("together", side, totals[side], method->targets[side]);
}

void measure_heavy_shaders(const Program *programs, size_t count)
{
    static const Method method = {
        .title = "Large and specialized shaders",
        .last_side = COLD,
        .budget_seconds = 3,
        .targets = {[COLD] = 0.6},
    };
    measure_programs(programs, count, &method);
}

void measure_small_shaders(const Program *programs, size_t count)
{
    static const Method method = {
        .title = "Small shaders after spirv-opt -O",
        .last_side = WARM,
        .budget_seconds = 7,
        .targets = {[COLD] = 1.10, [WARM] = 1.05},
    };
    measure_programs(programs, count, &method);
}
