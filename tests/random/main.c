/* Random shaders against their known results, and proof that a wrong result is noticed. */
#include "tests/random/trial.h"

#include <inttypes.h>
#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>

#ifdef SPVCACHE_CHECKED
enum { USUAL_COUNT = 60 };
#else
enum { USUAL_COUNT = 500 };
#endif
enum { USUAL_SEED = 1, SPOILED_COUNT = 12, HEADER_WORDS = 5, SHADERS_PER_UNDECIDED = 100 };

static uint64_t setting(const char *name, uint64_t usual)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return usual;
    char *end;
    uint64_t number = strtoull(text, &end, 10);
    ck_assert_msg(!*end && *text != '-', "%s must be a whole number, not '%s'", name, text);
    return number;
}

START_TEST(shaders_keep_their_results)
{
    Campaign campaign = {.first_seed = setting("SEED", USUAL_SEED),
                         .count = setting("SOAK", USUAL_COUNT),
                         .workers = (int)setting("WORKERS", get_nprocs()),
                         .folder = test_format("%srandom", test_built(""))};
    mkdir(campaign.folder, 0777);
    Tally tally = campaign_run(&campaign);
    fprintf(stderr,
            "random shaders from seed %" PRIu64 ": %" PRIu64 " passed, %" PRIu64 " failed, %" PRIu64
            " undecided\n",
            campaign.first_seed, tally.shaders[PASSED], tally.shaders[FAILED],
            tally.shaders[UNDECIDED]);
    ck_assert_uint_eq(tally.shaders[FAILED], 0);
    ck_assert_uint_eq(tally.shaders[PASSED] + tally.shaders[UNDECIDED], campaign.count);
    ck_assert_msg(
        tally.shaders[UNDECIDED] <= campaign.count / SHADERS_PER_UNDECIDED,
        "the device runs too many originals wrong; VK_ICD_FILENAMES picks another driver");
}
END_TEST

static void replace_opcode(TestBytes code, SpvOp old, SpvOp new)
{
    uint32_t *words = (uint32_t *)code.data;
    for (size_t i = HEADER_WORDS; i < code.size / sizeof *words; i += words[i] >> SpvWordCountShift)
        if ((words[i] & SpvOpCodeMask) == old)
            words[i] ^= old ^ new;
}

/* Still valid, so only the device can tell. */
static void subtract_for_add(TestBytes code)
{
    replace_opcode(code, SpvOpIAdd, SpvOpISub);
}

/* Shows only where two values are equal. */
static void compare_off_by_one(TestBytes code)
{
    replace_opcode(code, SpvOpSLessThan, SpvOpSLessThanEqual);
    replace_opcode(code, SpvOpULessThan, SpvOpULessThanEqual);
}

static void mistype(TestBytes code)
{
    replace_opcode(code, SpvOpStore, SpvOpCopyMemory);
}

static const struct {
    void (*spoil_original)(TestBytes code);
    void (*spoil_output)(TestBytes code);
    Verdict verdict;
    uint64_t at_least;
    const char *logged;
} spoilers[] = {
    {NULL, subtract_for_add, FAILED, SPOILED_COUNT * 3 / 4, ".spv: word "},
    {NULL, compare_off_by_one, FAILED, 1, ".spv: word "},
    {NULL, mistype, FAILED, SPOILED_COUNT, "is not a pointer"},
    {subtract_for_add, NULL, UNDECIDED, SPOILED_COUNT * 3 / 4, "0.spv: word "},
};

START_TEST(spoiled_modules_are_noticed)
{
    Campaign campaign = {.first_seed = 1,
                         .count = SPOILED_COUNT,
                         .workers = 1,
                         .folder = test_temp_dir(),
                         .quiet = true,
                         .spoil_original = spoilers[_i].spoil_original,
                         .spoil_output = spoilers[_i].spoil_output};
    uint64_t noticed = campaign_run(&campaign).shaders[spoilers[_i].verdict];
    ck_assert_uint_ge(noticed, spoilers[_i].at_least);
    TestPaths logs = test_find_files(campaign.folder, "log");
    ck_assert_uint_eq(logs.count, noticed);
    ck_assert_contains(test_read_file(logs.paths[0]).data, spoilers[_i].logged);
}
END_TEST

int main(void)
{
    /* Lavapipe compiles faster without LLVM's optimizer, and alike on every processor. */
    setenv("GALLIVM_PERF", "nopt", 0);
    setenv("LP_NATIVE_VECTOR_WIDTH", "128", 0);
    TCase *shaders = test_case("shaders"), *spoiled = test_case("spoiled");
    tcase_set_timeout(shaders, 0); /* each shader has its own */
    tcase_add_test(shaders, shaders_keep_their_results);
    tcase_add_loop_test(spoiled, spoiled_modules_are_noticed, 0, TEST_COUNT(spoilers));
    return test_main("random", TEST_CASES(shaders, spoiled));
}
