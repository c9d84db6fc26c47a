/* spvcache run: what the program gets, and what is reported about it. */
#include "tests/cli/run.h"
#include "clients/lib/tally.h"

#include <stdlib.h>

#define LAYERS "/share/vulkan/implicit_layer.d"
#define MANIFEST LAYERS "/VkLayer_spvcache.json"

/* As assert_prints, with the test's folder left out of the output. */
#define assert_prints_here(script, expected)                                                       \
    assert_prints(test_format("{ %s; } | sed \"s|$(pwd -P)||g\"", script), expected)

START_TEST(arguments_and_streams_are_the_programs)
{
    const char *run = run_mode(_i);
    assert_prints(test_format("%s -- printf '[%%s]' 'a b' '' '$HOME;*' -- --help", run),
                  "[a b][][$HOME;*][--][--help]");
    assert_prints(test_format("%s printf '[%%s]' --report A=1", run), "[--report][A=1]");
    assert_prints(test_format("%s --app 'my game' -- A='1 2' printenv A SPVCACHE_APP", run),
                  "1 2\nmy game\n");
    assert_prints(test_format("echo in | %s cat", run), "in\n");
    const char *list = "sh -c 'ls /proc/$$/fd' 7</dev/null <&- 2>&-";
    assert_prints(test_format("%s %s", run, list), shell(0, list).out.data);
}

START_TEST(the_exit_status_is_the_programs_or_a_shells)
{
    const char *run = run_mode(_i);
    shell(42, test_format("%s sh -c 'exit 42'", run));
    shell(42, test_format("env --ignore-signal=CHLD %s sh -c 'exit 42'", run));
    ck_assert_contains(shell(127, test_format("%s no-such-program", run)).err.data,
                       "cannot run 'no-such-program'");
    ck_assert_contains(shell(126, test_format("%s ./a.spv", run)).err.data, "Permission denied");
    ck_assert_contains(shell(2, test_format("%s --", run)).err.data, "no program");
    ck_assert_contains(shell(2, test_format("%s A=1", run)).err.data, "no program");
}

START_TEST(the_layer_is_found_from_the_real_executable)
{
    /* A build folder, then an installed tree. */
    const char *programs = _i == 0 ? "p" : "p/bin";
    shell(0, test_format("mkdir -p p/bin p" LAYERS "; touch p" MANIFEST ";"
                         "cp $SPVCACHE_BUILD/spvcache %s; ln -s %s/spvcache link",
                         programs, programs));
    /* The mounts hide any spvcache that is installed on this machine. */
    assert_prints_here("unshare --map-root-user --mount sh -ec '"
                       "for data in /usr/local/share/vulkan /usr/share/vulkan; do"
                       "  test ! -d $data || mount -t tmpfs none $data; done;"
                       "env -u XDG_DATA_DIRS ./link run printenv SPVCACHE XDG_DATA_DIRS' 2>&1",
                       "1\n/p/share:/usr/local/share:/usr/share\n");
    assert_prints_here("mkdir other; cp -r p/share other; XDG_DATA_DIRS=$(pwd -P)/other/share "
                       "./link run ./link run printenv XDG_DATA_DIRS 2>&1",
                       "/p/share:/other/share:/p/share/.\n");
    assert_prints_here(
        "SPVCACHE_SOCKET=s/socket XDG_DATA_DIRS=/a:/b VK_INSTANCE_LAYERS=other "
        "PRESSURE_VESSEL_FILESYSTEMS_RW=/games VK_IMPLICIT_LAYER_PATH=/c "
        "SPVCACHE_DIR=cache SPVCACHE_DUMP=new/dump SPVCACHE_LOG=logs/log "
        "./link run ./link run printenv XDG_DATA_DIRS VK_INSTANCE_LAYERS "
        "VK_IMPLICIT_LAYER_PATH PRESSURE_VESSEL_FILESYSTEMS_RW SPVCACHE_SOCKET "
        "SPVCACHE_DUMP 2>&1; test -d new/dump; SPVCACHE_SOCKET=s/socket spvcache stop",
        "/p/share:/a:/b\nother\n/p" LAYERS ":/c\n/games:/s:/p:/new/dump:/logs\n"
        "/s/socket\n/new/dump\n");
}

START_TEST(a_log_that_is_no_file_is_not_made_a_path)
{
    assert_prints("for log in 0 1 stderr; do SPVCACHE_LOG=$log spvcache run printenv SPVCACHE_LOG; "
                  "done",
                  "0\n1\nstderr\n");
}

START_TEST(a_missing_layer_is_named)
{
    shell(0, "mkdir bin; cp $SPVCACHE_BUILD/spvcache bin");
    setenv("XDG_DATA_DIRS", test_temp_dir(), 1);
    ck_assert_contains(shell(0, "bin/spvcache run true").err.data, "the layer is not installed");
    assert_prints("mkdir -p .local" LAYERS "; touch .local" MANIFEST ";"
                  "HOME=$PWD XDG_DATA_HOME= bin/spvcache run true 2>&1",
                  "");
}

START_TEST(when_disabled_nothing_is_touched)
{
    shell(0, "export SPVCACHE_DISABLE=; diff <(env -u _) <(spvcache run env -u _)");
    ck_assert_contains(
        shell(1, "spvcache run --report SPVCACHE_DISABLE=1 printenv SPVCACHE").err.data,
        "SPVCACHE_DISABLE is set");
    shell(1, "spvcache stats");
}

START_TEST(the_report_adds_up_the_tally)
{
    Tally tally = {TALLY_VERSION,
                   {[TALLY_SHADERS] = 3,
                    [TALLY_REQUESTS] = 4,
                    [TALLY_VARIANTS] = 1,
                    [TALLY_HITS] = 1,
                    [TALLY_OPTIMIZED] = 2,
                    [TALLY_UNCHANGED] = 1,
                    [TALLY_UNANSWERED] = 1,
                    [TALLY_FALLBACKS] = 1,
                    [TALLY_IN_BYTES] = 6144,
                    [TALLY_OUT_BYTES] = 2048,
                    [TALLY_WAITED_NANOSECONDS] = 252000000}};
    test_write_file("some", &tally, sizeof tally);
    TestRun run = shell(3, "spvcache run --json spvcache run --report sh -c '"
                           "cat some 1<>$SPVCACHE_TALLY; echo $SPVCACHE_TALLY >path; exit 3'");
    ck_assert_str_eq(run.out.data, "");
    ck_assert_contains(run.err.data,
                       "3 shaders seen in 4 requests: 1 cache hit; 2 optimized, 1 unchanged, "
                       "1 unanswered; 4.0 KiB saved of 6.0 KiB; 252.0 ms spent waiting\n");
    ck_assert_contains(run.err.data,
                       "{\"shaders\": 3, \"requests\": 4, \"variants\": 1, \"hits\": 1, "
                       "\"optimized\": 2, \"unchanged\": 1, \"unanswered\": 1, \"fallbacks\": 1, "
                       "\"in_bytes\": 6144, \"out_bytes\": 2048, \"saved_bytes\": 4096, "
                       "\"waited_seconds\": 0.252000000}\n");
    shell(1, "test -e $(<path)");
}

START_TEST(a_vulkan_program_goes_through_the_cache)
{
    setenv("GALLIVM_PERF", "nopt", 0);           /* lavapipe then compiles twice as fast */
    setenv("ASAN_OPTIONS", "detect_leaks=0", 1); /* the driver has some */
    const char *script = "cp $SPVCACHE_BUILD/tests/layer-shaders/{vert,frag,comp}.spv .\n"
                         "spvcache run --json -- $SPVCACHE_BUILD/tests/vulkan-app . 5";
    TestRun first = shell(0, script);
    ck_assert_contains(first.err.data, "{\"shaders\": 3,");
    ck_assert_contains(first.err.data, "\"unchanged\": 0, \"unanswered\": 0, \"fallbacks\": 0");
    assert_prints("spvcache get vert.spv -o b.spv --json | grep -c '\"cache\": \"hit\"'", "1\n");
}

TCase *run_case(void)
{
    TCase *tests = cli_daemon_case("run");
    tcase_add_loop_test(tests, arguments_and_streams_are_the_programs, 0, RUN_MODES);
    tcase_add_loop_test(tests, the_exit_status_is_the_programs_or_a_shells, 0, RUN_MODES);
    tcase_add_loop_test(tests, the_layer_is_found_from_the_real_executable, 0, 2);
    tcase_add_test(tests, a_log_that_is_no_file_is_not_made_a_path);
    tcase_add_test(tests, a_missing_layer_is_named);
    tcase_add_test(tests, when_disabled_nothing_is_touched);
    tcase_add_test(tests, the_report_adds_up_the_tally);
    tcase_add_test(tests, a_vulkan_program_goes_through_the_cache);
    return tests;
}
