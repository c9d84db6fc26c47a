/* The layer as a guest in someone else's process. */
#include "tests/layer/fixture.h"

#include <dlfcn.h>
#include <glob.h>
#include <inttypes.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

enum { THREADS = 8, FORKS = 30, LAUNCHES = 20 };

static Digest expected[PIPELINE_ROUTES][CALL_STAGES];
static atomic_bool stopping;
static atomic_int rounds, wrong_rounds;

static void learn_expected(void)
{
    FOR_ROUTES (route, PIPELINE_ROUTES) {
        Outcome outcome = assert_call(call_new(&app, route, NULL, VALUE), VARIANT);
        for (int i = 0; i < CALL_STAGES; i++)
            expected[route][i] = outcome.stages[i].code;
    }
}

/* Asserts nothing and keeps no memory, so that threads and children can use it. */
static bool gets_expected(const App *through)
{
    bool right = true;
    FOR_ROUTES (route, PIPELINE_ROUTES) {
        Call *call = call_new(through, route, NULL, VALUE);
        Outcome outcome = call_make(through, call);
        for (int i = 0; i < CALL_STAGES; i++)
            right &= outcome.stages[i].code == expected[route][i];
        call_free(call);
    }
    return right;
}

static void *keep_calling(void *with_own_device)
{
    App own = app;
    for (; !stopping; rounds++) {
        if (with_own_device)
            require(app_create_device(&app, NULL, &own.device) == VK_SUCCESS);
        wrong_rounds += !gets_expected(&own);
        if (with_own_device)
            VK(&own, DestroyDevice)(own.device, NULL);
    }
    return NULL;
}

static void beside_threads(int count, void (*work)(void))
{
    driver.handles = HANDLES_REUSED;
    learn_expected();
    pthread_t threads[THREADS];
    for (int i = 0; i < count; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, keep_calling, i % 4 == 3 ? &app : NULL),
                         0);
    work();
    stopping = true;
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    ck_assert_int_eq(wrong_rounds, 0);
}

static void await_rounds(void)
{
    wait_until(rounds >= 10 * THREADS);
}

START_TEST(many_threads_get_their_own_results)
{
    beside_threads(THREADS, await_rounds);
}
END_TEST

static void fork_children(void)
{
    for (int i = 0; i < FORKS; i++) {
        pid_t child = fork();
        if (child == 0)
            _exit(!gets_expected(&app));
        wrong_rounds += !gets_expected(&app);
        ck_assert_int_eq(test_wait(child), 0);
    }
}

START_TEST(a_child_and_its_parent_both_carry_on)
{
#ifdef SPVCACHE_CHECKED
    beside_threads(0, fork_children); /* a fork can leave the sanitizer's allocator locked */
#else
    beside_threads(THREADS / 2, fork_children);
#endif
    /* The layer's fork handlers must go when it does. test_run's vfork would call none. */
    app_end(&app);
    pid_t child = fork();
    if (child == 0)
        _exit(EXIT_SUCCESS);
    ck_assert_int_eq(test_wait(child), 0);
}
END_TEST

static size_t count_files(const char *pattern)
{
    glob_t found;
    ck_assert_int_eq(glob(pattern, GLOB_NOSORT, NULL, &found), 0);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void run_once(const char *layer)
{
    App once = app_start(layer, NULL);
    require(gets_expected(&once));
    /* Many programs leave modules for the device's destruction to deal with. */
    VkShaderModule module;
    require(module_create(&once, "comp", &module) == VK_SUCCESS);
    app_end(&once);
    driver_remove((uint64_t)module, NULL);
}

/* The second run keeps the library loaded, as a loader does for a program's next instance. */
START_TEST(nothing_is_left_after_the_instance)
{
    const char *layer = test_built("libVkLayer_spvcache.so");
    learn_expected();
    app_end(&app);
    ck_assert_ptr_null(dlopen(layer, RTLD_NOW | RTLD_NOLOAD));
    void *kept = _i ? dlopen(layer, RTLD_NOW) : NULL;
    setenv("SPVCACHE_LOG", test_temp_path("log"), 1);
    setenv("SPVCACHE_DUMP", test_temp_dir(), 1);
    size_t descriptors = count_files("/proc/self/fd/*");
    run_once(layer);
    unsetenv("SPVCACHE_DUMP"); /* slow */

    /* A leak grows with every launch; libc's caches, which count as in use, with about half. */
    int grew = 0;
    for (int i = 0; i < LAUNCHES / 2; i++)
        run_once(layer);
    for (int i = 0; i < LAUNCHES; i++) {
        size_t heap = mallinfo2().uordblks;
        run_once(layer);
        grew += mallinfo2().uordblks > heap;
    }
    ck_assert_int_lt(grew, LAUNCHES * 3 / 4);
    ck_assert_uint_eq(count_files("/proc/self/fd/*"), descriptors);
    ck_assert_uint_eq(count_files("/proc/self/task/*"), 1 + TEST_UNDER_TSAN);
    ck_assert(!kept || dlclose(kept) == 0);
}
END_TEST

/* Which signals are ignored and which caught. */
static const char *signal_state(void)
{
    return test_run_ok(
               TEST_ARGS("grep", "-E", "^Sig(Ign|Cgt)", test_format("/proc/%d/status", getpid())))
        .out.data;
}

START_TEST(signals_are_left_alone)
{
    app_end(&app);
    const char *before = signal_state();
    launch(NULL);
    assert_route(GRAPHICS, VARIANT);
    ck_assert_str_eq(signal_state(), before);
    struct sigaction action;
    ck_assert(sigaction(SIGPIPE, NULL, &action) == 0 && action.sa_handler == SIG_DFL);
}
END_TEST

START_TEST(a_program_that_the_host_runs_inherits_no_descriptor)
{
    const char *const *list = TEST_ARGS("ls", "/proc/self/fd");
    app_end(&app);
    const char *before = test_run_ok(list).out.data;
    setenv("SPVCACHE_LOG", test_temp_path("log"), 1);
    launch(NULL);
    assert_route(GRAPHICS, VARIANT);
    ck_assert_str_eq(test_run_ok(list).out.data, before);
}
END_TEST

START_TEST(a_function_that_the_driver_lacks_is_not_offered)
{
    static const char *const names[] = {
        "vkCreateShadersEXT",
        "vkDeferredOperationJoinKHR",
        "vkCreateRayTracingPipelinesKHR",
        "vkCreateRayTracingPipelinesNV",
    };
    for (int i = 0; i < TEST_COUNT(names); i++) {
        ck_assert(app_function(&app, names[i]));
        driver.lacks = names[i];
        launch(NULL);
        ck_assert_msg(!app_function(&app, names[i]), "%s", names[i]);
        ck_assert_msg(!app.layer.pfnGetInstanceProcAddr(app.instance, names[i]), "%s", names[i]);
    }
    ck_assert(!app_function(&app, "vkCmdOfTheFuture"));
    ck_assert(app_function(&app, "vkDeviceWaitIdle") ==
              driver_device_function(app.device, "vkDeviceWaitIdle"));
}
END_TEST

/* A loader also loads a layer that the application names, whatever the manifest says. */
START_TEST(a_layer_that_is_not_wanted_steps_aside)
{
    setenv(_i ? "SPVCACHE_DISABLE" : "SPVCACHE", "", 1);
    launch(NULL);
    ck_assert(app_function(&app, "vkCreateShaderModule") ==
              driver_device_function(app.device, "vkCreateShaderModule"));
    assert_route(GRAPHICS, ORIGINAL);
}
END_TEST

static const char *const builds[] = {"libVkLayer_spvcache.so",
#ifndef SPVCACHE_CHECKED
                                     "lib32/libVkLayer_spvcache.so"
#endif
};

START_TEST(it_needs_only_libc_and_exports_one_function)
{
    const char *layer = test_built(builds[_i]);
    const char *const *exports = TEST_ARGS("nm", "-D", "--defined-only", "-j", layer);
    ck_assert_str_eq(test_run_ok(exports).out.data, "vkNegotiateLoaderLayerInterfaceVersion\n");
    const char *dynamic = test_run_ok(TEST_ARGS("readelf", "-d", layer)).out.data;
    ck_assert_contains(dynamic, "[libc.so.6]");
    for (const char *name = dynamic; (name = strstr(name, "Shared library: [")); name++) {
        name = strchr(name, '[');
        bool allowed = !strncmp(name, "[libc.so", 8);
#ifdef SPVCACHE_CHECKED
        allowed |= !strncmp(name, "[libasan", 8) || !strncmp(name, "[libubsan", 9) ||
                   !strncmp(name, "[libtsan", 8);
#endif
        ck_assert_msg(allowed, "needs %.30s", name);
    }
}
END_TEST

#ifndef SPVCACHE_CHECKED
START_TEST(a_32_bit_program_gets_the_same_bytes_from_the_same_entries)
{
    const char *lines = "";
    FOR_ROUTES (route, PIPELINE_ROUTES) {
        Call *call = call_new(&app, route, NULL, VALUE);
        for (uint32_t i = 0; i < call->stage_count; i++) {
            const char *shader = call->sources[i].shader;
            lines = test_format("%s%s %u %" PRIx64 "\n", lines, shader, VALUE + i,
                                shader_digest(shader, VARIANT, VALUE + i));
        }
        assert_call(call, VARIANT);
    }
    uint64_t misses = server_stat("misses");
    uint64_t requests = counted(TALLY_REQUESTS);
    TestRun run = test_run_ok(TEST_ARGS(test_built("tests/mock-app32"), test_built(builds[1]),
                                        shader_folder, test_format("%d", VALUE)));
    ck_assert_str_eq(run.out.data, lines);
    ck_assert_uint_eq(server_stat("misses"), misses);
    ck_assert_uint_eq(counted(TALLY_OPTIMIZED), 2 * requests);
}
END_TEST
#endif

TCase *host_case(void)
{
    TCase *tcase = layer_case("host");
    tcase_add_test(tcase, many_threads_get_their_own_results);
    tcase_add_test(tcase, a_child_and_its_parent_both_carry_on);
    tcase_add_loop_test(tcase, nothing_is_left_after_the_instance, 0, 2);
    tcase_add_test(tcase, signals_are_left_alone);
    tcase_add_test(tcase, a_program_that_the_host_runs_inherits_no_descriptor);
    tcase_add_test(tcase, a_function_that_the_driver_lacks_is_not_offered);
    tcase_add_loop_test(tcase, a_layer_that_is_not_wanted_steps_aside, 0, 2);
    tcase_add_loop_test(tcase, it_needs_only_libc_and_exports_one_function, 0, TEST_COUNT(builds));
#ifndef SPVCACHE_CHECKED /* the 32-bit layer is never sanitized */
    tcase_add_test(tcase, a_32_bit_program_gets_the_same_bytes_from_the_same_entries);
#endif
    return tcase;
}
