/* Decides whether another module shows the same fault as a failed seed, in the same job. */
#include "tests/random/trial.h"

#include "tests/support/spirv_tools.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const kind_names[] = {
    [NO_FAULT] = "no fault",
    [WRONG_RESULT] = "wrong result",
    [INVALID_OUTPUT] = "invalid output",
    [UNDEFINED_ARM] = "undefined arm",
    [FALLBACK] = "fallback",
    [REFUSAL] = "refusal",
    [OTHER_BYTES_IF_PREPARED] = "other bytes if prepared",
    [CRASH] = "crash",
    [HANG] = "hang",
};

typedef struct Replay {
    Fault fault;
    RandomShader shader;
    OptimizeOptions job;
    uint32_t frozen_before;
    uint32_t frozen_after;
    TestBytes before; /* the job's input when it failed */
    Verifier *verifier;
} Replay;

static Replay replay_open(const char *folder, const Fault *fault)
{
    Sample sample = sample_from_seed(fault->oracle, fault->seed);
    const JobChain *chain = &sample.chains[fault->chain];
    return (Replay){.fault = *fault,
                    .shader = sample.shader,
                    .job = chain->steps[fault->step],
                    .frozen_before = chain_frozen(chain, fault->step),
                    .frozen_after = chain_frozen(chain, fault->step + 1),
                    .before = test_read_file(test_format("%s/%s", folder, fault->input)),
                    .verifier = device_create()};
}

static Outcome run_without(const Replay *replay, TestBytes code, const char *pass)
{
    OptimizeOptions job = replay->job;
    job.skip = job.skip ? test_format("%s,%s", job.skip, pass) : pass;
    return job_run(code, job, replay->fault.injection);
}

static const char *output_complaint(const Replay *replay, Outcome outcome)
{
    if (outcome.complaint)
        return outcome.complaint;
    return device_complaint(replay->verifier, &replay->shader, outcome.output,
                            replay->frozen_after);
}

/* Skipping an early pass can also hide the fault, by starving a later one. So the last is taken. */
void replay_find_pass(const char *folder, Fault *fault)
{
    Replay replay = replay_open(folder, fault);
    TestBytes wrong = job_run(replay.before, replay.job, fault->injection).output;
    const char *name, *summary;
    for (size_t i = 0; optimizer_pass_info(i, &name, &summary); i++) {
        Outcome outcome = run_without(&replay, replay.before, name);
        if (!test_bytes_equal(outcome.output, wrong) && !output_complaint(&replay, outcome))
            (void)snprintf(fault->pass, sizeof fault->pass, "%s", name);
    }
    verifier_destroy(replay.verifier);
}

/* The module's own results become the expected ones, so it must be shown to deserve that. */
static const char *why_no_wrong_result(Replay *replay, TestBytes code)
{
    const char *undefined = undefined_behaviour_added(replay->before, code);
    if (undefined)
        return undefined;
    Outcome outcome = job_run(code, replay->job, replay->fault.injection);
    Outcome control = {.output = code};
    if (*replay->fault.pass)
        control = run_without(replay, code, replay->fault.pass);
    if (outcome.complaint || test_bytes_equal(outcome.output, control.output))
        return outcome.complaint ? outcome.complaint : "the guilty pass changes nothing";
    RandomShader *shader = &replay->shader;
    const char *not_run =
        device_run(replay->verifier, shader, code, replay->frozen_before, shader->expected);
    if (not_run)
        return not_run;
    const char *difference = output_complaint(replay, outcome);
    if (!difference)
        return "the results agree";
    TestBytes instrumented = instrument(code);
    if (!test_bytes_equal(instrumented, code) &&
        device_complaint(replay->verifier, shader, instrumented, replay->frozen_before))
        return "it uses an undefined value or never ends";
    if (*replay->fault.pass && output_complaint(replay, control))
        return "its results also change without the guilty pass";
    printf("%s\n", difference);
    if (*replay->fault.pass)
        printf("the results agree with --skip %s\n", replay->fault.pass);
    return NULL;
}

/* In a process of its own, which the job may end. */
static FaultKind fault_of_job(const Replay *replay, TestBytes code)
{
    enum { FIRST_STATUS = 64 }; /* above those of Check and the sanitizers */
    (void)fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        Outcome outcome = job_run(code, replay->job, replay->fault.injection);
        if (outcome.complaint)
            dprintf(STDOUT_FILENO, "%s\n", outcome.complaint);
        _exit(FIRST_STATUS + (int)outcome.kind);
    }
    int status = 0;
    ck_assert(child > 0 && waitpid(child, &status, 0) == child);
    int kind = WIFEXITED(status) ? WEXITSTATUS(status) - FIRST_STATUS : -1;
    return kind >= 0 && kind < CRASH ? (FaultKind)kind : job_death(status);
}

static const char *why_not_shown(Replay *replay, TestBytes code)
{
    const char *invalid = spirv_tools_error(code);
    if (invalid)
        return invalid;
    if (replay->fault.kind == WRONG_RESULT)
        return why_no_wrong_result(replay, code);
    FaultKind kind = fault_of_job(replay, code);
    return kind == replay->fault.kind ? NULL : kind_names[kind];
}

static const char *seed_folder, *module_path;

START_TEST(module_shows_the_fault)
{
    TestBytes record = test_read_file(test_format("%s/fault.bin", seed_folder));
    ck_assert_msg(record.size == sizeof(Fault), "fault.bin is from another build");
    Replay replay = replay_open(seed_folder, (const Fault *)record.data);
    printf("spvcache opt %s%s\n", module_path, step_describe(&replay.job));
    const char *why_not = why_not_shown(&replay, test_read_file(module_path));
    verifier_destroy(replay.verifier);
    ck_assert_msg(!why_not, "%s", why_not);
    printf("the fault shows: %s\n", kind_names[replay.fault.kind]);
}
END_TEST

/* The helpers of the suites work only inside a test, so this is one. */
int replay_main(const char *folder, const char *module)
{
    seed_folder = folder;
    module_path = module;
    Suite *suite = suite_create("replay");
    TCase *tcase = tcase_create("replay");
    tcase_add_test(tcase, module_shows_the_fault);
    suite_add_tcase(suite, tcase);
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run(runner, "replay", "replay", CK_SILENT);
    bool shows = srunner_ntests_run(runner) == 1 && srunner_ntests_failed(runner) == 0;
    TestResult **failures = srunner_failures(runner);
    if (srunner_ntests_failed(runner) > 0)
        printf("the fault does not show: %s\n", tr_msg(failures[0]));
    free((void *)failures);
    srunner_free(runner);
    return shows ? EXIT_SUCCESS : EXIT_FAILURE;
}
