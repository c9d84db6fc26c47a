/* Searches that go by how the program ends. */
#include "tests/bisect_run/fixture.h"

#include <signal.h>
#include <unistd.h>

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
    assert_guilty(search(solvable[_i].option, solvable[_i].script, ""), solvable[_i].guilty);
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
    TestRun run = search("--json", unsolvable[_i].script, "");
    ck_assert_int_eq(run.status, 1);
    ck_assert_str_eq(run.out.data, unsolvable[_i].report);
    ck_assert_uint_eq(test_find_files(".", "").count, 0);
}
END_TEST

START_TEST(a_program_that_hangs_is_stopped)
{
    /* Every round hangs, so a slow machine changes nothing. */
    TestRun run = search("--timeout=0.05", "exec sleep 1000", "");
    ck_assert_int_eq(run.status, 1);
    ck_assert_contains(run.err.data, "had to be stopped");
}
END_TEST

START_TEST(a_signal_ends_the_program_and_its_children)
{
    /* They hold standard error open, so `cat` returns only once they are gone. */
    const char *const *command =
        search_command(NULL, "load vert; sleep 1000 & kill -TERM $PPID; wait");
    TestRun run =
        test_run(TEST_ARGS("sh", "-c", "{ \"$@\"; echo status $?; } 2>&1 | cat", "sh", command[0],
                           command[1], command[2], command[4], command[5], command[6], command[7]));
    ck_assert_contains(run.out.data, test_format("status %d", 128 + SIGTERM));
}
END_TEST

START_TEST(the_list_and_the_dump_are_shared_with_a_container)
{
    TestRun run = search(NULL,
                         "load vert; case $PRESSURE_VESSEL_FILESYSTEMS_RW in "
                         "*\"${SPVCACHE_ONLY%/*}\"*\"$SPVCACHE_DUMP\"*) changed vert;; esac",
                         "");
    assert_guilty(run, TEST_ARGS("vert"));
}
END_TEST

START_TEST(a_full_disk_stops_the_search)
{
    const char *script = "mount -t tmpfs -o size=1M none $TMPDIR || exit 9\n"
                         "exec $0 bisect --run -- true";
    TestRun run =
        test_run(TEST_ARGS("unshare", "-r", "--mount", "sh", "-c", script, test_built("spvcache")));
    ck_assert_int_eq(run.status, 1);
    ck_assert_contains(run.err.data, "too full for the shaders");
}
END_TEST

START_TEST(no_file_is_written_through_a_link_out_of_the_folder)
{
    static const char *const endings[] = {".spv", ".opt.spv", ".options"};
    const char *script = "load plain; changed plain";
    assert_guilty(search(NULL, script, ""), TEST_ARGS("plain"));
    const char *hash = saved_hash(shader_path("plain"));
    const char *outside = test_temp_path("outside");
    test_write_text(outside, "old");
    for (int i = 0; i < TEST_COUNT(endings); i++) {
        const char *name = test_format("%s%s", hash, endings[i]);
        unlink(name);
        ck_assert_int_eq(symlink(outside, name), 0);
        TestRun run = search(NULL, script, "");
        ck_assert_int_eq(run.status, 1);
        ck_assert_contains(run.err.data, test_format("%s: a link leads to", name));
        ck_assert_contains(run.err.data, test_format("guilty shader %s are incomplete", hash));
        ck_assert_str_eq(test_read_file(outside).data, "old");
        ck_assert_int_eq(unlink(name), 0);
    }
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
    {{"--", "TMPDIR=/proc", "true"}, 1, "cannot make a temporary folder in /proc"},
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
    TCase *tcase = search_case("status");
    tcase_add_loop_test(tcase, the_guilty_shaders_are_found, 0, TEST_COUNT(solvable));
    tcase_add_loop_test(tcase, a_search_that_finds_nothing_says_why, 0, TEST_COUNT(unsolvable));
    tcase_add_test(tcase, a_program_that_hangs_is_stopped);
    tcase_add_test(tcase, a_signal_ends_the_program_and_its_children);
    tcase_add_test(tcase, a_full_disk_stops_the_search);
    tcase_add_test(tcase, no_file_is_written_through_a_link_out_of_the_folder);
    tcase_add_test(tcase, the_list_and_the_dump_are_shared_with_a_container);
    tcase_add_loop_test(tcase, a_search_that_cannot_begin_says_why, 0, TEST_COUNT(refused));
    return tcase;
}
