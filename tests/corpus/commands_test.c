/* The real shaders through the commands, the socket, the workers and the cache. */
#include "tests/corpus/corpus.h"

#include "passes/optimize.h"

#include <regex.h>
#include <stdlib.h>

static const char *staged_path(const char *folder, size_t index)
{
    return test_format("%s/%zu.spv", folder, index);
}

/* A folder of just the valid modules. */
static const char *stage(const Corpus *corpus)
{
    const char *folder = test_temp_dir();
    for (size_t i = 0; i < corpus->count; i++) {
        TestBytes code = corpus->shaders[i].code;
        test_write_file(staged_path(folder, i), code.data, code.size);
    }
    return folder;
}

/* Counts the JSON members `"key": value`; `value` is a regular expression. */
static size_t count_members(const char *json, const char *key, const char *value)
{
    regex_t member;
    const char *pattern = test_format("\"%s\": ?%s[,}]", key, value);
    ck_assert_int_eq(regcomp(&member, pattern, REG_EXTENDED), 0);
    size_t count = 0;
    for (regmatch_t match; regexec(&member, json, 1, &match, 0) == 0; json += match.rm_eo)
        count++;
    regfree(&member);
    return count;
}

/* Runs `opt` or `get`, which must write what the optimizer gives in this process. */
static const char *run_and_compare(const char *command, const Corpus *corpus, const char *inputs)
{
    const char *outputs = test_temp_dir();
    TestRun run = test_run_ok(
        TEST_ARGS(test_built("spvcache"), command, inputs, "--out-dir", outputs, "--json"));
    Optimizer *optimizer = optimizer_create();
    ck_assert_ptr_nonnull(optimizer);
    for (size_t i = 0; i < corpus->count; i++) {
        const Shader *shader = &corpus->shaders[i];
        OptimizeResult result;
        optimize(optimizer, shader->code.data, shader->code.size, &(OptimizeOptions){0}, &result);
        ck_assert_msg(test_bytes_equal(test_read_file(staged_path(outputs, i)),
                                       (TestBytes){(char *)result.code, result.size}),
                      "%s: `%s` wrote other bytes than the optimizer gives", shader->path, command);
    }
    optimizer_destroy(optimizer);
    return run.out.data;
}

static size_t hits_of_get(const Corpus *corpus, const char *inputs)
{
    const char *json = run_and_compare("get", corpus, inputs);
    ck_assert_uint_eq(count_members(json, "cache", "\"(hit|miss)\""), corpus->count);
    return count_members(json, "cache", "\"hit\"");
}

static void stop_daemon(pid_t daemon)
{
    TestRun stats = test_run_ok(TEST_ARGS(test_built("spvcache"), "stats", "--json"));
    ck_assert_msg(count_members(stats.out.data, "fallbacks", "0") > 0 &&
                      count_members(stats.out.data, "fallbacks", "[1-9][0-9]*") == 0,
                  "%s", stats.out.data);
    test_stop(daemon);
}

static pid_t start_daemon(void)
{
    pid_t daemon = test_spawn(TEST_ARGS(test_built("spvcached")), NULL);
    test_await_socket(getenv("SPVCACHE_SOCKET"));
    return daemon;
}

START_TEST(get_matches_opt_and_then_hits)
{
    const Corpus *corpus = corpus_get(_i);
    const char *inputs = stage(corpus);
    run_and_compare("opt", corpus, inputs);

    setenv("SPVCACHE_SOCKET", test_temp_path("socket"), 1);
    setenv("SPVCACHE_DIR", test_temp_dir(), 1);
    pid_t daemon = start_daemon();
    /* A corpus may hold a module twice, so the first round can have some hits. */
    ck_assert_uint_lt(hits_of_get(corpus, inputs), corpus->count);
    ck_assert_uint_eq(hits_of_get(corpus, inputs), corpus->count);
    stop_daemon(daemon);

    daemon = start_daemon();
    ck_assert_uint_eq(hits_of_get(corpus, inputs), corpus->count);
    stop_daemon(daemon);
}
END_TEST

START_TEST(demo_ends_in_hits)
{
    TestRun run =
        test_run_ok(TEST_ARGS("python3", "scripts/demo.py", test_built("."), PACKAGED_CORPUS));
    size_t count = test_find_files(PACKAGED_CORPUS, ".spv").count;
    ck_assert_contains(run.out.data, test_format("get, afterwards: %zu hits, 0 misses", count));
}
END_TEST

TCase *commands_case(void)
{
    TCase *tcase = corpus_test_case("commands");
    tcase_add_loop_test(tcase, get_matches_opt_and_then_hits, 0, corpus_count());
    tcase_add_test(tcase, demo_ends_in_hits);
    return tcase;
}
