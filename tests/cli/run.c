/* spvcache run: what the program gets, and what is reported about it. */
#include "tests/cli/run.h"
#include "clients/lib/tally.h"

#include <stdlib.h>

#define LAYERS "/share/vulkan/implicit_layer.d"
#define MANIFEST LAYERS "/VkLayer_spvcache.json"

/* As assert_prints, with the test's folder left out of the output. */
#define assert_prints_here(script, expected)                                                       \
    assert_prints(test_format("{ %s; } | sed \"s|$(pwd -P)||g\"", script), expected)

void write_counts(const char *path, unsigned pipelines)
{
    Tally tally = {TALLY_VERSION, .counters = {[TALLY_PIPELINES] = pipelines,
                                               [TALLY_DRIVER_HAD] = pipelines - 3,
                                               [TALLY_COMPILED] = 2,
                                               [TALLY_LINKED] = 1,
                                               [TALLY_PREPROCESSED] = 1,
                                               [TALLY_DRIVER_NANOSECONDS] = 1500000000,
                                               [TALLY_WAITED_NANOSECONDS] = 250000000,
                                               [TALLY_SHADERS] = 6,
                                               [TALLY_REQUESTS] = 4,
                                               [TALLY_OPTIMIZED] = 3,
                                               [TALLY_UNCHANGED] = 1,
                                               [TALLY_VARIANTS] = 2,
                                               [TALLY_HITS] = 1,
                                               [TALLY_FALLBACKS] = 1,
                                               [TALLY_IN_BYTES] = 100,
                                               [TALLY_OUT_BYTES] = 160}};
    test_write_file(path, &tally, sizeof tally);
}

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

START_TEST(the_report_has_the_counts)
{
    write_counts("five", 5);
    TestRun run = shell(3, "spvcache run --json spvcache run --report "
                           "sh -c '" COUNT("five") "; exit 3'");
    ck_assert_str_eq(run.out.data, "");
    ck_assert_str_eq(
        run.err.data,
        "spvcache: 5 pipelines: 2 the driver had, 2 compiled, 1 only linked\n"
        "spvcache: 1.5 s in the driver, 250.0 ms waiting for spvcache\n"
        "spvcache: 1 pipeline from preprocessed shaders; 4 requests to the daemon, 1 unchanged\n"
        "{\"pipelines\": 5, \"driver_had\": 2, \"compiled\": 2, \"linked\": 1, \"not_asked\": 0, "
        "\"asking_skipped\": 0, "
        "\"preprocessed\": 1, \"driver_seconds\": 1.500000000, \"waited_seconds\": 0.250000000, "
        "\"shaders\": 6, \"requests\": 4, \"optimized\": 3, \"unchanged\": 1, \"unanswered\": 0, "
        "\"variants\": 2, \"hits\": 1, \"fallbacks\": 1, \"in_bytes\": 100, \"out_bytes\": 160, "
        "\"recorded\": 0, \"record_dropped\": 0, \"record_no_code\": 0, \"record_unknown\": 0, "
        "\"record_unsaved\": 0, \"saved_bytes\": -60, \"unknown_structures\": [], \"game\": "
        "\"sh\"}\n");
}

START_TEST(the_tally_is_private_and_goes_with_the_launch)
{
    assert_prints(AWAIT
                  "spvcache run sh -c 'echo $SPVCACHE_TALLY >path; stat -c %a $SPVCACHE_TALLY';"
                  "await '! ls $(<path)* &>/dev/null'",
                  "600\n");
}

START_TEST(only_a_tally_is_mapped)
{
    write_counts("good", 5);
    shell(0, "head -c -1 good >short; tr s t <good >other; ln -s good link; mkfifo pipe; : >empty");
    static const char *const wrong[] = {"short", "other", "link", "pipe",
                                        "empty", ".",     "none", NULL};
    for (int i = 0; i < TEST_COUNT(wrong); i++)
        ck_assert_ptr_null(tally_open(wrong[i]));
    Tally *first = tally_open("good");
    Tally *second = tally_open("good");
    ck_assert(first && second);
    tally_add(first, TALLY_PIPELINES, UINT32_MAX);
    ck_assert_uint_eq(second->counters[TALLY_PIPELINES], UINT64_C(5) + UINT32_MAX);
    tally_close(first);
    tally_close(second);
}

START_TEST(a_vulkan_program_goes_through_the_cache)
{
    setenv("GALLIVM_PERF", "nopt", 0);           /* lavapipe then compiles twice as fast */
    setenv("ASAN_OPTIONS", "detect_leaks=0", 1); /* the driver has some */
    const char *script = "cp $SPVCACHE_BUILD/tests/layer-shaders/{vert,frag,comp}.spv .\n"
                         "spvcache run --json -- $SPVCACHE_BUILD/tests/vulkan-app . 5";
    TestRun first = shell(0, script);
    ck_assert_contains(first.err.data, "\"shaders\": 3,");
    ck_assert_contains(first.err.data, "\"unchanged\": 0, \"unanswered\": 0,");
    ck_assert_int_eq(number_in_json(first.err.data, "fallbacks"), 0);
    ck_assert_int_eq(number_in_json(first.err.data, "hits"), 0);
    long pipelines = number_in_json(first.err.data, "pipelines");
    ck_assert_int_gt(pipelines, 0);
    ck_assert_int_eq(number_in_json(shell(0, script).err.data, "hits"), 3);
    ck_assert_int_eq(number_in_json(shell(0, "spvcache last --json").out.data, "hits"), 3);
    ck_assert_int_eq(statistic("pipelines"), 2 * pipelines);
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
    tcase_add_test(tests, the_report_has_the_counts);
    tcase_add_test(tests, the_tally_is_private_and_goes_with_the_launch);
    tcase_add_test(tests, only_a_tally_is_mapped);
    tcase_add_test(tests, a_vulkan_program_goes_through_the_cache);
    return tests;
}
