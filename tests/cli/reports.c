/* JSON lines, messages and the progress bar. */
#include "tests/cli/cli.h"

#include <stdlib.h>
#include <unistd.h>

/* Python reads the one line in the file `report` as `r`, and prints the expression. */
static const char *from_report(const char *expression)
{
    const char *program = test_format(
        "import json; r = json.load(open('report', encoding='utf-8')); print(%s, end='')",
        expression);
    return test_run_ok(TEST_ARGS("python3", "-c", program)).out.data;
}

START_TEST(json_has_the_promised_keys)
{
    shell(0, "spvcache opt a.spv -o b.spv --json >report");
    ck_assert_str_eq(from_report("r.pop('seconds') > 0, r"),
                     test_format("True {'file': 'a.spv', 'status': 'optimized', 'reason': '', "
                                 "'in_bytes': %zu, 'out_bytes': %zu, 'fallback': False}",
                                 sample.size, optimized.size));
    shell(1, "echo junk | spvcache opt - -o b.spv --json >report");
    ck_assert_str_eq(from_report("r['file'], r['status'], r['in_bytes'], r['out_bytes']"),
                     "- invalid 5 0");
}

START_TEST(json_stays_out_of_a_module_on_standard_output)
{
    TestRun run = shell(0, "spvcache opt a.spv -o - --json");
    ck_assert(test_bytes_equal(run.out, optimized));
    ck_assert_contains(run.err.data, "\"status\": \"optimized\"");
}

START_TEST(a_module_left_alone_is_copied_and_the_reason_given)
{
    TestBytes module = test_assemble("OpCapability Shader\nOpCapability Linkage\n"
                                     "OpExtension \"SPV_TEST_unheard_of\"\n"
                                     "OpMemoryModel Logical GLSL450\n",
                                     NULL);
    test_write_file("odd.spv", module.data, module.size);
    ck_assert_contains(shell(0, "spvcache opt odd.spv -o b.spv").err.data, "odd.spv: unchanged: ");
    assert_holds("b.spv", module);
}

START_TEST(odd_names_stay_text)
{
    test_write_text(
        "q\"\\\n\033[m\xc3\xa9\xc2\x9b\xff\xed\xa0\x80\xc0\xaf\xf4\x90\x80\x80\xf0\x9f\x8e\xae%s."
        "spv",
        "junk");
    TestRun run = shell(1, "spvcache opt q* -o b.spv --json >report");
    ck_assert_contains(run.err.data,
                       "q\"\\\\x0a\\x1b[m\xc3\xa9\\xc2\\x9b\\xff\\xed\\xa0\\x80\\xc0\\xaf"
                       "\\xf4\\x90\\x80\\x80\xf0\x9f\x8e\xae%s.spv: ");
    ck_assert_str_eq(from_report("(name := __import__('glob').glob(b'q*')[0]).hex() == "
                                 "r['file_hex'], name.decode(errors='replace') == r['file']"),
                     "True True");
}

START_TEST(the_progress_bar_shows_on_a_terminal_only)
{
    write_modules("in", 3);
    setenv("TERM", "xterm", 1);
    ck_assert_str_eq(shell(0, "spvcache opt in --out-dir out").err.data, "");

    const char *shown = on_terminal(0, "spvcache opt in --out-dir out");
    ck_assert_contains(shown, "] 0/3");
    ck_assert_contains(shown, "\r\033[K3 modules in ");
}

TCase *reports_case(void)
{
    TCase *tests = cli_case("reports");
    tcase_add_test(tests, json_has_the_promised_keys);
    tcase_add_test(tests, json_stays_out_of_a_module_on_standard_output);
    tcase_add_test(tests, a_module_left_alone_is_copied_and_the_reason_given);
    tcase_add_test(tests, odd_names_stay_text);
    tcase_add_test(tests, the_progress_bar_shows_on_a_terminal_only);
    return tests;
}
