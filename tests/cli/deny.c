/* spvcache deny, as a user meets it. The daemon's suite has tickets, jobs in flight and crashes. */
#include "tests/cli/cli.h"

#include <stdlib.h>

/* In a script. */
#define ZEROS "00000000000000000000000000000000"
#define DENIED "\"$SPVCACHE_DIR\"/denied"

static void assert_denied(void)
{
    ck_assert_contains(shell(0, "spvcache get a.spv -o b.spv").err.data, "denied by the user");
    assert_holds("b.spv", sample);
}

static void assert_allowed(void)
{
    shell(0, "spvcache get a.spv -o b.spv");
    assert_holds("b.spv", optimized);
}

START_TEST(a_denial_outlasts_everything_but_remove)
{
    assert_allowed();
    shell(0, "spvcache deny add - <a.spv");
    assert_denied();
    shell(0, "spvcache clear; spvcache stop; echo junk >\"$SPVCACHE_DIR\"/cache.mdb");
    assert_denied();
    ck_assert_int_eq(statistic("damaged"), 1);
    shell(0, "spvcache deny get a.spv -o - | cmp - a.spv");

    shell(0, "spvcache stop; truncate -s 100 " DENIED "/*");
    ck_assert_contains(shell(0, "spvcache deny list").out.data, "not known");
    assert_denied();
    shell(0, "spvcache deny remove a.spv; spvcache stop");
    assert_allowed();
}

START_TEST(a_hash_may_come_before_its_shader)
{
    shell(0, "spvcache deny add a.spv | cut -d' ' -f2 >hash; spvcache deny remove $(<hash);"
             "spvcache deny add $(tr a-f A-F <hash) --note $'\"wet\"\\n\\e[2J'");
    ck_assert_contains(shell(1, "spvcache deny get $(<hash) -o c.spv").err.data, "not known");
    assert_denied();
    shell(0, "until spvcache deny get $(head -c 5 hash) -o c.spv; do sleep 0.01; done");
    assert_holds("c.spv", sample);
    ck_assert_contains(shell(0, "spvcache deny list").out.data, "\"wet\"\\x0a\\x1b[2J\n");
    ck_assert_contains(shell(0, "spvcache deny add a.spv; spvcache deny list --json").out.data,
                       "\"note\": \"\\\"wet\\\"\\u000a\\u001b[2J\", \"application\": \"spvcache\"");
}

START_TEST(bad_arguments_are_named_and_the_rest_is_done)
{
    const char *errors = shell(1, "echo text >t; spvcache deny add abc ./gone t . a.spv " ZEROS
                                  " 0000000000000000000000000000000f")
                             .err.data;
    ck_assert_contains(errors, "cannot deny abc: no such file, and not a hash of 32");
    ck_assert_contains(errors, "./gone: cannot read: No such file");
    ck_assert_contains(errors, "t: not a SPIR-V module");
    ck_assert_contains(errors, ".: cannot read: Is a directory");
    const char *list = shell(0, "spvcache deny list --json --out-dir out").out.data;
    ck_assert_int_eq(count_matches(list, "\n"), 3);
    shell(0, "cat out/*.spv | cmp - a.spv");

    errors = shell(1, "spvcache deny remove 000000 " ZEROS " " ZEROS " 0001234").err.data;
    ck_assert_contains(errors, "000000: several listed hashes start so");
    ck_assert_contains(errors, ZEROS ": it is not in the deny list");
    ck_assert_contains(errors, "0001234: it is not in the deny list");
    ck_assert_int_eq(count_matches(shell(0, "spvcache deny list --json").out.data, "\n"), 2);
}

START_TEST(a_denial_that_cannot_be_stored_is_an_error)
{
    shell(0, "touch $XDG_STATE_HOME");
    ck_assert_contains(shell(1, "spvcache deny add a.spv").err.data, "denied: Not a directory");
    assert_allowed();
    shell(0, "spvcache stop; rm $XDG_STATE_HOME; touch " DENIED);
    ck_assert_contains(shell(1, "spvcache deny list").err.data, "denied: Not a directory");
    assert_allowed();
}

START_TEST(the_list_is_bounded)
{
    shell(0, "mkdir " DENIED "; cd " DENIED "; touch $(printf \"%032d-$UID \" {0..4095})");
    ck_assert_contains(shell(1, "spvcache deny add a.spv").err.data, "full at 4096");
    shell(0, "spvcache deny remove " ZEROS "; spvcache deny add a.spv a.spv");
    assert_denied();
}

START_TEST(a_newer_format_denies_and_is_left_intact)
{
    shell(0, "spvcache deny add a.spv; spvcache stop; printf 'SPVCDENY\\2\\2\\2\\2' >newer;"
             "cp newer " DENIED "/*; spvcache deny add a.spv --note x");
    assert_denied();
    shell(0, "spvcache stop; cmp newer " DENIED "/*");
}

START_TEST(an_original_is_written_whole_or_not_at_all)
{
    TestRun run = shell(1, "spvcache deny add a.spv;"
                           "(ulimit -f 0; spvcache deny get a.spv -o b.spv 2>&1) | cat");
    ck_assert_contains(run.out.data, "cannot write b.spv: File too large");
    assert_files(".", "a.spv ");
}

TCase *deny_case(void)
{
    TCase *tests = cli_daemon_case("deny");
    tcase_add_test(tests, a_denial_outlasts_everything_but_remove);
    tcase_add_test(tests, a_hash_may_come_before_its_shader);
    tcase_add_test(tests, bad_arguments_are_named_and_the_rest_is_done);
    tcase_add_test(tests, a_denial_that_cannot_be_stored_is_an_error);
    tcase_add_test(tests, the_list_is_bounded);
    tcase_add_test(tests, a_newer_format_denies_and_is_left_intact);
    tcase_add_test(tests, an_original_is_written_whole_or_not_at_all);
    return tests;
}
