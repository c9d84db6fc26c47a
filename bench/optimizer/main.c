/* Time and output size of the optimizer on each set of shaders, beside spirv-opt. */
#include "bench/support/bench.h"
#include "bench/support/optimizers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 5, WORST_SHOWN = 10, MAX_PASSES = 64 };
enum { TIMES_FASTER_ON_SMALL = 130, TIMES_FASTER_ON_MEDIUM = 200, TIMES_FASTER_ON_GENERATED = 400 };
enum { TIMES_FASTER_WITH_DEBUG_INFO = 100 };
enum { LARGEST_SMALL_MEAN = 5000 }; /* in bytes, of a set's modules */
static const double most_output_share = 0.95;
static const double most_share_for_size = 0.90;
static const double slow_seconds = 0.1;

typedef enum Tool { OURS, PEER_FULL, PEER_SAME_PASSES, TOOL_COUNT } Tool;

typedef struct Timings {
    double seconds[ROUNDS];
    size_t count;
} Timings;

typedef struct Module {
    Input input;
    size_t output_size[TOOL_COUNT];
    size_t trimmed_size; /* of ours; see trimmed_size() */
    Timings timings[TOOL_COUNT];
} Module;

/* The modules that every tool optimized, and how many others there were. */
typedef struct Set {
    Module *modules;
    size_t count;
    size_t invalid, not_by_us, not_by_peer;
} Set;

typedef struct Score {
    double milliseconds, median_module_microseconds, kilobytes;
} Score;

typedef struct Benchmark {
    const char *pass_flags[MAX_PASSES];
    size_t pass_count;
    Tool last;        /* of those that take part in this set */
    Module *measured; /* of all sets so far */
    size_t measured_count;
} Benchmark;

static Outcome run_tool(Benchmark *benchmark, Tool tool, const Module *module)
{
    if (tool == PEER_FULL)
        return peer_optimize(module->input.code, (const char *[]){"-O"}, 1);
    if (tool == PEER_SAME_PASSES)
        return peer_optimize(module->input.code, benchmark->pass_flags, benchmark->pass_count);
    return ours_optimize(module->input, (OptimizeOptions){0});
}

/* Even when told to keep the interface, spirv-opt removes unused push constant blocks, and with -Os
 * unused members. This is the size of our output once it has been asked to lose those too. */
static size_t trimmed_size(Input input, Outcome ours, bool drops_members)
{
    input.code = outcome_keep(ours);
    if (drops_members)
        input.code = outcome_keep(
            ours_optimize(input, (OptimizeOptions){.passes = "eliminate-dead-members"}));
    OptimizeOptions options = {.passes = "eliminate-dead-variables",
                               .flags = OPTIMIZE_PRESERVE_BINDINGS | OPTIMIZE_PRESERVE_INTERFACE};
    return ours_optimize(input, options).code.size;
}

static void print_trimmed(double ours, double peer)
{
    bench_print_row((BenchRow){"  less the interface that it drops", "KB", ours, peer,
                               BENCH_AT_MOST, BENCH_NO_TARGET});
}

/* Records the module's output sizes and first times, or counts why it is left out. */
static bool run_first_time(Benchmark *benchmark, Set *set, Module *module)
{
    if (!peer_accepts(module->input.code)) {
        set->invalid++;
        return false;
    }
    for (Tool tool = OURS; tool <= benchmark->last; tool++) {
        Outcome outcome = run_tool(benchmark, tool, module);
        if (!outcome.optimized) {
            *(tool == OURS ? &set->not_by_us : &set->not_by_peer) += 1;
            return false;
        }
        if (tool == OURS && !peer_accepts(outcome.code))
            bench_fail("the optimizer made %s invalid", module->input.path);
        module->output_size[tool] = outcome.code.size;
        module->timings[tool] = (Timings){{outcome.seconds}, 1};
        if (tool == OURS)
            module->trimmed_size = trimmed_size(module->input, outcome, false);
    }
    return true;
}

static Set select_modules(Benchmark *benchmark, InputSet inputs)
{
    Set set = {.modules = benchmark->measured + benchmark->measured_count};
    for (size_t i = 0; i < inputs.count; i++) {
        Module module = {.input = inputs.inputs[i]};
        if (run_first_time(benchmark, &set, &module))
            set.modules[set.count++] = module;
    }
    benchmark->measured_count += set.count;
    return set;
}

/* The tools take turns at the whole set, so none meets the same module twice in a row. */
static void time_set(Benchmark *benchmark, Set *set)
{
    for (int round = 1; round < ROUNDS; round++) {
        for (Tool tool = OURS; tool <= benchmark->last; tool++) {
            for (Module *module = set->modules; module < set->modules + set->count; module++) {
                Timings *timings = &module->timings[tool];
                if (tool == OURS || timings->seconds[0] < slow_seconds)
                    timings->seconds[timings->count++] = run_tool(benchmark, tool, module).seconds;
            }
        }
    }
}

static Score score(Set *set, Tool tool)
{
    Score total = {0};
    double *seconds = test_alloc(set->count * sizeof *seconds);
    for (size_t i = 0; i < set->count; i++) {
        Timings *timings = &set->modules[i].timings[tool];
        seconds[i] = bench_median(timings->seconds, timings->count);
        total.milliseconds += seconds[i] * 1e3;
        total.kilobytes += (double)set->modules[i].output_size[tool] / 1e3;
    }
    total.median_module_microseconds = bench_median(seconds, set->count) * 1e6;
    return total;
}

static void print_scores(Score ours, Score peer, const char *peer_name, double times_faster,
                         double most_output)
{
    bench_print_row((BenchRow){test_format("time, against %s", peer_name), "ms", ours.milliseconds,
                               peer.milliseconds, BENCH_TIMES_FASTER, times_faster});
    /* This shows when a few large modules decide the total. */
    bench_print_row((BenchRow){"  of the median module", "us", ours.median_module_microseconds,
                               peer.median_module_microseconds, BENCH_TIMES_FASTER,
                               BENCH_NO_TARGET});
    bench_print_row((BenchRow){test_format("output, against %s", peer_name), "KB", ours.kilobytes,
                               peer.kilobytes, BENCH_AT_MOST, most_output});
}

/* One run of each, since it is the bytes that count. */
static void measure_for_size(const Set *set)
{
    double ours = 0, trimmed = 0, peer = 0;
    for (const Module *module = set->modules; module < set->modules + set->count; module++) {
        Outcome theirs = peer_optimize(module->input.code, (const char *[]){"-Os"}, 1);
        Outcome small = ours_optimize(module->input, (OptimizeOptions){.flags = OPTIMIZE_FOR_SIZE});
        if (!small.optimized || !peer_accepts(small.code) ||
            small.code.size > module->input.code.size)
            bench_fail("-Os made %s invalid or larger, or left it", module->input.path);
        ours += theirs.optimized ? (double)small.code.size / 1e3 : 0;
        trimmed += theirs.optimized ? (double)trimmed_size(module->input, small, true) / 1e3 : 0;
        peer += theirs.optimized ? (double)theirs.code.size / 1e3 : 0;
    }
    bench_print_row((BenchRow){"output of -Os, against spirv-opt -Os", "KB", ours, peer,
                               BENCH_AT_MOST, most_share_for_size});
    print_trimmed(trimmed, peer);
}

typedef enum SetKind { REAL, GENERATED, WITH_DEBUG_INFO } SetKind;

static void measure_set(Benchmark *benchmark, InputSet inputs, SetKind kind)
{
    Set set = select_modules(benchmark, inputs);
    size_t input_size = 0, trimmed = 0;
    for (size_t i = 0; i < set.count; i++) {
        input_size += set.modules[i].input.code.size;
        trimmed += set.modules[i].trimmed_size;
    }
    bench_print_header(test_format(
        "%s: %zu modules, %zu KB; left out: %zu invalid, %zu not optimized by spvcache, "
        "%zu not by spirv-opt",
        inputs.name, set.count, input_size / 1000, set.invalid, set.not_by_us, set.not_by_peer));
    if (set.count == 0)
        return;

    time_set(benchmark, &set);
    Score ours = score(&set, OURS);
    if (kind == WITH_DEBUG_INFO) {
        /* No target for size: keeping more of it takes more room. */
        print_scores(ours, score(&set, PEER_FULL), "spirv-opt -O", TIMES_FASTER_WITH_DEBUG_INFO,
                     BENCH_NO_TARGET);
        return;
    }
    double times_faster = kind == GENERATED                             ? TIMES_FASTER_ON_GENERATED
                          : input_size / set.count > LARGEST_SMALL_MEAN ? TIMES_FASTER_ON_MEDIUM
                                                                        : TIMES_FASTER_ON_SMALL;
    print_scores(ours, score(&set, PEER_FULL), "spirv-opt -O", times_faster, most_output_share);
    print_trimmed((double)trimmed / 1e3, score(&set, PEER_FULL).kilobytes);
    if (benchmark->last == PEER_SAME_PASSES)
        print_scores(ours, score(&set, PEER_SAME_PASSES), "the same passes", BENCH_NO_TARGET,
                     BENCH_NO_TARGET);
    measure_for_size(&set);
}

static double size_ratio(const Module *module)
{
    return (double)module->trimmed_size / (double)module->output_size[PEER_FULL];
}

static int worst_first(const void *left, const void *right)
{
    double a = size_ratio(left), b = size_ratio(right);
    return (a < b) - (a > b);
}

static void print_worst(Module *modules, size_t count)
{
    qsort(modules, count, sizeof *modules, worst_first);
    printf("\nThe largest outputs beside spirv-opt -O, in bytes, less the interface that it drops\n"
           "%9s %9s %9s %9s %7s  module\n",
           "input", "ours", "less", "-O", "ratio");
    for (const Module *module = modules; module < modules + count && module < modules + WORST_SHOWN;
         module++)
        printf("%9zu %9zu %9zu %9zu %7.2f  %s\n", module->input.code.size,
               module->output_size[OURS], module->trimmed_size, module->output_size[PEER_FULL],
               size_ratio(module), module->input.path);
}

/* Ours by default, as far as spirv-opt has them. Its inliner needs returns merged beforehand. */
static void choose_same_passes(Benchmark *benchmark)
{
    const char *name, *summary;
    printf("\"The same passes\" are ours, less:");
    for (size_t i = 0;
         benchmark->pass_count + 1 < MAX_PASSES && optimizer_pass_info(i, &name, &summary); i++) {
        if (!optimizer_pass_is_default(i))
            continue;
        const char *flag = test_format("--%s", name);
        if (strcmp(name, "inline-entry-points-exhaustive") == 0)
            benchmark->pass_flags[benchmark->pass_count++] = "--merge-return";
        if (peer_has_pass(flag))
            benchmark->pass_flags[benchmark->pass_count++] = flag;
        else
            printf(" %s", name);
    }
    putchar('\n');
}

int main(int argc, char **argv)
{
    if (argc != 5 && argc != 6)
        bench_fail("usage: %s PEER_LIBRARY DEBUG LARGE PACKAGED [CORPUS]", argv[0]);
    InputSets all = input_sets_read(argv + 3);
    InputSet debug = input_set_read(argv[2]);
    size_t count = debug.count;
    for (size_t i = 0; i < all.count; i++)
        count += all.sets[i].count;
    Benchmark benchmark = {.measured = test_alloc(count * sizeof(Module))};

    printf("\nThe optimizer beside spirv-opt %s, one thread each, median of %d rounds\n",
           peer_load(argv[1]), ROUNDS);
    choose_same_passes(&benchmark);
    for (size_t i = 0; i < all.count; i++) {
        /* In our order of passes, spirv-opt takes minutes over the largest shader. */
        benchmark.last = i == SET_LARGE ? PEER_FULL : PEER_SAME_PASSES;
        measure_set(&benchmark, all.sets[i], i == SET_LARGE ? GENERATED : REAL);
    }
    print_worst(benchmark.measured, benchmark.measured_count);
    benchmark.last = PEER_FULL;
    measure_set(&benchmark, debug, WITH_DEBUG_INFO);
    return EXIT_SUCCESS;
}
