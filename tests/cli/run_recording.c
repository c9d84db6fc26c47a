/* spvcache run: from a real program's pipelines to its recording. */
#include "tests/cli/run.h"

#include "clients/lib/tally.h"

#include <stdlib.h>

/* Each value after it makes two pipelines. */
#define APP "$SPVCACHE_BUILD/tests/vulkan-app $SPVCACHE_BUILD/tests/layer-shaders"
#define RECORDING "$(dirname $(find $XDG_STATE_HOME -name pipelines))"

static void prepare(void)
{
    setenv("GALLIVM_PERF", "nopt", 0);           /* lavapipe then compiles twice as fast */
    setenv("ASAN_OPTIONS", "detect_leaks=0", 1); /* the driver has some */
}

static long recorded_by(const char *command)
{
    const char *report =
        shell(0, test_format("spvcache run --app game --json %s", command)).err.data;
    ck_assert_contains(report, "\"record_dropped\": 0, \"record_no_code\": 0, "
                               "\"record_unknown\": 0, \"record_unsaved\": 0");
    return number_in_json(report, "recorded");
}

START_TEST(a_launch_adds_only_what_is_new)
{
    prepare();
    ck_assert_int_eq(recorded_by(APP " 5"), 2);
    ck_assert_int_eq(recorded_by(APP " 5 6"), 2);
    assert_prints("grep -zh ^.name= " RECORDING "/environment-* | tr -d '\\0'", ".name=vulkan-app");
    ck_assert_contains(shell(0, "spvcache last game").out.data, "2 new pipelines recorded");
}

START_TEST(the_spool_is_drained_during_the_game_and_after_a_kill)
{
    prepare();
    /* The drainer is the process that has this launch's spool mapped. */
    test_write_text("game", AWAIT APP
                    " 5; await 'find $XDG_STATE_HOME -name pipelines -size +0 | grep -q .';"
                    "echo $SPVCACHE_SPOOL >spool;"
                    "kill -KILL $(grep -ls $SPVCACHE_SPOOL/ /proc/[0-9]*/maps | cut -d/ -f3);" APP
                    " 6; kill -KILL $$");
    shell(128 + 9, "spvcache run --app game bash -e game || exit");
    shell(0, AWAIT "test -e $(<spool); spvcache run true; await '! test -e $(<spool)'");
    ck_assert_int_eq(recorded_by(APP " 5 6"), 0);
}

START_TEST(recording_is_turned_off_for_all_or_for_one_game)
{
    prepare();
    test_write_text("config", "[game quiet]\nrecord = no\n");
    setenv("SPVCACHE_CONFIG", "config", 1);
    shell(0, "spvcache run printenv SPVCACHE_SPOOL");
    shell(1, "spvcache run SPVCACHE_RECORD=no printenv SPVCACHE_SPOOL");
    shell(1, "spvcache run spvcache run --app quiet printenv SPVCACHE_SPOOL");
}

START_TEST(the_report_names_what_was_left_out)
{
    enum { SAMPLER = 31, FUTURE = 1000999123 };
    Tally tally = {
        TALLY_VERSION,
        .counters = {
            [TALLY_PIPELINES] = 9, [TALLY_RECORD_DROPPED] = 1, [TALLY_RECORD_UNKNOWN] = 5}};
    tally_add_unknown(&tally, SAMPLER, 2);
    tally_add_unknown(&tally, FUTURE, 3);
    test_write_file("counts", &tally, sizeof tally);
    ck_assert_contains(
        shell(0, "spvcache run --report sh -c '" COUNT("counts") "'").err.data,
        "spvcache: 1 not recorded: memory was short; a later launch will record them\n"
        "spvcache: 5 not recorded: they use parts of Vulkan that spvcache cannot record\n"
        "spvcache:   2 with VkSamplerCreateInfo\n"
        "spvcache:   3 with a structure of type 1000999123\n");
    shell(0, AWAIT "await '! ls $XDG_STATE_HOME/spvcache/launch-* &>/dev/null'");
    ck_assert_contains(shell(0, "spvcache last --json").out.data,
                       "[{\"type\": 31, \"name\": \"VkSamplerCreateInfo\", \"pipelines\": 2}, "
                       "{\"type\": 1000999123, \"pipelines\": 3}]");
}

TCase *run_recording_case(void)
{
    TCase *tests = cli_daemon_case("run_recording");
    tcase_add_test(tests, a_launch_adds_only_what_is_new);
    tcase_add_test(tests, the_spool_is_drained_during_the_game_and_after_a_kill);
    tcase_add_test(tests, recording_is_turned_off_for_all_or_for_one_game);
    tcase_add_test(tests, the_report_names_what_was_left_out);
    return tests;
}
