/*
 * Shell scripts in which every command is a check. `bash -e` alone would overlook a failure inside
 * a pipe or $(...), on the left of &&, and the success of a command after `!`.
 */
#include "tests/support/support.h"

#include <regex.h>
#include <string.h>

static const char prelude[] =
    "set -Ee -o pipefail; shopt -s inherit_errexit; "
    "fails() { local status=0; \"$@\" || status=$?; ((status == 1 || status == 2)); }; "
    "grep_or_none() { grep \"$@\" || (($? == 1)); }; ";

/* The status of a substitution is lost unless it is assigned, so the subshell leaves a note. */
#define NOTE_FAILURES "trap '((BASH_SUBSHELL == 0)) || echo \"$BASH_COMMAND\" >>%s' ERR; "

static bool matches(const char *text, const char *pattern)
{
    regex_t regex;
    ck_assert_int_eq(regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB), 0);
    bool found = regexec(&regex, text, 0, NULL, 0) == 0;
    regfree(&regex);
    return found;
}

static bool cannot_fail(const char *statement)
{
    if (!strstr(statement, "! ") && !strstr(statement, "&&"))
        return false;
    bool is_negated = matches(statement, "(^|[{(]|c '|\\b(then|do|else))[[:space:]]*! ");
    bool is_condition =
        matches(statement, "\\b(if|elif|while|until) |\\|\\||\\[\\[.*&&.*]]|"
                           "\\(\\(.*&&.*\\)\\)|&& (break|continue|exec|exit|return)");
    return (is_negated || matches(statement, "&&[[:space:]]")) && !is_condition;
}

/* It ends at a semicolon or a line's end, unless an operator carries it on to the next line. */
static size_t statement_length(const char *text)
{
    size_t length = strcspn(text, ";\n");
    while (length > 0 && text[length] == '\n' && strchr("&|\\", text[length - 1]))
        length += 1 + strcspn(text + length + 1, ";\n");
    return length;
}

const char *test_unchecked_statement(const char *script)
{
    for (;;) {
        size_t length = statement_length(script);
        const char *statement = test_format("%.*s", (int)length, script);
        const char *document_end = strstr(statement, "<<") ? strstr(script, "\nEOF") : NULL;
        script = document_end ? document_end : script + length;
        script += strspn(script, "; \n");
        if (!*script) /* The last one gives the script its status. */
            return NULL;
        if (cannot_fail(statement))
            return statement;
    }
}

const char *const *test_script_command(const char *script, const char *const *arguments)
{
    const char *unchecked = test_unchecked_statement(script);
    ck_assert_msg(!unchecked, "this cannot fail; use `;` for && and `fails` for !: %s", unchecked);
    const char *start[] = {"bash", "-c", test_format("%s%s", prelude, script), "bash"};
    size_t count = 0;
    while (arguments && arguments[count])
        count++;
    const char **command = test_alloc(sizeof start + (count + 1) * sizeof *command);
    memcpy(command, start, sizeof start);
    for (size_t i = 0; i < count; i++)
        command[TEST_COUNT(start) + i] = arguments[i];
    return command;
}

TestRun test_script(const char *script, const char *const *arguments)
{
    if (!strstr(script, "$(") && !strstr(script, "<("))
        return test_run(test_script_command(script, arguments));
    const char *notes = test_temp_path("failed");
    TestRun run =
        test_run(test_script_command(test_format(NOTE_FAILURES "%s", notes, script), arguments));
    if (run.status == 0 && test_file_exists(notes)) {
        char *err =
            test_format("%sfailed in a subshell: %s", run.err.data, test_read_file(notes).data);
        run.err = (TestBytes){err, strlen(err)};
        run.status = 1;
    }
    return run;
}

TestRun test_script_ok(const char *script, const char *const *arguments)
{
    TestRun run = test_script(script, arguments);
    ck_assert_msg(run.status == 0, "status %d from %.1500s\n%.2000s%.2000s", run.status, script,
                  run.out.data, run.err.data);
    return run;
}
