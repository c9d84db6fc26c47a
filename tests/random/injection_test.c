/* Proof that the soak notices each kind of fault, blames the right party and reduces the case. */
#include "tests/random/cases.h"
#include "tests/random/trial.h"

#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { INJECTED_COUNT = 12, REDUCTION_SECONDS = 100, FEW_STEPS = 12 };
enum { MISCOMPILED_SEED = 50, ENOUGH_STEPS = 40 };

static Soak quiet_soak(uint64_t count, Injection injection)
{
    return (Soak){.first_seed = 1,
                  .count = count,
                  .workers = 1,
                  .folder = test_temp_dir(),
                  .quiet = true,
                  .injection = injection};
}

static const char *seed_file(const Soak *soak, const char *name)
{
    return test_format("%s/%" PRIu64 "/%s", soak->folder, soak->first_seed, name);
}

static const struct {
    Injection injection;
    Verdict verdict;
    uint64_t at_least;
    const char *logged;
} injections[] = {
    {INJECT_SUMS, FAILED, INJECTED_COUNT * 3 / 4, ".spv: word "},
    {INJECT_COMPARISONS, FAILED, 1, ".spv: word "},
    {INJECT_TYPES, FAILED, INJECTED_COUNT, "is not a pointer"},
    {INJECT_ORIGINAL, UNDECIDED, INJECTED_COUNT * 3 / 4, "0.spv: word "},
};

START_TEST(injected_faults_are_noticed)
{
    Soak soak = quiet_soak(INJECTED_COUNT, injections[_i].injection);
    uint64_t noticed = soak_run(&soak).shaders[injections[_i].verdict];
    ck_assert_uint_ge(noticed, injections[_i].at_least);
    TestPaths logs = test_find_files(soak.folder, "log");
    ck_assert_uint_eq(logs.count, noticed);
    ck_assert_contains(test_read_file(logs.paths[0]).data, injections[_i].logged);
}
END_TEST

/* Each with a seed that shows it. After a change to the grammar, look for others. */
static const struct {
    Injection injection;
    uint64_t seed;
} compared_injections[] = {
    {INJECT_UNSET_PATHS, 5},  {INJECT_UNDEFINED_LANES, 37}, {INJECT_BUFFER_LOADS, 2},
    {INJECT_DERIVATIVES, 50}, {INJECT_SUBGROUPS, 11},       {INJECT_DEMOTES, 50},
};

START_TEST(differences_from_the_original_are_noticed)
{
    test_use_newer_tools();
    Soak soak = quiet_soak(1, compared_injections[_i].injection);
    soak.oracle = COMPARED;
    soak.first_seed = compared_injections[_i].seed;
    ck_assert_uint_eq(soak_run(&soak).shaders[FAILED], 1);
    ck_assert_contains(test_read_file(seed_file(&soak, "log")).data, ", then ");
}
END_TEST

static const char *working_driver(void)
{
    static glob_t found;
    const char *chosen = getenv("VK_ICD_FILENAMES");
    if (chosen)
        return test_format("%.*s", (int)strcspn(chosen, ":"), chosen);
    ck_assert_msg(glob("/usr/share/vulkan/icd.d/lvp_icd*.json", 0, NULL, &found) == 0,
                  "this test needs lavapipe");
    /* The 64-bit one sorts last. */
    return found.gl_pathv[found.gl_pathc - 1];
}

START_TEST(a_second_driver_clears_only_sound_modules)
{
    Soak sound = quiet_soak(1, INJECT_NOTHING), faulty = quiet_soak(1, INJECT_SUMS);
    sound.second_driver = faulty.second_driver = working_driver();
    /* A first driver that runs nothing. */
    setenv("VK_ICD_FILENAMES", test_temp_path("none.json"), 1);
    unsetenv("VK_DRIVER_FILES");
    ck_assert_uint_eq(soak_run(&sound).shaders[UNDECIDED], 1);
    ck_assert_contains(test_read_file(seed_file(&sound, "log")).data, "the first driver's fault");
    ck_assert_uint_eq(soak_run(&faulty).shaders[FAILED], 1);
    ck_assert_contains(test_read_file(seed_file(&faulty, "log")).data, "second driver: word ");
}
END_TEST

TCase *injected_case(void)
{
    TCase *tcase = test_case("injected");
    tcase_add_loop_test(tcase, injected_faults_are_noticed, 0, TEST_COUNT(injections));
    tcase_add_loop_test(tcase, differences_from_the_original_are_noticed, 0,
                        TEST_COUNT(compared_injections));
    tcase_add_test(tcase, a_second_driver_clears_only_sound_modules);
    return tcase;
}

/* Returns what the script says about the fault. */
static const char *assert_reduced(const Soak *soak, const char *cause)
{
    TestBytes reduced = test_read_file(seed_file(soak, "reduced.spv"));
    test_assert_valid_spirv(reduced.data, reduced.size);
    ck_assert_uint_lt(reduced.size, test_read_file(seed_file(soak, "0.spv")).size / 2);
    ck_assert_contains(test_read_file(seed_file(soak, "reduced.spvasm")).data, cause);

    const char *script = seed_file(soak, "shows-fault"), *idle = test_temp_path("idle.spv");
    TestBytes code = test_compile_glsl("#version 450\nvoid main() {}\n", "comp", NULL);
    test_write_file(idle, code.data, code.size);
    ck_assert_int_eq(test_run(TEST_ARGS(script, idle)).status, 1);
    return test_run_ok(TEST_ARGS(script)).out.data;
}

static const struct {
    Injection injection;
    const char *said;
} job_faults[] = {
    {INJECT_TYPES, "invalid output"},
    {INJECT_FALLBACK, "fallback"},
    {INJECT_CRASH, "crash"},
    {INJECT_HANG, "hang"},
};

START_TEST(faults_of_a_job_are_reduced)
{
    Soak soak = quiet_soak(2, job_faults[_i].injection);
    soak.reductions = 1;
    soak.reduction_seconds = REDUCTION_SECONDS;
    soak.reduction_steps = FEW_STEPS;
    ck_assert_uint_eq(soak_run(&soak).shaders[FAILED], 2);
    ck_assert_uint_eq(test_find_files(soak.folder, "reduced.spv").count, 1);
    const char *said = assert_reduced(&soak, "OpStore");
    ck_assert_contains(said, job_faults[_i].said);
}
END_TEST

/* The broken build's if-conversion gets this seed wrong. Its soak lists others, should that end. */
START_TEST(a_wrong_result_is_reduced)
{
    Soak soak = {.first_seed = MISCOMPILED_SEED, .folder = test_temp_dir()};
    TestRun run = test_run(TEST_ARGS(
        "env", "CK_RUN_CASE=shaders", "SOAK=1", "REDUCE=1",
        test_format("REDUCE_STEPS=%d", ENOUGH_STEPS), test_format("SEED=%d", MISCOMPILED_SEED),
        test_format("SOAK_FOLDER=%s", soak.folder), test_built("tests/broken/random")));
    ck_assert_int_eq(run.status, 1);
    ck_assert_contains(run.err.data, "shows-fault shows the fault");
    const char *said = assert_reduced(&soak, "GreaterThan");
    ck_assert_contains(said, "wrong result");
    ck_assert_contains(said, "--skip if-conversion");

    /* The fault is the broken pass's alone. */
    TestRun sound = test_run(TEST_ARGS(test_built("tests/random"), seed_file(&soak, ""),
                                       seed_file(&soak, "reduced.spv")));
    ck_assert_int_eq(sound.status, 1);
    ck_assert_contains(sound.out.data, "the results agree");
}
END_TEST

TCase *reduced_case(void)
{
    TCase *tcase = test_case("reduced");
    if (SANITIZED) /* too many runs */
        return tcase;
    tcase_add_loop_test(tcase, faults_of_a_job_are_reduced, 0, TEST_COUNT(job_faults));
    tcase_add_test(tcase, a_wrong_result_is_reduced);
    return tcase;
}
