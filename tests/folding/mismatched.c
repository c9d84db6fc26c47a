/* An invalid module can give an operation operands of any widths. None may crash the arithmetic,
 * which the sanitized build also watches for undefined behaviour. */
#include "passes/fold/scalar_math.h"
#include "tests/folding/folding.h"
#include "tests/support/rng.h"

enum { TRIES = 400 };

static uint64_t awkward_bits(Rng *rng)
{
    uint64_t bit = UINT64_C(1) << rng_below(rng, 64);
    const uint64_t choices[] = {0, bit, bit - 1, 0 - bit, (uint64_t)rng_below(rng, 66)};
    return choices[rng_below(rng, TEST_COUNT(choices))];
}

static uint32_t any_width(Rng *rng)
{
    return rng_one_in(rng, 3) ? 1 + rng_below(rng, 64) : 8 << rng_below(rng, 4);
}

static bool folds_sometimes(uint32_t op, Rng *rng)
{
    bool folded = false;
    for (int try = 0; try < TRIES; try++) {
        ScalarOp s = {.op = op, .width = any_width(rng), .may_round = try % 2};
        s.result_width = any_width(rng);
        for (int i = 0; i < MOST_SCALAR_OPERANDS; i++)
            s.x[i] = awkward_bits(rng) & width_mask(i == 0 ? s.width : 64);
        uint64_t result;
        folded |= fold_integer(&s, &result) || fold_float(&s, &result);
    }
    return folded;
}

START_TEST(operands_of_any_widths_are_safe)
{
    Rng rng = {1};
    int operations = 0;
    for (uint32_t op = SpvOpConvertFToU; op <= SpvOpBitCount; op++)
        operations += folds_sometimes(op, &rng);
    for (uint32_t op = GLSL_OP(Bad); op <= GLSL_OP(NClamp); op++)
        operations += folds_sometimes(op, &rng);
    ck_assert_int_gt(operations, 80);
}
END_TEST

START_TEST(a_wide_divisor_that_is_zero_at_the_dividends_width_is_not_folded)
{
    ScalarOp s = {.op = SpvOpSDiv, .width = 32, .result_width = 32, .x = {1, UINT64_C(1) << 32}};
    ck_assert(!fold_integer(&s, &(uint64_t){0}));
}
END_TEST

TCase *mismatched_case(void)
{
    TCase *tests = test_case("mismatched");
    tcase_add_test(tests, operands_of_any_widths_are_safe);
    tcase_add_test(tests, a_wide_divisor_that_is_zero_at_the_dividends_width_is_not_folded);
    return tests;
}
