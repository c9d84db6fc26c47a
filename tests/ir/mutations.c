/*
 * Damaged modules never crash or hang the optimizer, and leave no trace in it. For a longer
 * search, MUTATIONS=n sets the number of mutants of each sample.
 */
#include <stdlib.h>

#include "tests/ir/fixture.h"

enum { DEFAULT_MUTATIONS = 2000 };

/* The input has an allocation of its own, so that the sanitizer sees a read past its end. */
static OptimizeStatus try_input(const void *bytes, size_t size, const char *passes)
{
    char *exact = malloc(size ? size : 1);
    TestBytes code = {memcpy(exact, bytes, size), size};
    OptimizeResult result = fixture_optimize(code, passes);
    if (result.status != OPTIMIZE_OPTIMIZED && (result.code != exact || result.size != size))
        ck_abort_msg("the input was not handed back: %s", result.detail);
    /* What cannot be legalized is found in transformed code, which has no place in the input. */
    if (result.status == OPTIMIZE_INVALID && !test_contains(result.detail, "at word ") &&
        !test_contains(result.detail, "cannot be legalized"))
        ck_abort_msg("no word offset: %s", result.detail);
    free(exact);
    return result.status;
}

START_TEST(every_truncation_is_invalid)
{
    TestBytes code = fixture_sample(SAMPLE_PLAIN);
    for (size_t size = 0; size < code.size; size++)
        if (try_input(code.data, size, NULL) != OPTIMIZE_INVALID)
            ck_abort_msg("%zu of %zu bytes were accepted", size, code.size);
}
END_TEST

static void mutate(TestBytes code, uint64_t *seed)
{
    uint32_t *words = fixture_words(code);
    uint32_t count = code.size / 4;
    uint32_t *word = &words[fixture_random(seed, count)];
    switch (fixture_random(seed, 6)) {
    case 0:
        code.data[fixture_random(seed, code.size)] = (char)fixture_random(seed, 256);
        break;
    case 1:
        *word ^= 1U << fixture_random(seed, 32);
        break;
    case 2:
        *word = words[fixture_random(seed, count)];
        break;
    case 3: /* another core opcode with the same operands */
        *word = (*word & 0xffff0000) | fixture_random(seed, SpvOpPtrDiff + 1);
        break;
    default: /* a nearby id is the likeliest to get past the reader */
        *word += fixture_random(seed, 17) - 8;
    }
}

/* The default pipeline for every other mutant, and each pass alone for the rest. */
static const char *choose_passes(uint64_t *seed)
{
    const char *name = NULL;
    const char *summary = NULL;
    uint32_t count = 1;
    while (optimizer_pass_info(count, &name, &summary))
        count++;
    return optimizer_pass_info(fixture_random(seed, 2 * count), &name, &summary) ? name : NULL;
}

START_TEST(mutants_are_survived)
{
    const char *asked = getenv("MUTATIONS");
    long rounds = asked ? strtol(asked, NULL, 10) : DEFAULT_MUTATIONS;
    TestBytes code = fixture_sample(_i);
    TestBytes expected = fixture_assert_optimized(code);
    TestBytes mutant = fixture_duplicate(code);
    uint64_t seed = _i;
    long outcomes[OPTIMIZE_INVALID + 1] = {0};
    for (long round = 0; round < rounds; round++) {
        memcpy(mutant.data, code.data, code.size);
        for (long changes = 1 + round % 3; changes > 0; changes--)
            mutate(mutant, &seed);
        outcomes[try_input(mutant.data, mutant.size, choose_passes(&seed))]++;
    }
    /* The mutants have to reach the passes as well as the reader's checks. */
    ck_assert_int_gt(outcomes[OPTIMIZE_OPTIMIZED], rounds / 20);
    ck_assert_int_gt(outcomes[OPTIMIZE_INVALID], rounds / 20);
    ck_assert(test_bytes_equal(fixture_assert_optimized(code), expected));
}
END_TEST

/* Invalid modules that pass the reader, and once crashed or hung a pass. */
static const struct {
    const char *annotations, *globals, *body, *cause;
} findings[] = {
    {"", "",
     "OpBranch %end\n"
     "%stray = OpLabel\n OpSelectionMerge %join None\n OpBranchConditional %true %arm %join\n"
     "%arm = OpLabel\n OpBranch %join\n"
     "%join = OpLabel\n %lost = OpPhi %uint %one %stray %one %arm\n OpBranch %end\n"
     "%end = OpLabel\n OpMemoryBarrier %lost %one\n OpReturn",
     "its definition does not reach"},
};

START_TEST(findings_are_refused)
{
    TestBytes code =
        fixture_shader(findings[_i].annotations, findings[_i].globals, findings[_i].body);
    OptimizeResult result = fixture_optimize(code, NULL);
    ck_assert_int_eq(result.status, OPTIMIZE_INVALID);
    ck_assert_contains(result.detail, findings[_i].cause);
    const char *name = NULL;
    const char *summary = NULL;
    for (size_t i = 0; optimizer_pass_info(i, &name, &summary); i++)
        try_input(code.data, code.size, name);
}
END_TEST

TCase *mutations_case(void)
{
    TCase *tcase = test_case("mutations");
    tcase_add_test(tcase, every_truncation_is_invalid);
    tcase_add_loop_test(tcase, mutants_are_survived, 0, SAMPLE_COUNT);
    tcase_add_loop_test(tcase, findings_are_refused, 0, TEST_COUNT(findings));
    return tcase;
}
