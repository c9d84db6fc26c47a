/* Random shaders against their known results. With a seed's folder and a module as arguments, the
 * test that a failure is reduced under. */
#include "tests/random/cases.h"
#include "tests/random/trial.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>

enum { PREDICTED_COUNT = SANITIZED ? 40 : 100, COMPARED_COUNT = SANITIZED ? 15 : 50 };
enum { USUAL_SEED = 1, SHADERS_PER_UNDECIDED = 100 };
enum { USUAL_REDUCTION_SECONDS = 300 };

static const char *text_setting(const char *name, const char *usual)
{
    const char *text = getenv(name);
    return text && *text ? text : usual;
}

static uint64_t setting(const char *name, uint64_t usual)
{
    const char *text = text_setting(name, NULL);
    if (!text)
        return usual;
    char *end;
    uint64_t number = strtoull(text, &end, 10);
    ck_assert_msg(!*end && *text != '-', "%s must be a whole number, not '%s'", name, text);
    return number;
}

static void run_soak(Oracle oracle, uint64_t usual_count, const char *usual_folder)
{
    Soak soak = {.oracle = oracle,
                 .first_seed = setting("SEED", USUAL_SEED),
                 .count = setting("SOAK", usual_count),
                 .workers = (int)setting("WORKERS", get_nprocs()),
                 .folder =
                     text_setting("SOAK_FOLDER", test_format("%s%s", test_built(""), usual_folder)),
                 .second_driver = text_setting("SECOND_DRIVER", NULL),
                 .reductions = setting("REDUCE", 0),
                 .reduction_seconds = setting("REDUCE_SECONDS", USUAL_REDUCTION_SECONDS),
                 .reduction_steps = setting("REDUCE_STEPS", 0)};
    mkdir(soak.folder, 0777);
    Totals totals = soak_run(&soak);
    fprintf(stderr,
            "random shaders from seed %" PRIu64 ": %" PRIu64 " passed, %" PRIu64 " failed, %" PRIu64
            " undecided\n",
            soak.first_seed, totals.shaders[PASSED], totals.shaders[FAILED],
            totals.shaders[UNDECIDED]);
    ck_assert_uint_eq(totals.shaders[FAILED], 0);
    ck_assert_uint_eq(totals.shaders[PASSED] + totals.shaders[UNDECIDED], soak.count);
    ck_assert_msg(totals.shaders[UNDECIDED] <= soak.count / SHADERS_PER_UNDECIDED,
                  "the device runs too many modules wrong; VK_ICD_FILENAMES picks another driver");
}

START_TEST(shaders_keep_their_results)
{
    run_soak(PREDICTED, PREDICTED_COUNT, "random");
}
END_TEST

START_TEST(shaders_agree_with_their_originals)
{
    /* Debian 12's lavapipe loses values when invocations leave a loop at different times. */
    if (!text_setting("VK_ICD_FILENAMES", NULL))
        test_use_newer_tools();
    run_soak(COMPARED, COMPARED_COUNT, "random-compared");
}
END_TEST

int main(int argc, char **argv)
{
    /* Lavapipe compiles faster without LLVM's optimizer, and alike on every processor. */
    setenv("GALLIVM_PERF", "nopt", 0);
    setenv("LP_NATIVE_VECTOR_WIDTH", "128", 0);
    if (argc == 3)
        return replay_main(argv[1], argv[2]);
    TCase *shaders = test_case("shaders");
    tcase_set_timeout(shaders, 0); /* each shader has its own */
    tcase_add_test(shaders, shaders_keep_their_results);
    TCase *compared = test_case("compared");
    tcase_set_timeout(compared, 0);
    tcase_add_test(compared, shaders_agree_with_their_originals);
    return test_main("random", TEST_CASES(shaders, compared, injected_case(), reduced_case(),
                                          well_defined_case()));
}
