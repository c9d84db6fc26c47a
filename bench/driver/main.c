/* What AMD's compiler makes of each shader, and how soon, before and after each optimizer. */
#include "bench/driver/compiler.h"
#include "bench/support/bench.h"
#include "bench/support/optimizers.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double most_of_original_time = 0.6;

typedef enum Form { ORIGINAL, FOR_DRIVER, FOR_BUILD, PEER, FORMS } Form;

static const char *const form_names[FORMS] = {"original", "for a driver", "for a build",
                                              "spirv-opt -O"};

static const struct {
    const char *name;
    BenchGoal goal;
} measures[STATISTICS] = {
    [VECTOR_REGISTERS] = {"vector registers", BENCH_AT_MOST},
    [SCALAR_REGISTERS] = {"scalar registers", BENCH_AT_MOST},
    [VECTOR_SPILLS] = {"spilled vector registers", BENCH_AT_MOST},
    [SCALAR_SPILLS] = {"spilled scalar registers", BENCH_AT_MOST},
    [SCRATCH_BYTES] = {"bytes of scratch memory", BENCH_AT_MOST},
    [INSTRUCTIONS] = {"instructions", BENCH_AT_MOST},
    [CYCLES] = {"estimated cycles", BENCH_AT_MOST},
    [CODE_BYTES] = {"bytes of code", BENCH_AT_MOST},
    [WAVES] = {"waves that fit at once", BENCH_AT_LEAST},
};

/* Of one shader, or the sums over a set. */
typedef struct Figures {
    Compilation forms[FORMS];
    double optimizer_seconds;
} Figures;

/* NULL, or why the shader is left out. The driver refusing only our output ends the benchmark. */
static const char *compile_forms(Input input, Figures *figures)
{
    if (!peer_accepts(input.code))
        return "invalid";
    TestBytes code[FORMS] = {[ORIGINAL] = input.code};
    code[PEER] = outcome_keep(peer_optimize(input.code, (const char *[]){"-O"}, 1));
    code[FOR_BUILD] = outcome_keep(ours_optimize(input, (OptimizeOptions){0}));
    Outcome ours = ours_optimize(
        input, (OptimizeOptions){.flags = OPTIMIZE_FOR_DRIVER}); /* warm, as in a worker */
    code[FOR_DRIVER] = outcome_keep(ours);
    figures->optimizer_seconds = ours.seconds;

    /* Or each compiler's process would pay for tidying the heap that spirv-opt left. */
    malloc_trim(0);
    for (Form form = ORIGINAL; form < FORMS; form++) {
        if (!code[form].data)
            return test_format("not optimized: %s", form_names[form]);
        Compilation *compilation = &figures->forms[form];
        *compilation = compiler_compile(input.code, code[form]);
        if (!compilation->done && (form == FOR_DRIVER || form == FOR_BUILD))
            bench_fail("%s, %s: %s", input.path, form_names[form], compilation->reason);
        if (!compilation->done)
            return test_format("%s: %s", form_names[form], compilation->reason);
    }
    return NULL;
}

/* Adds a line to `lines` for each kind of spill or register that the shader has more of. */
static const char *note_gains(const char *lines, const char *path, const Figures *figures)
{
    for (Statistic statistic = VECTOR_REGISTERS; statistic <= SCRATCH_BYTES; statistic++) {
        double before = figures->forms[ORIGINAL].statistics[statistic];
        double after = figures->forms[FOR_DRIVER].statistics[statistic];
        if (after > before)
            lines =
                test_format("%s\n  %s: %s, from %.0f to %.0f (for a build %.0f, spirv-opt -O %.0f)",
                            lines, path, measures[statistic].name, before, after,
                            figures->forms[FOR_BUILD].statistics[statistic],
                            figures->forms[PEER].statistics[statistic]);
    }
    return lines;
}

static void add_figures(Figures *total, const Figures *one)
{
    total->optimizer_seconds += one->optimizer_seconds;
    for (Form form = ORIGINAL; form < FORMS; form++) {
        total->forms[form].seconds += one->forms[form].seconds;
        for (Statistic statistic = 0; statistic < STATISTICS; statistic++)
            total->forms[form].statistics[statistic] += one->forms[form].statistics[statistic];
    }
}

static void print_forms(const Figures *total)
{
    printf("%-33s", "totals");
    for (Form form = ORIGINAL; form < FORMS; form++)
        printf(" %14s", form_names[form]);
    printf("\n%-33s", "ms to create the pipelines");
    for (Form form = ORIGINAL; form < FORMS; form++)
        printf(" %14.0f", total->forms[form].seconds * 1e3);
    for (Statistic statistic = 0; statistic < STATISTICS; statistic++) {
        printf("\n%-33s", measures[statistic].name);
        for (Form form = ORIGINAL; form < FORMS; form++)
            printf(" %14.0f", total->forms[form].statistics[statistic]);
    }
    putchar('\n');
}

static void print_rows(const Figures *total, bool has_time_targets)
{
    const Compilation *ours = &total->forms[FOR_DRIVER], *original = &total->forms[ORIGINAL];
    bench_print_row((BenchRow){"pipeline creation, against after spirv-opt -O", "ms",
                               ours->seconds * 1e3, total->forms[PEER].seconds * 1e3, BENCH_AT_MOST,
                               has_time_targets ? 1 : BENCH_NO_TARGET});
    bench_print_row((BenchRow){"optimizer and driver, against the original", "ms",
                               (total->optimizer_seconds + ours->seconds) * 1e3,
                               original->seconds * 1e3, BENCH_AT_MOST,
                               has_time_targets ? most_of_original_time : BENCH_NO_TARGET});
    for (Statistic statistic = 0; statistic < STATISTICS; statistic++)
        bench_print_row(
            (BenchRow){test_format("%s, against the original", measures[statistic].name), "",
                       ours->statistics[statistic], original->statistics[statistic],
                       measures[statistic].goal, 1});
}

static void measure_set(InputSet set, bool has_time_targets)
{
    Figures total = {0};
    size_t count = 0;
    const char *gainers = "", *reasons = "";
    for (const Input *input = set.inputs; input < set.inputs + set.count; input++) {
        Figures one = {0};
        const char *reason = compile_forms(*input, &one);
        if (reason) {
            if (!test_contains(reasons, reason))
                reasons = test_format("%s\n  %s", reasons, reason);
            continue;
        }
        count++;
        add_figures(&total, &one);
        gainers = note_gains(gainers, input->path, &one);
    }
    bench_print_header(test_format("%s: %zu of %zu modules compiled", set.name, count, set.count));
    if (count == 0)
        bench_fail("the driver compiled nothing:%s", reasons);
    print_rows(&total, has_time_targets);
    print_forms(&total);
    printf("Shaders that gain a spill or a register:%s\n", *gainers ? gainers : " none");
    if (*reasons)
        printf("Why modules were left out:%s\n", reasons);
}

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 5)
        bench_fail("usage: %s PEER_LIBRARY LARGE PACKAGED [CORPUS]", argv[0]);
    InputSets all = input_sets_read(argv + 2);
    peer_load(argv[1]);
    printf("\nAMD's compiler, as %s\n", compiler_open());
    for (size_t i = 0; i < all.count; i++)
        measure_set(all.sets[i], i == SET_LARGE);
    return EXIT_SUCCESS;
}
