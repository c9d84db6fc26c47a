/* Each program and command has a page that says all that its --help does. */
#include "tests/manual/manual.h"

#include <stdlib.h>
#include <string.h>

static const char *const programs[] = {"spvcache", "spvcached", "spvcache-opt", "spvcache-reduce"};

static char *without_spaces(const char *text)
{
    char *squeezed = test_alloc(strlen(text) + 1);
    for (char *end = squeezed; *text; text++)
        if (*text != ' ' && *text != '\n')
            *end++ = *text;
    return squeezed;
}

/* `command` may be NULL. */
static void assert_page_has_help(const char *program, const char *command)
{
    test_require_tool("man");
    setenv("MANPATH", test_built("share/man"), 1);
    setenv("LC_ALL", "C.UTF-8", 1);
    TestRun man = test_run_ok(TEST_ARGS("man", "--warnings", program, command));
    ck_assert_str_eq(man.err.data, "");
    const char *page = without_spaces(man.out.data);

    char *help = test_run_ok(command ? TEST_ARGS(test_built(program), command, "--help")
                                     : TEST_ARGS(test_built(program), "--help"))
                     .out.data;
    ck_assert_contains(help, "Usage: ");
    for (const char *line = NULL; (line = strsep(&help, "\n"));) {
        bool has_label = strncmp(line, "Usage:", 6) == 0 || strncmp(line, "Example", 7) == 0;
        const char *text = without_spaces(has_label ? strchr(line, ':') + 1 : line);
        ck_assert_msg(strcasestr(page, text) || line[strlen(line) - 1] == ':',
                      "the page of %s %s lacks: %s", program, command ? command : "", line);
    }
}

START_TEST(each_program_has_its_page)
{
    assert_page_has_help(programs[_i], NULL);
}
END_TEST

START_TEST(each_command_has_its_page)
{
    char *help = test_run_ok(TEST_ARGS(test_built("spvcache"), "--help")).out.data;
    ck_assert_contains(help, "Commands:\n");
    char *rows = strstr(help, "Commands:\n") + strlen("Commands:\n");
    int count = 0;
    for (char *row = NULL; (row = strsep(&rows, "\n")) && *row == ' '; count++)
        assert_page_has_help("spvcache", strtok(row, " "));
    ck_assert_int_gt(count, 10);
}
END_TEST

START_TEST(mandoc_has_no_warning)
{
    test_require_tool("mandoc");
    TestRun lint = test_run(TEST_ARGS("sh", "-c", "mandoc -Tlint -Wwarning \"$0\"/man1/*.1 2>&1",
                                      test_built("share/man")));
    ck_assert_str_eq(lint.out.data, "");
    ck_assert_int_eq(lint.status, 0);
}
END_TEST

TCase *pages_case(void)
{
    TCase *tests = test_case("pages");
    tcase_add_loop_test(tests, each_program_has_its_page, 0, TEST_COUNT(programs));
    tcase_add_test(tests, each_command_has_its_page);
    tcase_add_test(tests, mandoc_has_no_warning);
    return tests;
}
