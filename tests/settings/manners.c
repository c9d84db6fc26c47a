/* Examples, suggestions, colour and progress. */
#include "tests/settings/cases.h"

#include <stdlib.h>
#include <string.h>

/* Their inputs are missing, so most end at once. Wrong usage is found before that, and is 2. */
static void assert_example_parses(const char *command)
{
    const char *help = shell(0, test_format("spvcache %s --help", command)).out.data;
    const char *example = strstr(help, "\nExample: ");
    ck_assert_msg(example, "%s has no example", command);
    char *rest = test_format("%s", example + strlen("\nExample: "));
    /* Only our own part is run, and only inside the scratch folder. */
    const char *line = strsep(&rest, "\n|;&<>");
    ck_assert_msg(!test_contains(line, " /"), "an example needs relative paths: %s", line);
    ck_assert_contains(line, test_format("spvcache %s", command));
    TestRun run = test_run(TEST_ARGS("timeout", "3", "bash", "-c", line));
    ck_assert_msg(run.status != 2 && run.status <= 124 && !test_contains(run.err.data, "--help'"),
                  "status %d from %s\n%s", run.status, line, run.err.data);
}

START_TEST(every_command_has_an_example_that_parses)
{
    shell(0, "mkdir bin; ln -s /bin/true bin/vkcube");
    setenv("PATH", test_format("bin:%s", getenv("PATH")), 1);
    char *names = shell(0, "spvcache --help | grep -oP '^  \\K[a-z]+'").out.data;
    ck_assert_int_ge(count_matches(names, "\n"), 12);
    for (const char *name; *(name = strsep(&names, "\n"));)
        assert_example_parses(name);
}

START_TEST(a_slip_gets_a_suggestion)
{
    static const char *const slips[][2] = {
        {"spvcache stast", "did you mean 'stats'?"},
        {"spvcache wram a.spv", "did you mean 'warm'?"},
        {"spvcache optimize a.spv", "did you mean 'opt'?"},
        {"spvcache help VERIFY", "did you mean 'verify'?"},
        {"spvcache --config", "did you mean 'config'?"},
        {"spvcache version", "did you mean '--version'?"},
        {"spvcache frobnicate", "'spvcache --help' lists the commands"},
        {"spvcache ''", "'spvcache --help' lists the commands"},
        {"spvcache $(printf %05000d 0)", "'spvcache --help' lists the commands"},
        {"spvcache opt a.spv --outdir=x", "did you mean '--out-dir'?"},
        {"spvcache opt a.spv -strip-debug", "did you mean '--strip-debug'?"},
        {"spvcache opt a.spv --sede 1", "unknown option '--sede'\n"},
        {"spvcache config size", "did you mean 'max-size'?"},
        {"spvcache config max-size 4G", "values are set in the file"},
        {"spvcache config --workers 0", "--workers takes a number"},
        {"spvcached --max_size=1G", "did you mean --max-size?"},
    };
    for (int i = 0; i < TEST_COUNT(slips); i++)
        ck_assert_contains(shell(2, slips[i][0]).err.data, slips[i][1]);
}

START_TEST(timeout_flags_take_units)
{
    ck_assert_contains(
        shell(1, "spvcache reduce a.spv -o b --timeout '20 ms' -- sh -c 'sleep 60'").err.data,
        "timed out on a.spv");
    ck_assert_contains(shell(2, "spvcache verify a.spv --timeout 2days").err.data, "to 24h");
}

static const char *screen_of(const char *variables, const char *command)
{
    return on_terminal(0, test_format("{ NO_COLOR= %s %s; }", variables, command));
}

START_TEST(colour_is_for_terminals_that_want_it)
{
    ck_assert_contains(screen_of("", "spvcache config --workers 3"), "\033[32m3\033[0m");
    static const char *const plain[][2] = {
        {"NO_COLOR=1", "spvcache config"},
        {"TERM=dumb", "spvcache config"},
        {"", "spvcache config | cat"},
        {"", "spvcache config --json"},
    };
    for (int i = 0; i < TEST_COUNT(plain); i++) {
        const char *screen = screen_of(plain[i][0], plain[i][1]);
        ck_assert_contains(screen, "max-size");
        ck_assert(!test_contains(screen, "\033"));
    }
}

START_TEST(progress_is_for_terminals)
{
    const char *reduce = "spvcache reduce a.spv -o b --step-limit 1 -- true";
    ck_assert_contains(screen_of("NO_COLOR=1", reduce), "tests run");
    const char *screen = screen_of("", test_format("%s 2>errors", reduce));
    ck_assert(!test_contains(screen, "\033"));
    ck_assert_str_eq(test_read_file("errors").data, "");
    screen = screen_of("TERM=dumb", "spvcache opt . --out-dir out");
    ck_assert_contains(screen, " module");
    ck_assert(!test_contains(screen, "\033"));
}

TCase *manners_case(void)
{
    TCase *tests = cli_daemon_case("manners");
    tcase_add_test(tests, every_command_has_an_example_that_parses);
    tcase_add_test(tests, a_slip_gets_a_suggestion);
    tcase_add_test(tests, timeout_flags_take_units);
    tcase_add_test(tests, colour_is_for_terminals_that_want_it);
    tcase_add_test(tests, progress_is_for_terminals);
    return tests;
}
