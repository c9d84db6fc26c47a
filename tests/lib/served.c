/* The library against the real daemon. */
#include "tests/lib/lib.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

enum { THREADS = 8, ROUNDS = 100, MANY = 1500 };

static const char *socket_path;
static pid_t daemon_pid;
static SpvcacheClient *client;
static TestBytes module;
static TestBytes optimized;

static void start_daemon(void)
{
    daemon_pid = test_spawn(
        TEST_ARGS(test_built("spvcached"), "--socket", socket_path, "--cache-dir", test_temp_dir()),
        test_temp_path("log"));
    test_await_socket(socket_path);
}

static void end_daemon(int signal_number)
{
    kill(daemon_pid, signal_number);
    test_wait(daemon_pid);
}

static void set_up(void)
{
    module = test_read_file(test_built("tests/sample.spv"));
    optimized = test_run_with_input(TEST_ARGS(test_built("spvcache"), "opt", "-", "-o", "-"),
                                    module.data, module.size)
                    .out;
    ck_assert(optimized.size > 0 && optimized.size < module.size);
    socket_path = test_temp_path("socket");
    start_daemon();
    client = open_client(socket_path, PATIENT_MS);
}

static void tear_down(void)
{
    spvcache_close(client);
    end_daemon(SIGTERM);
}

static bool is_optimized(const SpvcacheResult *result)
{
    return result->status == SPVCACHE_OPTIMIZED && (uintptr_t)result->code % 4 == 0 &&
           test_bytes_equal((TestBytes){(char *)result->code, result->size}, optimized);
}

/* Asserts nothing, so that threads and children can use it. */
static bool gets_optimized(SpvcacheClient *through)
{
    SpvcacheRequest request = request_for(module);
    SpvcacheResult result = {.struct_size = sizeof result};
    spvcache_get(through, &request, &result);
    bool right = is_optimized(&result);
    spvcache_release(&result);
    return right;
}

/* Returns the released result, for its flags and ticket. */
static SpvcacheResult get_optimized(SpvcacheRequest request)
{
    SpvcacheResult result = {.struct_size = sizeof result};
    spvcache_get(client, &request, &result);
    ck_assert_msg(is_optimized(&result), "status %d: %s", result.status, result.reason);
    spvcache_release(&result);
    return result;
}

static void *get_repeatedly(void *all_right)
{
    *(bool *)all_right = true;
    for (int i = 0; i < ROUNDS; i++)
        *(bool *)all_right &= gets_optimized(client);
    return NULL;
}

START_TEST(a_miss_is_followed_by_a_hit)
{
    SpvcacheResult first = get_optimized(request_for(module));
    ck_assert_uint_eq(first.flags, 0);
    ck_assert_uint_gt(first.optimizer_nanoseconds, 0);
    ck_assert_uint_eq(get_optimized(request_for(module)).flags, SPVCACHE_HIT);
    test_assert_valid_spirv(optimized.data, optimized.size);
}

START_TEST(a_ticket_stands_for_the_code)
{
    /* Other code goes with the ticket, so only the ticket can have produced the result. */
    SpvcacheRequest request = request_for((TestBytes){"junk", 4});
    request.ticket = get_optimized(request_for(module)).ticket;
    ck_assert_uint_eq(get_optimized(request).flags, SPVCACHE_HIT);
}

START_TEST(a_new_daemon_is_found_and_sent_the_code_of_an_old_ticket)
{
    SpvcacheRequest request = request_for(module);
    request.ticket = get_optimized(request).ticket;
    end_daemon(SIGKILL);
    start_daemon();
    SpvcacheResult result = get_optimized(request);
    ck_assert_uint_eq(result.flags, 0);
    ck_assert_mem_ne(&result.ticket, &request.ticket, sizeof result.ticket);
}

/* Each call comes at about the moment when the daemon leaves. The library starts no other. */
START_TEST(a_call_that_meets_a_leaving_daemon_gets_the_result_or_its_original)
{
    unsigned seed = test_seed(1) * 1000 + (unsigned)_i;
    const char *path = test_temp_path("socket");
    const char *cache = test_temp_dir();
    pid_t pid = test_spawn(TEST_ARGS(test_built("spvcached"), "--socket", path, "--cache-dir",
                                     cache, "--exit-when-idle", "0.005"),
                           test_temp_path("log"));
    int status = 0;
    for (unsigned calls = 0; waitpid(pid, &status, WNOHANG) == 0; calls++) {
        SpvcacheClient *brief = open_client(path, PATIENT_MS);
        SpvcacheRequest request = request_for(module);
        SpvcacheResult result = {.struct_size = sizeof result};
        if (spvcache_get(brief, &request, &result) == SPVCACHE_OPTIMIZED)
            ck_assert(is_optimized(&result));
        else
            assert_original(&result, module, SPVCACHE_UNAVAILABLE, "daemon");
        spvcache_release(&result);
        spvcache_close(brief);
        usleep(3000 + (unsigned)rand_r(&seed) % 1000 + 100 * calls);
    }
    ck_assert_int_eq(status, 0);
}

START_TEST(warming_fills_the_cache_and_returns_no_code)
{
    SpvcacheRequest request = request_for(module);
    request.flags = SPVCACHE_NO_CODE | SPVCACHE_BACKGROUND;
    SpvcacheResult result = {.struct_size = sizeof result};
    spvcache_get(client, &request, &result);
    assert_original(&result, module, SPVCACHE_OPTIMIZED, "");
    ck_assert_uint_eq(result.output_size, optimized.size);
    ck_assert_uint_eq(get_optimized(request_for(module)).flags, SPVCACHE_HIT);
}

START_TEST(a_call_that_may_not_wait_gets_the_original_on_a_miss)
{
    SpvcacheRequest request = request_for(module);
    request.flags = SPVCACHE_NO_WAIT;
    SpvcacheResult result = {.struct_size = sizeof result};
    spvcache_get(client, &request, &result);
    assert_original(&result, module, SPVCACHE_PENDING, "");
    get_optimized(request_for(module));
    ck_assert_uint_eq(get_optimized(request).flags, SPVCACHE_HIT);
}

/* More than a socket's buffers or one sendmsg can hold, with bad ones and bad tickets mixed in. */
START_TEST(many_requests_each_get_their_own_answer)
{
    const TestBytes cut = {module.data, module.size - 6};
    SpvcacheRequest *requests = test_alloc(MANY * sizeof *requests);
    SpvcacheResult *results = test_alloc(MANY * sizeof *results);
    results->struct_size = sizeof *results;
    for (int i = 0; i < MANY; i++) {
        requests[i] = request_for(i % 7 == 3 ? cut : module);
        requests[i].ticket.bytes[0] = i % 5 == 1;
    }
    spvcache_get_many(client, requests, results, MANY);
    for (int i = 0; i < MANY; i++) {
        if (i % 7 == 3)
            assert_original(&results[i], cut, SPVCACHE_INVALID, "word");
        else
            ck_assert_msg(is_optimized(&results[i]), "%d: %s", i, results[i].reason);
        spvcache_release(&results[i]);
    }
}

START_TEST(threads_share_a_client)
{
    pthread_t threads[THREADS];
    bool right[THREADS];
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, get_repeatedly, &right[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        ck_assert(right[i]);
    }
}

START_TEST(parent_and_child_use_a_client_at_once)
{
    ck_assert(gets_optimized(client));
    bool right = false;
    pid_t child = fork();
    get_repeatedly(&right);
    if (child == 0)
        _exit(!right);
    ck_assert(right);
    ck_assert_int_eq(test_wait(child), 0);
}

/* The number that the next descriptor gets. */
static int next_descriptor(void)
{
    int number = open("/dev/null", O_RDONLY);
    close(number);
    return number;
}

/* Puts a socket of its own in the library's place, which must get no byte and stay open. */
static bool survives_losing(int number)
{
    int pair[2];
    char byte = 0;
    return socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0 && dup2(pair[0], number) == number &&
           gets_optimized(client) && recv(pair[1], &byte, 1, MSG_DONTWAIT) < 0 &&
           write(number, "x", 1) == 1;
}

START_TEST(a_file_that_took_the_sockets_number_is_left_alone)
{
    int number = next_descriptor();
    ck_assert(gets_optimized(client));
    pid_t child = fork();
    if (child == 0)
        _exit(!survives_losing(number));
    ck_assert_int_eq(test_wait(child), 0);
    ck_assert(survives_losing(number));
}

static void freeze_daemon(void)
{
    kill(daemon_pid, SIGSTOP);
    waitpid(daemon_pid, NULL, WUNTRACED);
}

static void *get_while_cancelled(void *right)
{
    pthread_cancel(pthread_self());
    errno = EDOM;
    *(bool *)right = gets_optimized(client) && errno == EDOM;
    SpvcacheClient *absent = spvcache_open(NULL);
    *(bool *)right &= !gets_optimized(absent);
    spvcache_close(absent);
    *(bool *)right &= errno == EDOM;
    int state = PTHREAD_CANCEL_DISABLE;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    *(bool *)right &= state == PTHREAD_CANCEL_ENABLE;
    return NULL;
}

START_TEST(errno_and_a_pending_cancellation_are_left_to_the_caller)
{
    pthread_t thread;
    bool right = false;
    void *ending = NULL;
    ck_assert_int_eq(pthread_create(&thread, NULL, get_while_cancelled, &right), 0);
    pthread_join(thread, &ending);
    ck_assert(right && ending == NULL);
}

/* Counts the calls that waited for the deadline. */
static void *ask_frozen_daemon(void *waits)
{
    for (int i = 0; i < ROUNDS; i++, usleep(1000)) {
        SpvcacheRequest request = request_for(module);
        SpvcacheResult result = {.struct_size = sizeof result};
        spvcache_get(client, &request, &result);
        *(int *)waits += !test_contains(result.reason, "still silent");
    }
    return NULL;
}

static long times_slept(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

START_TEST(a_frozen_daemon_costs_one_deadline_and_is_used_again_later)
{
    spvcache_close(client);
    client = open_client(socket_path, 200);
    freeze_daemon();
    pthread_t threads[THREADS];
    int waits[THREADS] = {0};
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, ask_frozen_daemon, &waits[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_int_le(waits[i], 1);
    }
    assert_gets_original(client, module, SPVCACHE_TIMED_OUT, "still silent");

    /* Calls that never sleep. Each pause between them lets the library look again. */
    int slept = 0;
    for (int i = 0; i < 20; i++, usleep(3000)) {
        long before = times_slept();
        bool served = gets_optimized(client);
        slept += times_slept() > before;
        ck_assert(!served);
    }
    ck_assert_int_le(slept, 2); /* a page fault may */
    kill(daemon_pid, SIGCONT);
    while (!gets_optimized(client))
        usleep(2000);
}

START_TEST(a_request_that_timed_out_is_there_for_the_next_launch)
{
    SpvcacheClient *hasty = open_client(socket_path, 1);
    freeze_daemon();
    assert_gets_original(hasty, module, SPVCACHE_TIMED_OUT, "within 1 ms");
    spvcache_close(hasty);
    kill(daemon_pid, SIGCONT);
    const char *setting = test_format("SPVCACHE_SOCKET=%s", socket_path);
    const char *const *stats = TEST_ARGS("env", setting, test_built("spvcache"), "stats", "--json");
    while (!test_contains(test_run_ok(stats).out.data, "\"entries\": 1"))
        usleep(2000);
    ck_assert_uint_eq(get_optimized(request_for(module)).flags, SPVCACHE_HIT);
}

START_TEST(structures_of_a_newer_header_work_until_a_new_member_is_set)
{
    struct {
        SpvcacheRequest known;
        uint64_t added;
    } requests[] = {{request_for(module), 1}, {request_for(module), 0}};
    struct {
        SpvcacheResult known;
        uint64_t added;
    } results[] = {{.known.struct_size = sizeof results[0]}, {.added = 7}};
    requests[0].known.struct_size = sizeof requests[0];
    spvcache_get_many(client, &requests[0].known, &results[0].known, 2);
    assert_original(&results[0].known, module, SPVCACHE_FAILED, "newer library");
    ck_assert(is_optimized(&results[1].known));
    ck_assert_uint_eq(results[1].added, 0);
    spvcache_release(&results[1].known);
}

START_TEST(an_older_caller_has_no_members_past_its_size)
{
    SpvcacheRequest request = request_for(module);
    request.struct_size = offsetof(SpvcacheRequest, specialization);
    request.entry = "absent";
    request.reserved = 1;
    get_optimized(request);
}

START_TEST(vulkans_specialization_gives_the_commands_bytes)
{
    const char *path = test_built("tests/variants.spv");
    TestRun cold = test_run_ok(TEST_ARGS(test_built("spvcache"), "opt", path, "-o", "-", "--freeze",
                                         "--entry=main", "--spec=1=-1", "--spec=6=5"));
    VkSpecializationMapEntry entries[] = {{6, 0, 1}, {1, 1, 4}};
    VkSpecializationInfo vulkans = {2, entries, 5, "\5\xff\xff\xff\xff"};
    SpvcacheMapEntry reordered[] = {{1, 0, 4}, {6, 4, 1}, {1, 0, 4}};
    SpvcacheSpecialization ours = {3, reordered, 5, "\xff\xff\xff\xff\5"};
    SpvcacheRequest request = request_for(test_read_file(path));
    request.flags = SPVCACHE_FREEZE;
    request.entry = "main";
    request.stage = VK_SHADER_STAGE_COMPUTE_BIT;
    optimized = cold.out;
    request.specialization = &vulkans;
    request.ticket = get_optimized(request).ticket;
    request.specialization = &ours;
    ck_assert_uint_eq(get_optimized(request).flags, SPVCACHE_HIT);
}

START_TEST(an_id_that_the_module_lacks_is_named_and_ignored)
{
    SpvcacheRequest request = request_for(module);
    request.specialization = &(SpvcacheSpecialization){1, &(SpvcacheMapEntry){9, 0, 4}, 4, "abcd"};
    SpvcacheResult result = {.struct_size = sizeof result};
    ck_assert_int_eq(spvcache_get(client, &request, &result), SPVCACHE_OPTIMIZED);
    ck_assert_str_eq(result.reason, "ignored a value for id 9, which the module lacks");
    test_assert_valid_spirv(result.code, result.size);
    spvcache_release(&result);
}

START_TEST(a_bad_specialization_is_named)
{
    static const struct {
        SpvcacheMapEntry entry;
        const char *reason;
    } bad[] = {
        {{2, 0, 3}, "2 has 3 bytes"},           {{2, 5, 4}, "2 lies outside"},
        {{2, UINT32_MAX, 4}, "2 lies outside"}, {{1, 4, 4}, "1 is given two values"},
        {{2, 0, 8}, "2 takes 4 bytes, not 8"},
    };
    TestBytes variants = test_read_file(test_built("tests/variants.spv"));
    for (int i = 0; i < TEST_COUNT(bad); i++) {
        SpvcacheMapEntry entries[] = {{1, 0, 4}, bad[i].entry};
        SpvcacheRequest request = request_for(variants);
        request.specialization = &(SpvcacheSpecialization){2, entries, 8, "abcdefgh"};
        SpvcacheResult result = {.struct_size = sizeof result};
        spvcache_get(client, &request, &result);
        assert_original(&result, variants, SPVCACHE_INVALID, bad[i].reason);
    }
}

START_TEST(the_manuals_example_works_with_and_without_a_daemon)
{
    const char *example = test_built("tests/lib-example");
    const char *setting = test_format("SPVCACHE_SOCKET=%s", socket_path);
    TestRun run = test_run_with_input(TEST_ARGS("env", setting, example), module.data, module.size);
    ck_assert_str_eq(run.err.data, "");
    ck_assert(test_bytes_equal(run.out, optimized));

    run = test_run_with_input(TEST_ARGS(example), module.data, module.size);
    ck_assert_int_eq(run.status, 0);
    ck_assert_contains(run.err.data, "no daemon is running");
    ck_assert(test_bytes_equal(run.out, module));
}

TCase *served_case(void)
{
    TCase *tests = test_case("served");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_miss_is_followed_by_a_hit);
    tcase_add_test(tests, a_ticket_stands_for_the_code);
    tcase_add_test(tests, a_new_daemon_is_found_and_sent_the_code_of_an_old_ticket);
    tcase_add_loop_test(tests, a_call_that_meets_a_leaving_daemon_gets_the_result_or_its_original,
                        0, test_is_torture() ? 200 : 2);
    tcase_add_test(tests, warming_fills_the_cache_and_returns_no_code);
    tcase_add_test(tests, a_call_that_may_not_wait_gets_the_original_on_a_miss);
    tcase_add_test(tests, many_requests_each_get_their_own_answer);
    tcase_add_test(tests, threads_share_a_client);
    tcase_add_test(tests, parent_and_child_use_a_client_at_once);
    tcase_add_test(tests, a_file_that_took_the_sockets_number_is_left_alone);
    tcase_add_test(tests, errno_and_a_pending_cancellation_are_left_to_the_caller);
    tcase_add_test(tests, a_request_that_timed_out_is_there_for_the_next_launch);
    tcase_add_test(tests, a_frozen_daemon_costs_one_deadline_and_is_used_again_later);
    tcase_add_test(tests, structures_of_a_newer_header_work_until_a_new_member_is_set);
    tcase_add_test(tests, an_older_caller_has_no_members_past_its_size);
    tcase_add_test(tests, vulkans_specialization_gives_the_commands_bytes);
    tcase_add_test(tests, an_id_that_the_module_lacks_is_named_and_ignored);
    tcase_add_test(tests, a_bad_specialization_is_named);
    tcase_add_test(tests, the_manuals_example_works_with_and_without_a_daemon);
    return tests;
}
