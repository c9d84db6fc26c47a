/* Time and output size of the optimizer on each set of real shaders, beside spirv-opt. */
#include "bench/optimizer/peer.h"
#include "bench/support/bench.h"
#include "passes/optimize.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ROUNDS = 5, WORST_SHOWN = 10, MAX_PASSES = 64 };
enum { TIMES_FASTER_THAN_FULL = 50, TIMES_FASTER_THAN_SAME_PASSES = 20 };

typedef enum Contender { OURS, PEER_FULL, PEER_SAME_PASSES, CONTENDERS } Contender;

typedef struct Module {
    const char *path;
    TestBytes code;
    size_t output_size[CONTENDERS];
    double seconds[CONTENDERS][ROUNDS];
} Module;

/* The modules that every contender optimized, and how many others there were. */
typedef struct Set {
    Module *modules;
    size_t count;
    size_t invalid, not_by_us, not_by_peer;
} Set;

typedef struct Score {
    double milliseconds, median_module_microseconds, kilobytes;
} Score;

typedef struct Contest {
    Optimizer *optimizer;
    const char *pass_flags[MAX_PASSES];
    size_t pass_count;
    Module *measured; /* of all sets so far */
    size_t measured_count;
} Contest;

static Outcome run_contender(Contest *contest, Contender contender, const Module *module)
{
    if (contender == PEER_FULL)
        return peer_optimize(module->code, (const char *[]){"-O"}, 1);
    if (contender == PEER_SAME_PASSES)
        return peer_optimize(module->code, contest->pass_flags, contest->pass_count);

    OptimizeResult result;
    double start = bench_now();
    optimize(contest->optimizer, module->code.data, module->code.size, &(OptimizeOptions){0},
             &result);
    double seconds = bench_now() - start;
    if (result.fallback || result.status == OPTIMIZE_INVALID)
        bench_fail("the optimizer failed on %s: %s", module->path, result.reason);
    return (Outcome){result.status == OPTIMIZE_OPTIMIZED, result.size, seconds};
}

/* Records the module's output sizes, or counts why it is left out. Also warms every contender. */
static bool admit(Contest *contest, Set *set, Module *module)
{
    if (!peer_accepts(module->code)) {
        set->invalid++;
        return false;
    }
    for (Contender contender = OURS; contender < CONTENDERS; contender++) {
        Outcome outcome = run_contender(contest, contender, module);
        if (!outcome.optimized) {
            *(contender == OURS ? &set->not_by_us : &set->not_by_peer) += 1;
            return false;
        }
        module->output_size[contender] = outcome.size;
    }
    return true;
}

static Set read_set(Contest *contest, TestPaths files)
{
    Set set = {.modules = contest->measured + contest->measured_count};
    for (size_t i = 0; i < files.count; i++) {
        if (access(files.paths[i], R_OK) != 0)
            bench_fail("cannot read %s", files.paths[i]);
        Module module = {.path = files.paths[i], .code = test_read_file(files.paths[i])};
        if (admit(contest, &set, &module))
            set.modules[set.count++] = module;
    }
    contest->measured_count += set.count;
    return set;
}

/* Contenders take turns at the whole set, so none meets the same module twice in a row. */
static void time_set(Contest *contest, Set *set)
{
    for (int round = 0; round < ROUNDS; round++) {
        for (Contender contender = OURS; contender < CONTENDERS; contender++) {
            for (Module *module = set->modules; module < set->modules + set->count; module++)
                module->seconds[contender][round] =
                    run_contender(contest, contender, module).seconds;
        }
    }
}

static Score score(Set *set, Contender contender)
{
    Score total = {0};
    double *seconds = test_alloc(set->count * sizeof *seconds);
    for (size_t i = 0; i < set->count; i++) {
        seconds[i] = bench_median(set->modules[i].seconds[contender], ROUNDS);
        total.milliseconds += seconds[i] * 1e3;
        total.kilobytes += (double)set->modules[i].output_size[contender] / 1e3;
    }
    total.median_module_microseconds = bench_median(seconds, set->count) * 1e6;
    return total;
}

static void measure_set(Contest *contest, const char *name, TestPaths files)
{
    Set set = read_set(contest, files);
    size_t input_size = 0;
    for (size_t i = 0; i < set.count; i++)
        input_size += set.modules[i].code.size;
    bench_print_header(test_format(
        "%s: %zu modules, %zu KB; left out: %zu invalid, %zu not optimized by spvcache, "
        "%zu not by spirv-opt",
        name, set.count, input_size / 1000, set.invalid, set.not_by_us, set.not_by_peer));
    if (set.count == 0)
        return;

    time_set(contest, &set);
    Score ours = score(&set, OURS), full = score(&set, PEER_FULL),
          same = score(&set, PEER_SAME_PASSES);
    /* The median module shows when a few large ones decide the total. */
    const BenchRow rows[] = {
        {"time, against spirv-opt -O", "ms", ours.milliseconds, full.milliseconds,
         BENCH_TIMES_FASTER, TIMES_FASTER_THAN_FULL},
        {"time, against the same passes", "ms", ours.milliseconds, same.milliseconds,
         BENCH_TIMES_FASTER, TIMES_FASTER_THAN_SAME_PASSES},
        {"time of the median module, against spirv-opt -O", "us", ours.median_module_microseconds,
         full.median_module_microseconds, BENCH_TIMES_FASTER, TIMES_FASTER_THAN_FULL},
        {"output, against spirv-opt -O", "KB", ours.kilobytes, full.kilobytes, BENCH_REPORT, 0},
        {"output, against the same passes", "KB", ours.kilobytes, same.kilobytes, BENCH_REPORT, 0},
    };
    for (int i = 0; i < TEST_COUNT(rows); i++)
        bench_print_row(rows[i]);
}

/* The top-level folder of `root` that holds `path`, or `root` itself for a file directly in it. */
static const char *set_of(const char *root, const char *path)
{
    const char *below = path + strlen(root);
    const char *slash = strchr(below + strspn(below, "/"), '/');
    return slash ? test_format("%.*s", (int)(slash - path), path) : root;
}

static void measure_each_folder(Contest *contest, const char *root, TestPaths files)
{
    while (files.count > 0) {
        const char *name = set_of(root, files.paths[0]);
        TestPaths members = {test_alloc(files.count * sizeof(char *)), 0};
        size_t others = 0;
        for (size_t i = 0; i < files.count; i++) {
            if (strcmp(set_of(root, files.paths[i]), name) == 0)
                members.paths[members.count++] = files.paths[i];
            else
                files.paths[others++] = files.paths[i];
        }
        files.count = others;
        measure_set(contest, name, members);
    }
}

static double size_ratio(const Module *module)
{
    return (double)module->output_size[OURS] / (double)module->output_size[PEER_FULL];
}

static int worst_first(const void *left, const void *right)
{
    double a = size_ratio(left), b = size_ratio(right);
    return (a < b) - (a > b);
}

static void print_worst(Module *modules, size_t count)
{
    qsort(modules, count, sizeof *modules, worst_first);
    printf("\nThe largest outputs beside spirv-opt -O, in bytes\n%9s %9s %9s %12s %7s  module\n",
           "input", "ours", "-O", "same passes", "ratio");
    for (const Module *module = modules; module < modules + count && module < modules + WORST_SHOWN;
         module++)
        printf("%9zu %9zu %9zu %12zu %7.2f  %s\n", module->code.size, module->output_size[OURS],
               module->output_size[PEER_FULL], module->output_size[PEER_SAME_PASSES],
               size_ratio(module), module->path);
}

static TestPaths find_modules(const char *folder)
{
    TestPaths files = test_find_files(folder, ".spv");
    if (files.count == 0)
        bench_fail("no .spv file under %s", folder);
    return files;
}

int main(int argc, char **argv)
{
    if (argc != 3 && argc != 4)
        bench_fail("usage: %s PEER_LIBRARY PACKAGED_CORPUS [CORPUS]", argv[0]);
    TestPaths packaged = find_modules(argv[2]);
    TestPaths extra = argc == 4 ? find_modules(argv[3]) : (TestPaths){0};
    Contest contest = {.optimizer = optimizer_create(),
                       .measured = test_alloc((packaged.count + extra.count) * sizeof(Module))};
    if (!contest.optimizer)
        bench_fail("out of memory");

    printf("The optimizer beside spirv-opt %s, one thread each, median of %d rounds\n"
           "The same passes:",
           peer_load(argv[1]), ROUNDS);
    const char *name, *summary;
    while (contest.pass_count < MAX_PASSES &&
           optimizer_pass_info(contest.pass_count, &name, &summary)) {
        contest.pass_flags[contest.pass_count++] = test_format("--%s", name);
        printf(" %s", name);
    }
    putchar('\n');

    measure_set(&contest, "packaged", packaged);
    measure_each_folder(&contest, argv[3], extra);
    print_worst(contest.measured, contest.measured_count);
    optimizer_destroy(contest.optimizer);
    return EXIT_SUCCESS;
}
