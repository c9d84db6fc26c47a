/* Searches that go by how the program ends. */
#include "tests/bisect_run/fixture.h"

#include <signal.h>

static const struct {
    const char *option;
    const char *script;
    const char *guilty[3];
} solvable[] = {
    {"--out-dir=.", LOAD_ALL "changed frag", {"frag"}},
    {NULL, LOAD_ALL "! changed rgen || exit $round", {"rgen"}},
    {NULL, "load vert comp; ! changed comp || kill -KILL $$; load frag plain", {"comp"}},
    {NULL, "load plain; changed plain", {"plain"}},
    {NULL, LOAD_ALL "changed vert && changed rmiss", {"vert", "rmiss"}},
    {NULL, "[ $round = 1 ] && { load vert; exit 0; }; load vert frag; changed frag", {"frag"}},
};

START_TEST(the_guilty_shaders_are_found)
{
    assert_guilty(hunt(solvable[_i].option, solvable[_i].script, ""), solvable[_i].guilty);
}
END_TEST

static const struct {
    const char *script;
    const char *report;
} unsolvable[] = {
    {"echo noise", "{\"verdict\": \"no-shaders\", \"rounds\": 1, \"shaders\": 0}\n"},
    {"SPVCACHE_SOCKET=$STATE/none load vert",
     "{\"verdict\": \"none-optimized\", \"rounds\": 1, \"shaders\": 1}\n"},
    {LOAD_ALL "exit 3", "{\"verdict\": \"ends-alike\", \"rounds\": 2, \"shaders\": 6}\n"},
    {"load vert frag; [ $round = 1 ]",
     "{\"verdict\": \"contradiction\", \"rounds\": 5, \"shaders\": 2}\n"},
    {"load vert frag; exit $round", "{\"verdict\": \"stopped\", \"rounds\": 3, \"shaders\": 2}\n"},
};

START_TEST(a_search_that_finds_nothing_says_why)
{
    TestRun run = hunt("--json", unsolvable[_i].script, "");
    ck_assert_int_eq(run.status, 1);
    ck_assert_str_eq(run.out.data, unsolvable[_i].report);
    ck_assert_uint_eq(test_find_files(".", "").count, 0);
}
END_TEST

START_TEST(a_program_that_hangs_is_stopped)
{
    /* Every round hangs, so a slow machine changes nothing. */
    TestRun run = hunt("--timeout=0.05", "exec sleep 1000", "");
    ck_assert_int_eq(run.status, 1);
    ck_assert_contains(run.err.data, "had to be stopped");
}
END_TEST

START_TEST(a_signal_ends_the_program_and_its_children)
{
    /* They hold standard error open, so `cat` returns only once they are gone. */
    const char *const *command =
        hunt_command(NULL, "load vert; sleep 1000 & kill -TERM $PPID; wait");
    TestRun run =
        test_run(TEST_ARGS("sh", "-c", "{ \"$@\"; echo status $?; } 2>&1 | cat", "sh", command[0],
                           command[1], command[2], command[4], command[5], command[6], command[7]));
    ck_assert_contains(run.out.data, test_format("status %d", 128 + SIGTERM));
}
END_TEST

START_TEST(the_list_is_shared_with_a_container)
{
    TestRun run = hunt(NULL,
                       "load vert; case $PRESSURE_VESSEL_FILESYSTEMS_RW in "
                       "*\"${SPVCACHE_ONLY%/*}\"*) changed vert;; esac",
                       "");
    assert_guilty(run, TEST_ARGS("vert"));
}
END_TEST

static const struct {
    const char *words[4];
    int status;
    const char *message;
} refused[] = {
    {{"--"}, 2, "no program"},
    {{"in.spv", "--", "true"}, 2, "takes no input"},
    {{"--freeze", "--", "true"}, 2, "optimizer"},
    {{"--ask", "--by-status", "--", "true"}, 2, "not both"},
    {{"--", "./absent"}, 1, "cannot run './absent'"},
    {{"--", "SPVCACHE_DISABLE=1", "true"}, 1, "SPVCACHE_DISABLE"},
    {{"--", "TMPDIR=/proc", "true"}, 1, "cannot search without a temporary folder"},
    {{"--out-dir=/dev/null/x", "--", "true"}, 1, "cannot write to /dev/null/x"},
};

START_TEST(a_search_that_cannot_begin_says_why)
{
    const char *const *words = refused[_i].words;
    TestRun run = test_run(TEST_ARGS(test_built("spvcache"), "bisect", "--run", words[0], words[1],
                                     words[2], words[3]));
    ck_assert_int_eq(run.status, refused[_i].status);
    ck_assert_contains(run.err.data, refused[_i].message);
}
END_TEST

TCase *status_case(void)
{
    TCase *tcase = hunt_case("status");
    tcase_add_loop_test(tcase, the_guilty_shaders_are_found, 0, TEST_COUNT(solvable));
    tcase_add_loop_test(tcase, a_search_that_finds_nothing_says_why, 0, TEST_COUNT(unsolvable));
    tcase_add_test(tcase, a_program_that_hangs_is_stopped);
    tcase_add_test(tcase, a_signal_ends_the_program_and_its_children);
    tcase_add_test(tcase, the_list_is_shared_with_a_container);
    tcase_add_loop_test(tcase, a_search_that_cannot_begin_says_why, 0, TEST_COUNT(refused));
    return tcase;
}
