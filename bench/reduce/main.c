/* `spvcache reduce` beside spirv-reduce: final size, test runs and time. */
#include "bench/reduce/cases.h"
#include "bench/support/bench.h"

#include <stdio.h>
#include <stdlib.h>

enum { TIMEOUT_SECONDS = 3600 };
enum { PEER_LIBRARY = 1, PEER_PROGRAM, LARGE, PACKAGED, ARGUMENT_COUNT };

static const double most_total_size = 0.8, most_runs = 0.5, most_time = 0.1;
static const double invalid_percent = 1;
static char **arguments;

static bool is_wanted(const char *name)
{
    const char *words = getenv("CASES");
    char *rest = test_format("%s", words ? words : "");
    bool any_word = false;
    for (const char *word; (word = strsep(&rest, " "));) {
        if (*word && test_contains(name, word))
            return true;
        any_word |= *word != '\0';
    }
    return !any_word;
}

/* Where the peer has no figure, ours stands alone. */
static void print_row(const char *measure, const char *unit, double ours, double peer, double most)
{
    bench_print_row((BenchRow){measure, unit, ours, peer,
                               peer > 0 ? BENCH_AT_MOST : BENCH_UNDER_ABSOLUTE,
                               peer > 0 ? most : BENCH_NO_TARGET});
}

static void print_case(const Case *chosen, Reduction ours, Reduction peer)
{
    bench_print_header(test_format("%s: %s, %zu bytes; test: %s %s %s", chosen->name,
                                   chosen->origin, test_read_file(chosen->input).size,
                                   chosen->arguments[0], chosen->arguments[1],
                                   chosen->arguments[2]));
    print_row("final bytes", "", ours.bytes, peer.bytes, peer.unfinished ? BENCH_NO_TARGET : 1);
    print_row("test runs", "", ours.runs, peer.runs, BENCH_NO_TARGET);
    print_row("wall time", "ms", ours.seconds * 1e3, peer.seconds * 1e3, BENCH_NO_TARGET);
    if (peer.unfinished)
        printf("  The peer did not finish (%s): its runs so far count, and neither size does.\n",
               peer.unfinished);
    if (peer.invalid > 0)
        puts("  The peer's output is not valid for Vulkan; its size counts all the same.");
    if (ours.invalid > 0)
        printf("  %.0f of our candidates are invalid; the first is %s/invalid.spv.\n", ours.invalid,
               chosen->folder);
}

static void add(Reduction *total, Reduction one, bool size_counts, bool time_counts)
{
    total->bytes += size_counts ? one.bytes : 0;
    total->runs += one.runs;
    total->seconds += time_counts ? one.seconds : 0;
    total->invalid += one.invalid;
}

static void print_totals(int count, Reduction ours, Reduction peer)
{
    bench_print_header(test_format("all %d cases", count));
    print_row("final bytes", "", ours.bytes, peer.bytes, most_total_size);
    print_row("test runs", "", ours.runs, peer.runs, most_runs);
    if (ours.seconds > 0)
        print_row("wall time with a trivial test", "ms", ours.seconds * 1e3, peer.seconds * 1e3,
                  most_time);
    bench_print_row((BenchRow){"our candidates that spirv-val rejects", "%",
                               100 * ours.invalid / ours.runs, 0, BENCH_UNDER_ABSOLUTE,
                               invalid_percent});
}

START_TEST(measure_reductions)
{
    printf("\n`spvcache reduce -j 1` beside spirv-reduce %s, with the same test program.\n",
           peer_load(arguments[PEER_LIBRARY]));
    Reduction our_total = {0}, peer_total = {0};
    const char *alone = getenv("ALONE");
    int count = 0;
    Case chosen;
    for (int i = 0; case_at(i, &chosen); i++) {
        if (!is_wanted(chosen.name))
            continue;
        case_prepare(i, arguments[LARGE], arguments[PACKAGED], &chosen);
        Reduction ours = ours_reduce(&chosen), peer = {0};
        if (!alone || !*alone)
            peer = peer_reduce(&chosen, arguments[PEER_PROGRAM]);
        print_case(&chosen, ours, peer);
        add(&our_total, ours, !peer.unfinished, case_is_trivial(&chosen));
        add(&peer_total, peer, !peer.unfinished, case_is_trivial(&chosen));
        count++;
    }
    if (count == 0)
        bench_fail("no case has a word of CASES in its name");
    print_totals(count, our_total, peer_total);
}

int main(int argc, char **argv)
{
    if (argc != ARGUMENT_COUNT)
        bench_fail("usage: %s PEER_LIBRARY SPIRV_REDUCE LARGE PACKAGED", argv[0]);
    arguments = argv;
    TCase *measures = tcase_create("reduce");
    tcase_set_timeout(measures, TIMEOUT_SECONDS);
    tcase_add_test(measures, measure_reductions);
    return test_main("reducer benchmark", TEST_CASES(measures));
}
