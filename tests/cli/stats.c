/* The forms of `spvcache stats`. The daemon's suite tests the counting. */
#include "tests/cli/cli.h"

#include <signal.h>

#include <stdlib.h>
#include <string.h>

/* One miss and three hits, with a new daemon before the last. */
static void use_two_daemons(void)
{
    shell(0, "get() { spvcache get a.spv -o b.spv; }; get; get; get; spvcache stop; get");
}

/* Debian's own Python is the one that sees Debian's modules. */
static const char *through_python(const char *script, TestBytes input)
{
    TestRun run =
        test_run_with_input(TEST_ARGS("/usr/bin/python3", "-c", script), input.data, input.size);
    ck_assert_msg(run.status == 0, "%.2000s", run.err.data);
    return run.out.data;
}

START_TEST(a_terminal_gets_the_totals_with_bars)
{
    use_two_daemons();
    unsetenv("NO_COLOR");
    const char *shown = on_terminal(0, "NO_COLOR=1 spvcache stats");
    ck_assert_contains(shown, "\nRequests               4\r\nShaders optimized      1\r\n");
    ck_assert_contains(shown, " of 1.0 GiB\r\nEntries                1 (");
    /* The cap limits the compressed file, so no other size is set against it. */
    ck_assert_ptr_eq(strstr(shown, " of 1.0 GiB"), strstr(shown, " of 1.0 GiB\r\nEntries"));
    ck_assert_contains(shown, "\n        4         1         0 ");
    ck_assert(!test_contains(shown, "75.0%") && !test_contains(shown, "saved"));
    ck_assert(test_contains(shown, "\n  hit ") && test_contains(shown, "\n  miss "));
    ck_assert_ptr_null(strchr(shown, '\033'));
    ck_assert_contains(on_terminal(0, "spvcache stats -v"), "\npid ");

    shell(1, "spvcache get a.spv --entry missing -o b.spv");
    shell(0, "spvcache stop");
    ck_assert_contains(on_terminal(1, "spvcache stats"), "[\033[33m####################\033[0m]");
    ck_assert_ptr_null(strchr(on_terminal(1, "TERM=dumb spvcache stats"), '#'));
    shown = on_terminal(1, "NO_COLOR=1 spvcache stats");
    ck_assert_contains(shown, "\nRequests               5\r\n");
    ck_assert_contains(shown, "\nCache on disk     at most 1.0 GiB\r\n");
    ck_assert_contains(shown, "  invalid         100.0% [####################] 1\r\n");
    ck_assert_contains(shown, "the totals that the last one saved");
}

START_TEST(a_pipe_and_json_get_both_periods_until_they_are_zeroed)
{
    use_two_daemons();
    shell(0, "spvcache stats >list; grep '^hits  *1$' list; grep '^total_hits  *3$' list;"
             "grep '^total_hit_rate  *75.0%$' list");
    shell(1, "grep '#' list");
    const char *script = "import json, sys\n"
                         "now = json.load(sys.stdin)\n"
                         "for part in now, now['totals'], *now['totals']['applications']:\n"
                         "    print(part['hits'], part['hit_rate'], part['miss_p50_ns'] > 0)";
    ck_assert_str_eq(through_python(script, shell(0, "spvcache stats --json").out),
                     "1 1.0 False\n3 0.75 True\n3 0.75 True\n");
    shell(0, "spvcache stop");
    ck_assert_str_eq(shell(1, "spvcache stats --json").out.data, "");
    shell(1, "spvcache stats >list");
    shell(0, "grep '^total_hits  *3$' list");
    shell(0, "spvcache stats --zero");
    ck_assert_str_eq(through_python(script, shell(0, "spvcache stats --json").out),
                     "0 0.0 False\n0 0.0 False\n");
    ck_assert_int_eq(statistic("entries"), 1);
}

START_TEST(prometheus_reads_the_totals_with_or_without_a_daemon)
{
    use_two_daemons();
    shell(0, "spvcache stop");
    const char *script =
        "import sys\n"
        "from prometheus_client.parser import text_string_to_metric_families as parse\n"
        "families = list(parse(sys.stdin.buffer.read().decode()))\n"
        "assert all(f.documentation and f.type != 'unknown' for f in families)\n"
        "assert len({f.name for f in families}) == len(families)\n"
        "def values(name, **labels):\n"
        "    return [s.value for f in families for s in f.samples\n"
        "            if s.name == 'spvcache_' + name and labels.items() <= s.labels.items()]\n"
        "hit = dict(application='spvcache', result='hit')\n"
        "buckets = values('request_duration_seconds_bucket', **hit)\n"
        "assert buckets == sorted(buckets) and values('request_duration_seconds_sum', **hit)[0] > "
        "0\n"
        "print(*values('up'), *values('requests_total', **hit), buckets[-2], buckets[-1],\n"
        "      *values('request_duration_seconds_count', **hit), *values('cache_max_bytes'))";
    ck_assert_str_eq(through_python(script, shell(0, "spvcache stats --prometheus").out),
                     "0.0 3.0 3.0 3.0 3.0 1073741824.0\n");
    ck_assert_str_eq(
        through_python(script, shell(0, "spvcache run spvcache stats --prometheus").out),
        "1.0 3.0 3.0 3.0 3.0 1073741824.0\n");
}

START_TEST(watching_outlasts_the_daemon_and_ends_with_its_reader)
{
    shell(0, "set +o pipefail; spvcache get a.spv -o b.spv; spvcache stats --json --watch 20ms | { "
             "grep -q '\"hits\": 0, \"misses\": 1'; spvcache stop; spvcache get a.spv -o b.spv;"
             "grep -q '\"hits\": 1, \"misses\": 0'; }");
    shell(0, "set +o pipefail; spvcache stats --watch --json | head -1 | grep -q totals");
    const char *shown =
        on_terminal(128 + SIGTERM,
                    "{ spvcache stats --watch=1h & until read -t 0 -u $SCREEN; do sleep 0.01; done;"
                    "kill $!; wait $!; }");
    ck_assert_contains(shown, "\033[H\033[J");
}

START_TEST(options_that_do_not_go_together_are_refused)
{
    static const char *const wrong[] = {
        "--watch 0",      "--watch soon",         "--watch 2d",
        "--watch --zero", "--watch --prometheus", "--json --prometheus",
        "--zero --json",  "--watch 1 2"};
    for (int i = 0; i < TEST_COUNT(wrong); i++)
        shell(2, test_format("spvcache stats %s", wrong[i]));
}

TCase *stats_case(void)
{
    TCase *tests = cli_daemon_case("stats");
    tcase_add_test(tests, a_terminal_gets_the_totals_with_bars);
    tcase_add_test(tests, a_pipe_and_json_get_both_periods_until_they_are_zeroed);
    tcase_add_test(tests, prometheus_reads_the_totals_with_or_without_a_daemon);
    tcase_add_test(tests, watching_outlasts_the_daemon_and_ends_with_its_reader);
    tcase_add_test(tests, options_that_do_not_go_together_are_refused);
    return tests;
}
