/* No failure in a test's shell script may go unnoticed. */
#include "tests/tooling/cases.h"

static const char *const failing[] = {
    "false; true",
    "false | true",
    "echo $(false)",
    "text=$(false; echo x)",
    "diff /dev/null <(false)",
    "fails true; true",
    "fails no-such-program",
    "grep_or_none x /no/such/file",
    "false | grep_or_none x",
};

static const char *const passing[] = {
    "fails false; grep_or_none x /dev/null",
    "test \"$(echo $1)\" = word; echo $(false || true)",
    "if ! true && true; then false; fi; [[ a && b ]]; true",
    "while true; do true && break; done; ! true || true; ! false",
    "cat <<EOF\n! a && b\nEOF\nfind /dev/null ! -type c; true",
};

static const char *const refused[] = {
    "! true; true",
    "true\n  ! true\ntrue",
    "false && true; true",
    "false &&\ntrue\ntrue",
    "for i in 1; do ! true; done",
    "bash -ec '! true; true'",
    "cat <<EOF\nEOF\n! true\ntrue",
};

START_TEST(a_failure_ends_the_script)
{
    ck_assert_msg(test_script(failing[_i], NULL).status == 1, "passed: %s", failing[_i]);
}

START_TEST(a_sound_script_passes)
{
    test_script_ok(passing[_i], TEST_ARGS("word"));
}

START_TEST(a_check_that_cannot_fail_is_refused)
{
    ck_assert_msg(test_unchecked_statement(refused[_i]), "accepted: %s", refused[_i]);
}

TCase *test_scripts_case(void)
{
    TCase *tests = test_case("test_scripts");
    tcase_add_loop_test(tests, a_failure_ends_the_script, 0, TEST_COUNT(failing));
    tcase_add_loop_test(tests, a_sound_script_passes, 0, TEST_COUNT(passing));
    tcase_add_loop_test(tests, a_check_that_cannot_fail_is_refused, 0, TEST_COUNT(refused));
    return tests;
}
