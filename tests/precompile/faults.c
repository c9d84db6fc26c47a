/* Pipelines that crash or hang the driver. */
#include "tests/precompile/fixture.h"

START_TEST(a_faulty_pipeline_is_skipped_and_remembered_and_the_rest_go_on)
{
    const char *out = output_of(1, "LAST_VALUE=12 record game; use_faults\n"
                                   "touch crash-7 crash-once-9 hang-11\n"
                                   "spvcache precompile --json -j 1 --timeout 1s");
    assert_state(out, "partly_ready");
    assert_number(out, "ready", 6);
    assert_number(out, "skipped", 2);
    ck_assert_contains(out, "\"kind\": \"crashed\"");
    ck_assert_contains(out, "\"kind\": \"timed_out\"");
    assert_number(output_of(0, "LAST_VALUE=12 play game"), "compiled", 2);

    out = output_of(1, "rm -r cache; spvcache precompile --json");
    assert_number(out, "compiled", 6);
    assert_number(out, "skipped", 2);
    out = output_of(0, "spvcache precompile --json --retry");
    assert_number(out, "compiled", 2);
    assert_state(out, "ready");
}
END_TEST

START_TEST(a_child_that_is_killed_from_outside_blames_no_pipeline)
{
    const char *out = output_of(0, "record game; use_faults; touch hold-6\n"
                                   "spvcache precompile --json -j 1 &\n"
                                   "for time in first second; do\n"
                                   "  await test -s held-6; child=$(<held-6); rm held-6\n"
                                   "  kill -KILL $child\n"
                                   "done\n"
                                   "rm hold-6; wait $!");
    assert_state(out, "ready");
    assert_number(output_of(0, "play game"), "compiled", 0);
}
END_TEST

TCase *faults_case(void)
{
    TCase *tests = precompile_case("faults");
    tcase_add_test(tests, a_faulty_pipeline_is_skipped_and_remembered_and_the_rest_go_on);
    tcase_add_test(tests, a_child_that_is_killed_from_outside_blames_no_pipeline);
    return tests;
}
