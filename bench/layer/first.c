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
    Tally tally;
} Pair;

static const char *const side_names[SIDES] = {[COLD] = "cold", [WARM] = "warm"};

static double ratio(const Pair *pair)
{
    return pair->with / pair->without;
}

static int compare_ratios(const void *left, const void *right)
{
    return (ratio(left) > ratio(right)) - (ratio(left) < ratio(right));
}

/* Fills `pairs` and returns the number of rounds. Every cold launch has a new daemon. */
static size_t run_rounds(const Program *program, const Method *method,
                         Pair pairs[SIDES][MAX_ROUNDS])
{
    Service services[SIDES] = {0};
    if (method->last_side == WARM) {
        services[WARM] = service_start();
        launch_alone(program, services[WARM].setting);
    }
    size_t round = 0;
    double end = bench_now() + method->budget_seconds;
    do {
        services[COLD] = service_start();
        Setting settings[SIDES] = {
            [COLD] = services[COLD].setting, [WARM] = services[WARM].setting};
        double seconds[SIDES];
        launch_in_turns(program, settings, method->last_side + 1, 1 + program->count / TURNS,
                        seconds);
        for (Side side = COLD; side <= method->last_side; side++)
            pairs[side][round] = (Pair){seconds[side], seconds[WITHOUT],
                                        service_check(services[side], program, side == WARM)};
        service_stop(services[COLD]);
    } while (++round < MAX_ROUNDS && bench_now() < end);
    if (method->last_side == WARM)
        service_stop(services[WARM]);
    return round;
}

static void print_pair(const char *name, Side side, Pair pair, double target)
{
    bench_print_row((BenchRow){test_format("%s, %s", name, side_names[side]), "ms", pair.with * 1e3,
                               pair.without * 1e3, BENCH_AT_MOST, target});
}

/* Prints the round with the median ratio, and adds it to `totals`. */
static void measure_program(const Program *program, const Method *method, Pair totals[SIDES])
{
    Pair pairs[SIDES][MAX_ROUNDS];
    size_t rounds = run_rounds(program, method, pairs);
    for (Side side = COLD; side <= method->last_side; side++) {
        qsort(pairs[side], rounds, sizeof(Pair), compare_ratios);
        Pair median = pairs[side][rounds / 2];
        print_pair(program->name, side, median, method->targets[side]);
        printf("  %zu pipelines, %zu requests, %zu misses; waited %.1f ms, %.3f of the peer; "
               "rounds: %zu, from %.3f to %.3f\n",
               program->count, median.tally.requests, median.tally.misses,
               median.tally.waited_seconds * 1e3, median.tally.waited_seconds / median.without,
               rounds, ratio(&pairs[side][0]), ratio(&pairs[side][rounds - 1]));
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
        .budget_seconds = 5,
        .targets = {[COLD] = 1.10, [WARM] = 1.05},
    };
    measure_programs(programs, count, &method);
}
