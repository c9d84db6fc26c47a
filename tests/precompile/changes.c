/* What calls for another run, what does not, and caches that cannot keep the work. */
#include "tests/precompile/fixture.h"

#include <stdlib.h>

static const char *assert_idle_run(int status)
{
    const char *out = output_of(status, "spvcache precompile --json --progress-json");
    ck_assert_msg(!test_contains(out, "\"progress\""), "%s", out);
    return out;
}

static void assert_noticed(const char *change, const char *words, long compiled)
{
    ck_assert_contains(output_of(0, test_format("%s\nspvcache last game", change)), words);
    const char *out = output_of(0, "spvcache precompile --json --progress-json");
    ck_assert_contains(out, "\"phase\": \"compile\"");
    assert_state(out, "ready");
    assert_number(out, "compiled", compiled);
    assert_state(assert_idle_run(0), "ready");
}

START_TEST(each_change_is_noticed_once)
{
    assert_noticed("record game", "not precompiled", 2);
    assert_noticed("rm -r cache", "cache has been emptied", 2);
    assert_noticed("rm -r cache/*/??", "may have dropped some", 2);
    assert_noticed("LAST_VALUE=7 play game", "the recording has changed", 0);
    assert_noticed("spvcache deny add $SPVCACHE_BUILD/tests/driver-shaders/comp.spv; spvcache stop",
                   "the deny list has changed", 3);
    assert_noticed("echo '<driconf/>' >~/.drirc", "their settings have changed", 0);
    assert_noticed("truncate -s 100 $XDG_STATE_HOME/spvcache/*/*/precompiled-*", "not precompiled",
                   0);
    assert_number(output_of(0, "rm ~/.drirc; LAST_VALUE=7 play game"), "compiled", 0);
}
END_TEST

START_TEST(a_driver_that_keeps_nothing_is_never_ready)
{
    const char *out = output_of(1, "MESA_SHADER_CACHE_DISABLE=true play off >/dev/null\n"
                                   "record unwritable; touch cache; spvcache precompile --json");
    ck_assert_int_eq(count_matches(out, "\"state\": \"not_kept\""), 2);
    ck_assert_int_eq(count_matches(assert_idle_run(1), "\"ready\": 0"), 3);
}
END_TEST

/* Mesa counts each entry as a block of 4 KiB, and a pipeline has about two. */
START_TEST(a_small_cache_is_reported_and_not_filled_again_and_again)
{
    setenv("MESA_SHADER_CACHE_MAX_SIZE", "64K", 1);
    const char *out = output_of(1, "LAST_VALUE=40 record large; spvcache precompile --json");
    assert_state(out, "cache_too_small");
    ck_assert_contains(out, "MESA_SHADER_CACHE_MAX_SIZE");
    assert_state(assert_idle_run(1), "cache_too_small");
}
END_TEST

START_TEST(an_older_game_does_not_push_out_the_latest)
{
    setenv("MESA_SHADER_CACHE_MAX_SIZE", "512K", 1);
    const char *out = output_of(1, "FIRST_VALUE=100 LAST_VALUE=200 record older; record latest\n"
                                   "spvcache precompile --json");
    ck_assert_contains(out, "{\"game\": \"latest\", \"state\": \"ready\"");
    ck_assert_contains(out, "{\"game\": \"older\", \"state\": \"cache_");
    assert_idle_run(1);
    assert_number(output_of(0, "play latest"), "compiled", 0);
}
END_TEST

TCase *changes_case(void)
{
    TCase *tests = precompile_case("changes");
    tcase_add_test(tests, each_change_is_noticed_once);
    tcase_add_test(tests, a_driver_that_keeps_nothing_is_never_ready);
    tcase_add_test(tests, a_small_cache_is_reported_and_not_filled_again_and_again);
    tcase_add_test(tests, an_older_game_does_not_push_out_the_latest);
    return tests;
}
