/* Searches that go by the user's answers. */
#include "tests/bisect_run/fixture.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *answers;
    const char *message;
    int status;
} dialogues[] = {
    {"what?\n\n Run again\nYES\nno\ny\ny", "round 5: 1 of 2", 0},
    {"y\nn\nn\nn\ny\ny\ny\n", "an earlier round was misleading", 0},
    {"n\n", "does not show with all shaders", 1},
    {"y\ny\n", "also shows with the original", 1},
    {"y\nn\ny\nn\n", "contradict", 1},
    {"y\nn\nq\n", "stopped before", 1},
    {"y\n", "no more answers", 1},
};

START_TEST(the_answers_decide)
{
    /* `cat` would take the answers if it could. */
    TestRun run = search("--ask", "cat; load vert frag", dialogues[_i].answers);
    ck_assert_contains(run.err.data, dialogues[_i].message);
    ck_assert_int_eq(run.status, dialogues[_i].status);
    ck_assert_uint_eq(test_find_files(".", ".spv").count, run.status == 0 ? 2 : 0);
}
END_TEST

START_TEST(on_a_terminal_it_asks_and_ctrl_c_ends_only_the_round)
{
    static const char answers[] = "y\nn\ny\n";
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    ck_assert_int_eq(write(terminal, answers, strlen(answers)), strlen(answers));
    setenv("TERMINAL", ptsname(terminal), 1);
    const char *const *command =
        search_command(NULL, "load vert; kill -INT $PPID; exec sleep 1000");
    TestRun run = test_run(TEST_ARGS("sh", "-c", "exec env --default-signal \"$@\" <\"$TERMINAL\"",
                                     "sh", command[0], command[1], command[2], command[4],
                                     command[5], command[6], command[7]));
    assert_guilty(run, TEST_ARGS("vert"));
    close(terminal);
}
END_TEST

TCase *asking_case(void)
{
    TCase *tcase = search_case("asking");
    tcase_add_loop_test(tcase, the_answers_decide, 0, TEST_COUNT(dialogues));
    tcase_add_test(tcase, on_a_terminal_it_asks_and_ctrl_c_ends_only_the_round);
    return tcase;
}
