/* The log, the dump, the tally and the application's name. */
#include "tests/layer/fixture.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define ODD "it's \"odd\" %s%n $(x)\n\x1b[2J"

static void launch_with(const char *variable, const char *value)
{
    setenv(variable, value, 1);
    launch(NULL);
}

/* What the layer writes to standard error during a launch and one call. */
static const char *standard_error_with_log(const char *setting)
{
    const char *path = test_temp_path("stderr");
    int saved = dup(STDERR_FILENO);
    int file = open(path, O_WRONLY | O_CREAT, 0600);
    dup2(file, STDERR_FILENO);
    launch_with("SPVCACHE_LOG", setting);
    assert_route(COMPUTE, VARIANT);
    dup2(saved, STDERR_FILENO);
    close(file);
    close(saved);
    return test_read_file(path).data;
}

START_TEST(the_log_goes_where_it_is_sent)
{
    ck_assert_contains(standard_error_with_log("1"), shader_name("comp"));
    ck_assert_contains(standard_error_with_log("stderr"), shader_name("comp"));
    ck_assert_str_eq(standard_error_with_log(""), "");
    ck_assert_str_eq(standard_error_with_log("0"), "");

    const char *path = test_temp_path(ODD);
    test_write_text(path, "earlier\n");
    ck_assert_str_eq(standard_error_with_log(path), "");
    const char *log = test_read_file(path).data;
    ck_assert_contains(log, "earlier\nspvcache[");
    ck_assert_contains(log, test_format("variant %s.", shader_name("comp")));
    ck_assert_contains(log, ": optimized, hit");
    ck_assert_contains(log, "the driver compiled it, from our code");
    ck_assert_contains(log, " --for-driver --entry main --freeze --spec 7=0x0000000b\n");
}
END_TEST

START_TEST(the_log_gives_reasons_and_keeps_names_as_text)
{
    const char *path = test_temp_path("log");
    setenv("SPVCACHE_APP", ODD, 1);
    launch_with("SPVCACHE_LOG", path);
    Call *call = call_new(&app, COMPUTE, NULL, VALUE);
    call_stage(call, 0)->pName = ODD;
    ck_assert_int_eq(call_make(&app, call).result, VK_SUCCESS);
    call_free(call);
    driver.refuses_pipeline = is_not_original;
    assert_route(COMPUTE, ORIGINAL);
    end_server(SIGTERM);
    assert_route(COMPUTE, ORIGINAL);

    char *log = test_read_file(path).data;
    ck_assert_contains(log, "active in it's \"odd\" %s%n $(x)\\x0a\\x1b[2J\n");
    ck_assert_contains(log, ": invalid");
    ck_assert_contains(log, " --entry 'it'\\''s \"odd\" %s%n $(x)\\x0a\\x1b[2J' --freeze");
    ck_assert_contains(log, "the driver refused");
    ck_assert_contains(log, "no daemon is running");
    ck_assert_ptr_null(strchr(log, '\x1b'));
    for (const char *line; (line = strsep(&log, "\n")) && log;)
        ck_assert_msg(strncmp(line, "spvcache[", strlen("spvcache[")) == 0, "%s", line);
}
END_TEST

static int count_files_holding(TestPaths files, TestBytes bytes)
{
    int count = 0;
    for (size_t i = 0; i < files.count; i++)
        count += test_bytes_equal(test_read_file(files.paths[i]), bytes);
    return count;
}

START_TEST(the_dump_holds_originals_and_results)
{
    const char *folder = test_format("%s/new/%s", test_temp_dir(), ODD);
    launch_with("SPVCACHE_DUMP", folder);
    assert_route(COMPUTE, VARIANT);
    assert_call(call_new(&app, COMPUTE + CHAINED, "plain", VALUE), PLAIN);
    assert_call(call_new(&app, COMPUTE + CHAINED, "small", VALUE), ORIGINAL);
    ck_assert(test_file_exists(test_format("%s/%s.spv", folder, shader_name("small"))));
    const char *stem = test_format("%s/%s", folder, shader_name("plain"));
    ck_assert(test_bytes_equal(test_read_file(test_format("%s.spv", stem)),
                               shader_bytes("plain", ORIGINAL, 0)));
    ck_assert(test_bytes_equal(test_read_file(test_format("%s.opt.spv", stem)),
                               shader_bytes("plain", PLAIN, 0)));
    TestPaths results = test_find_files(folder, ".opt.spv");
    for (int i = 0; i < PIPELINES; i++)
        ck_assert_int_eq(count_files_holding(results, shader_bytes("comp", VARIANT, VALUE + i)), 1);
    ck_assert_str_eq(test_read_file(test_format("%s.options", stem)).data, "--for-driver\n");
    ck_assert_uint_eq(test_find_files(folder, "").count, 3 + 2 * (1 + PIPELINES));
}
END_TEST

START_TEST(the_dump_replaces_a_link_and_spares_its_target)
{
    const char *folder = test_temp_dir();
    const char *elsewhere = test_temp_path("elsewhere");
    const char *path = test_format("%s/%s.spv", folder, shader_name("plain"));
    test_write_text(elsewhere, "old");
    ck_assert_int_eq(symlink(elsewhere, path), 0);
    launch_with("SPVCACHE_DUMP", folder);
    assert_call(call_new(&app, COMPUTE + CHAINED, "plain", VALUE), PLAIN);
    ck_assert(test_bytes_equal(test_read_file(path), shader_bytes("plain", ORIGINAL, 0)));
    ck_assert_str_eq(test_read_file(elsewhere).data, "old");
}
END_TEST

START_TEST(the_tally_counts_each_shader_request_and_pipeline_once)
{
    driver.has_cache = true;
    assert_route(COMPUTE, VARIANT);
    assert_route(COMPUTE + CHAINED, VARIANT);
    size_t in_bytes = shader_bytes("comp", ORIGINAL, 0).size;
    size_t out_bytes =
        shader_bytes("comp", VARIANT, VALUE).size + shader_bytes("comp", VARIANT, VALUE + 1).size;
    const uint64_t expected[TALLY_COUNTERS] = {
        [TALLY_PIPELINES] = 4,
        [TALLY_DRIVER_HAD] = 2,
        [TALLY_COMPILED] = 2,
        [TALLY_PREPROCESSED] = 4,
        [TALLY_SHADERS] = 1,
        [TALLY_REQUESTS] = 4,
        [TALLY_OPTIMIZED] = 4,
        [TALLY_VARIANTS] = 4,
        [TALLY_HITS] = 0,
        [TALLY_IN_BYTES] = 4 * in_bytes,
        [TALLY_OUT_BYTES] = 2 * out_bytes,
    };
    for (TallyCounter i = 0; i < TALLY_COUNTERS; i++)
        if (i == TALLY_DRIVER_NANOSECONDS || i == TALLY_WAITED_NANOSECONDS)
            ck_assert_uint_gt(counted(i), 0);
        else
            ck_assert_msg(counted(i) == expected[i], "counter %d is %d", i, (int)counted(i));

    /* Only what an earlier launch stored is a hit. */
    launch(NULL);
    assert_route(COMPUTE, VARIANT);
    ck_assert_uint_eq(counted(TALLY_HITS), PIPELINES);
}
END_TEST

START_TEST(places_that_cannot_be_written_do_no_harm)
{
    const char *file = test_temp_path("file");
    test_write_text(file, "");
    setenv("SPVCACHE_LOG", test_format("%s/log", file), 1);
    launch_with("SPVCACHE_DUMP", test_format("%s/dump", file));
    assert_route(COMPUTE, VARIANT);
}
END_TEST

/* In a child, because Check could not report under the limit. */
START_TEST(a_closed_pipe_and_a_size_limit_raise_no_signal)
{
    const char *folder = test_temp_dir();
    setenv("SPVCACHE_DUMP", folder, 1);
    setenv("SPVCACHE_LOG", "stderr", 1);
    const char *layer = test_built("libVkLayer_spvcache.so");
    Digest expected = shader_digest("comp", VARIANT, VALUE);
    pid_t child = fork();
    if (child == 0) {
        int ends[2];
        require(pipe(ends) == 0 && dup2(ends[1], STDERR_FILENO) >= 0 && close(ends[0]) == 0);
        require(setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0}) == 0);
        App limited = app_start(layer, NULL);
        Outcome outcome = call_make(&limited, call_new(&limited, COMPUTE, NULL, VALUE));
        _exit(outcome.stages[0].code != expected);
    }
    ck_assert_int_eq(test_wait(child), 0);
    ck_assert_uint_eq(test_find_files(folder, "").count, 0);
}
END_TEST

START_TEST(statistics_name_the_application)
{
    assert_route(COMPUTE, VARIANT);
    launch_with("SPVCACHE_APP", "A \"Game\"");
    assert_route(COMPUTE, VARIANT);
    const char *stats = test_run_ok(TEST_ARGS(test_built("spvcache"), "stats", "--json")).out.data;
    ck_assert_contains(stats, "\"layer\"");
    ck_assert_contains(stats, "\"A \\\"Game\\\"\"");
}
END_TEST

TCase *reports_case(void)
{
    TCase *tcase = layer_case("reports");
    tcase_add_test(tcase, the_log_goes_where_it_is_sent);
    tcase_add_test(tcase, the_log_gives_reasons_and_keeps_names_as_text);
    tcase_add_test(tcase, the_dump_holds_originals_and_results);
    tcase_add_test(tcase, the_dump_replaces_a_link_and_spares_its_target);
    tcase_add_test(tcase, the_tally_counts_each_shader_request_and_pipeline_once);
    tcase_add_test(tcase, places_that_cannot_be_written_do_no_harm);
    tcase_add_test(tcase, a_closed_pipe_and_a_size_limit_raise_no_signal);
    tcase_add_test(tcase, statistics_name_the_application);
    return tcase;
}
