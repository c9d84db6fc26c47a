/* The two sides take turns, so that a change in the machine's load falls on both. */
#include "bench/commands/commands.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ROUNDS = 101 };
static const double seconds_for_each_side = 0.2;

bool rounds_wanted(const char *name)
{
    const char *words = getenv("ROWS");
    if (!words)
        return true;
    char *rest = test_format("%s", words);
    for (const char *word; (word = strtok_r(rest, " ", &rest));)
        if (test_contains(name, word))
            return true;
    return false;
}

typedef struct Side {
    double seconds[MOST_ROUNDS];
    size_t count;
    double spent; /* with what is done between rounds */
} Side;

/* False once the side has had its share. */
static bool take_turn(Side *side, Round *round, void *context, bool is_ours)
{
    if (side->count == MOST_ROUNDS || side->spent > seconds_for_each_side)
        return false;
    double start = bench_now();
    side->seconds[side->count++] = round(context, is_ours);
    side->spent += bench_now() - start;
    return true;
}

void rounds_compare(BenchRow row, Round *round, void *context)
{
    Side ours = {0};
    Side peer = {0};
    for (bool goes_on = true; goes_on;) {
        goes_on = take_turn(&ours, round, context, true);
        goes_on |= take_turn(&peer, round, context, false);
    }
    double scale = strcmp(row.unit, "us") == 0 ? 1e6 : 1e3;
    row.ours = bench_median(ours.seconds, ours.count) * scale;
    row.peer = bench_median(peer.seconds, peer.count) * scale;
    bench_print_row(row);
}
