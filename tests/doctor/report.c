/* What doctor prints, and that it leaves everything as it was. */
#include "tests/doctor/fixture.h"

#include <stdlib.h>
#include <string.h>

START_TEST(a_sound_installation_has_no_problem_and_stays_untouched)
{
    const char *state = "find . $(dirname $SPVCACHE_SOCKET)/socket* -printf '%p %s %m %T@\\n'";
    shell(0, FILLED);
    const char *before = shell(0, state).out.data;
    TestRun run =
        shell(0, DRIVERS "SPVCACHE_LOG=log SPVCACHE_DUMP=dump XDG_CACHE_HOME=$PWD/run " NO_SIGCHLD
                         "spvcache doctor");
    ck_assert_str_eq(shell(0, state).out.data, before);
    ck_assert(!test_file_exists(getenv("SPVCACHE_SOCKET")));
    ck_assert_str_eq(run.err.data, "");
    ck_assert_msg(count_matches(run.out.data, "ok       ") == 9, "%s", run.out.data);
    ck_assert_contains(run.out.data, "\nok       layer    the loader loads /");
    ck_assert_contains(run.out.data, "\n\nNo problems.\n");
}
END_TEST

START_TEST(names_stay_text)
{
    const char *name = "\"$PWD/it's \"$'\\e[2J\\xff'";
    const char *script = test_format("touch %s; SPVCACHE_DIR=%s spvcache doctor", name, name);
    const char *out = shell(1, script).out.data;
    ck_assert_contains(out, "it's \\x1b[2J\\xff is not a folder\n           fix    move it away");
    ck_assert_contains(out, "\n\n1 problem.\n");
    ck_assert_ptr_null(strchr(out, '\033'));
    assert_finding(&(Scenario){test_format("%s --json", script), "cache", "problem",
                               "it's \033[2J\xef\xbf\xbd", .fix = "move"});
}
END_TEST

START_TEST(a_fix_can_be_pasted_whatever_the_names)
{
    setenv("SPVCACHE_DIR", test_format("%s/a b'; touch $x [1]", test_temp_dir()), 1);
    assert_finding(
        &(Scenario){"mkdir \"$SPVCACHE_DIR\"; echo x >\"$SPVCACHE_DIR/cache.mdb.damaged\";" DOCTOR,
                    "cache", "note", "set aside", .is_fixed = true});
}
END_TEST

TCase *report_case(void)
{
    TCase *tests = doctor_case("report");
    tcase_add_test(tests, a_sound_installation_has_no_problem_and_stays_untouched);
    tcase_add_test(tests, names_stay_text);
    tcase_add_test(tests, a_fix_can_be_pasted_whatever_the_names);
    return tests;
}
