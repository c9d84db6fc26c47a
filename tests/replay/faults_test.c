/* A driver that misbehaves, and a child that cannot start. */
#include "tests/replay/fixture.h"

#include <stdlib.h>

static Worker *start_faulty(void)
{
    setenv("VK_LAYER_PATH", test_built("tests/faulty-layer"), 1);
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_TEST_faulty", 1);
    setenv("VK_LAYER_FAULTS", test_temp_dir(), 1);
    return worker_start(&options, &source);
}

static ObjectId add_faulty(const char *fault)
{
    static uint32_t constant;
    test_write_text(test_format("%s/%s-%u", getenv("VK_LAYER_FAULTS"), fault, ++constant), "");
    return add_info(new_compute("small", constant));
}

static const struct {
    const char *fault;
    ReplayResult result;
    const char *words;
    uint32_t seconds;
    uint32_t megabytes;
} fatal[] = {
    {"crash", REPLAY_CRASHED, "signal 6", 0, 0},
    {"hang", REPLAY_TIMED_OUT, "more than 1 s", 1, 0},
    {"spin", REPLAY_TIMED_OUT, "more than 1 s", 1, 0},
    {"fill", REPLAY_OUT_OF_MEMORY, "more than 160 MiB", 0, 160},
};

START_TEST(a_fatal_pipeline_is_blamed)
{
    options.seconds = fatal[_i].seconds;
    options.megabytes = fatal[_i].megabytes;
    Worker *worker = start_faulty();
    ReplayOutcome outcome = expect(worker, add_faulty(fatal[_i].fault), fatal[_i].result);
    ck_assert_contains(outcome.detail, fatal[_i].words);
    worker_close(worker);
}
END_TEST

START_TEST(the_child_is_confined_and_outlives_an_error)
{
    options.megabytes = 512;
    Worker *worker = start_faulty();
    expect(worker, add_faulty("error"), REPLAY_FAILED);
    worker_give(worker, &(Use){device, add_faulty("confined"), .milliseconds = 0});
    worker_finish(worker); /* while it is busy */
    ReplayOutcome outcome;
    ck_assert_int_eq(await_event(worker, &outcome), WORKER_OUTCOME);
    ck_assert_uint_eq(outcome.result, REPLAY_COMPILED);
    finish(worker);
}
END_TEST

START_TEST(waiting_for_a_stopped_parent_is_no_hang)
{
    options.seconds = 1;
    Worker *worker = worker_start(&options, &source);
    worker_give(worker, &(Use){device, add_info(new_compute("small", 1)), .milliseconds = 0});
    /* The child is not served meanwhile, and would hang up if it gave up. */
    ck_assert_int_eq(poll(&(struct pollfd){worker_pollfd(worker).fd, .events = 0}, 1, 1500), 0);
    ReplayOutcome outcome;
    ck_assert_int_eq(await_event(worker, &outcome), WORKER_OUTCOME);
    finish(worker);
}
END_TEST

static void assert_no_device(const char *words)
{
    Worker *worker = worker_start(&options, &source);
    ReplayOutcome outcome = expect(worker, add_info(new_compute("small", 1)), REPLAY_NO_DEVICE);
    ck_assert_contains(outcome.detail, words);
    worker_close(worker);
}

START_TEST(no_pipeline_is_blamed_for_a_bad_start)
{
    setenv("SPVCACHE_DISABLE", "1", 1);
    assert_no_device("did not load spvcache's layer");
    options.environment = (char *const *)TEST_ARGS("VK_DRIVER_FILES=/dev/null");
    assert_no_device("no Vulkan driver");
    if (!TEST_SANITIZED) {
        options.program = test_built("spvcache-replay32");
        assert_no_device("Vulkan"); /* its loader, or else its driver */
    }
    options.program = test_temp_path("absent");
    assert_no_device("No such file");
    options = (WorkerOptions){
        .arguments = (char *const *)TEST_ARGS("sh", "-c", "echo no container; exit 3")};
    assert_no_device("status 3: no container");
}
END_TEST

TCase *faults_case(void)
{
    TCase *tcase = replay_case("faults");
    tcase_add_loop_test(tcase, a_fatal_pipeline_is_blamed, 0, TEST_COUNT(fatal));
    tcase_add_test(tcase, the_child_is_confined_and_outlives_an_error);
    tcase_add_test(tcase, waiting_for_a_stopped_parent_is_no_hang);
    tcase_add_test(tcase, no_pipeline_is_blamed_for_a_bad_start);
    return tcase;
}
