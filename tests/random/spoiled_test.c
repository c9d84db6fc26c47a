/* Proof that the soak notices each kind of fault, blames the right party and reduces the case. */
#include "tests/random/cases.h"
#include "tests/random/trial.h"

#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SPOILED_COUNT = 12, REDUCTION_SECONDS = 100, FEW_STEPS = 12 };
enum { MISCOMPILED_SEED = 545, ENOUGH_STEPS = 40 };

static Campaign quiet_campaign(uint64_t count, Spoiler spoiler)
{
    return (Campaign){.first_seed = 1,
                      .count = count,
                      .workers = 1,
                      .folder = test_temp_dir(),
                      .quiet = true,
                      .spoiler = spoiler};
}

static const char *seed_file(const Campaign *campaign, const char *name)
{
    return test_format("%s/%" PRIu64 "/%s", campaign->folder, campaign->first_seed, name);
}

static const struct {
    Spoiler spoiler;
    Verdict verdict;
    uint64_t at_least;
    const char *logged;
} spoilers[] = {
    {SPOIL_SUMS, FAILED, SPOILED_COUNT * 3 / 4, ".spv: word "},
    {SPOIL_COMPARISONS, FAILED, 1, ".spv: word "},
    {SPOIL_TYPES, FAILED, SPOILED_COUNT, "is not a pointer"},
    {SPOIL_ORIGINAL, UNDECIDED, SPOILED_COUNT * 3 / 4, "0.spv: word "},
};

START_TEST(spoiled_modules_are_noticed)
{
    Campaign campaign = quiet_campaign(SPOILED_COUNT, spoilers[_i].spoiler);
    uint64_t noticed = campaign_run(&campaign).shaders[spoilers[_i].verdict];
    ck_assert_uint_ge(noticed, spoilers[_i].at_least);
    TestPaths logs = test_find_files(campaign.folder, "log");
    ck_assert_uint_eq(logs.count, noticed);
    ck_assert_contains(test_read_file(logs.paths[0]).data, spoilers[_i].logged);
}
END_TEST

/* Each with a seed that shows it. After a change to the grammar, look for others. */
static const struct {
    Spoiler spoiler;
    uint64_t seed;
} compared_spoilers[] = {
    {SPOIL_UNSET_PATHS, 6},  {SPOIL_UNDEFINED_LANES, 16}, {SPOIL_BUFFER_LOADS, 15},
    {SPOIL_DERIVATIVES, 29}, {SPOIL_SUBGROUPS, 10},       {SPOIL_DEMOTES, 23},
};

START_TEST(differences_from_the_original_are_noticed)
{
    test_use_newer_tools();
    Campaign campaign = quiet_campaign(1, compared_spoilers[_i].spoiler);
    campaign.oracle = COMPARED;
    campaign.first_seed = compared_spoilers[_i].seed;
    ck_assert_uint_eq(campaign_run(&campaign).shaders[FAILED], 1);
    ck_assert_contains(test_read_file(seed_file(&campaign, "log")).data, ", then ");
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
    Campaign sound = quiet_campaign(1, SPOIL_NOTHING), spoiled = quiet_campaign(1, SPOIL_SUMS);
    sound.second_driver = spoiled.second_driver = working_driver();
    /* A first driver that runs nothing. */
    setenv("VK_ICD_FILENAMES", test_temp_path("none.json"), 1);
    unsetenv("VK_DRIVER_FILES");
    ck_assert_uint_eq(campaign_run(&sound).shaders[UNDECIDED], 1);
    ck_assert_contains(test_read_file(seed_file(&sound, "log")).data, "the first driver's fault");
    ck_assert_uint_eq(campaign_run(&spoiled).shaders[FAILED], 1);
    ck_assert_contains(test_read_file(seed_file(&spoiled, "log")).data, "second driver: word ");
}
END_TEST

TCase *spoiled_case(void)
{
    TCase *tcase = test_case("spoiled");
    tcase_add_loop_test(tcase, spoiled_modules_are_noticed, 0, TEST_COUNT(spoilers));
    tcase_add_loop_test(tcase, differences_from_the_original_are_noticed, 0,
                        TEST_COUNT(compared_spoilers));
    tcase_add_test(tcase, a_second_driver_clears_only_sound_modules);
    return tcase;
}

/* Returns what the script says about the fault. */
static const char *assert_reduced(const Campaign *campaign, const char *cause)
{
    TestBytes reduced = test_read_file(seed_file(campaign, "reduced.spv"));
    test_assert_valid_spirv(reduced.data, reduced.size);
    ck_assert_uint_lt(reduced.size, test_read_file(seed_file(campaign, "0.spv")).size / 2);
    ck_assert_contains(test_read_file(seed_file(campaign, "reduced.spvasm")).data, cause);

    const char *script = seed_file(campaign, "shows-fault"), *idle = test_temp_path("idle.spv");
    TestBytes code = test_compile_glsl("#version 450\nvoid main() {}\n", "comp", NULL);
    test_write_file(idle, code.data, code.size);
    ck_assert_int_eq(test_run(TEST_ARGS(script, idle)).status, 1);
    return test_run_ok(TEST_ARGS(script)).out.data;
}

static const struct {
    Spoiler spoiler;
    const char *said;
} stumbles[] = {
    {SPOIL_TYPES, "invalid output"},
    {SPOIL_BY_GIVING_UP, "fallback"},
    {SPOIL_BY_CRASHING, "crash"},
    {SPOIL_BY_HANGING, "hang"},
};

START_TEST(faults_of_a_job_are_reduced)
{
    Campaign campaign = quiet_campaign(2, stumbles[_i].spoiler);
    campaign.reductions = 1;
    campaign.reduction_seconds = REDUCTION_SECONDS;
    campaign.reduction_steps = FEW_STEPS;
    ck_assert_uint_eq(campaign_run(&campaign).shaders[FAILED], 2);
    ck_assert_uint_eq(test_find_files(campaign.folder, "reduced.spv").count, 1);
    const char *said = assert_reduced(&campaign, "OpStore");
    ck_assert_contains(said, stumbles[_i].said);
}
END_TEST

/* The broken build's if-conversion gets this seed wrong. Its soak lists others, should that end. */
START_TEST(a_wrong_result_is_reduced)
{
    Campaign campaign = {.first_seed = MISCOMPILED_SEED, .folder = test_temp_dir()};
    TestRun soak = test_run(TEST_ARGS(
        "env", "CK_RUN_CASE=shaders", "SOAK=1", "REDUCE=1",
        test_format("REDUCE_STEPS=%d", ENOUGH_STEPS), test_format("SEED=%d", MISCOMPILED_SEED),
        test_format("SOAK_FOLDER=%s", campaign.folder), test_built("tests/broken/random")));
    ck_assert_int_eq(soak.status, 1);
    ck_assert_contains(soak.err.data, "shows-fault shows the fault");
    const char *said = assert_reduced(&campaign, "GreaterThan");
    ck_assert_contains(said, "wrong result");
    ck_assert_contains(said, "--skip if-conversion");

    /* The fault is the broken pass's alone. */
    TestRun sound = test_run(TEST_ARGS(test_built("tests/random"), seed_file(&campaign, ""),
                                       seed_file(&campaign, "reduced.spv")));
    ck_assert_int_eq(sound.status, 1);
    ck_assert_contains(sound.out.data, "the results agree");
}
END_TEST

TCase *reduced_case(void)
{
    TCase *tcase = test_case("reduced");
    if (SANITIZED) /* too many runs */
        return tcase;
    tcase_add_loop_test(tcase, faults_of_a_job_are_reduced, 0, TEST_COUNT(stumbles));
    tcase_add_test(tcase, a_wrong_result_is_reduced);
    return tcase;
}
