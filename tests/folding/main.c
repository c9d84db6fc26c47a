/* Checks every folding rule against the device, at each width, on scalars and on vectors. */
#include "tests/folding/folding.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    uint32_t width;
    uint32_t lanes;
} shapes[] = {{8, 1}, {16, 1}, {32, 1}, {64, 1}, {8, 4}, {16, 4}, {32, 3}, {64, 2}};

static int complain(const Check *check, const Row *row, const char *fault)
{
    fprintf(stderr, "%s %s\n", describe(check, row), fault);
    return 1;
}

static bool must_stay(const Check *check, const Row *row)
{
    for (uint32_t lane = 0; check->rule->forbids && lane < check->shape.lanes; lane++) {
        uint64_t x[OPERANDS] = {0};
        for (uint32_t i = 0; i < check->operand_count; i++)
            x[i] = row->operands[i].lanes[check->operands[i].lanes > 1 ? lane : 0];
        if (check->rule->forbids(check, x))
            return true;
    }
    return false;
}

/* Puts each folded value in its row. The other rows are made harmless for the device. */
static int take_folded_rows(const Check *check, Optimized *optimized, bool *folded)
{
    int faults = 0;
    bool any_folded = false, any_allowed = false;
    for (uint32_t r = 0; r < ROWS; r++) {
        Row *row = &check->rows[r];
        if (row_is_sampled(check, r)) {
            bool allowed = !must_stay(check, row);
            folded[r] =
                read_constant(optimized, *optimized->results++, check->result, &row->result);
            if (folded[r] != allowed && (folded[r] || !(check->rule->flags & MAY_STAY)))
                faults += complain(check, row, folded[r] ? "must not be folded" : "is not folded");
            any_allowed |= allowed;
            any_folded |= folded[r];
        }
        if (!folded[r])
            *row = row_of_ordinary_values(check);
    }
    return any_folded == any_allowed ? faults : complain(check, check->rows, "never folds");
}

START_TEST(constants_fold_to_what_the_device_computes)
{
    Batch batch = batch_create(constant_rules, shapes[_i].width, shapes[_i].lanes);
    /* This pass evaluates without identities, which would fold even NaN * 1. */
    Optimized optimized = optimize_and_read(shader_of_constants(&batch), "ccp");
    uint32_t row_count = batch.count * ROWS;
    bool *folded = test_alloc(row_count);
    Value *values = test_alloc(row_count * sizeof *values);
    int faults = 0;
    for (uint32_t c = 0; c < batch.count; c++)
        faults += take_folded_rows(&batch.checks[c], &optimized, folded + c * ROWS);
    ck_assert_int_eq(faults, 0);
    if (TEST_SANITIZED) /* The plain suite asks the device. */
        return;
    /* A device that wrote nothing must not seem to agree. */
    for (uint32_t r = 0; r < row_count; r++) {
        values[r] = batch.rows[r].result;
        batch.rows[r].result.lanes[0] ^= 1U << 31;
    }
    const Row *computed = run_on_device(&batch, shader_of_loads(&batch, false));
    for (uint32_t r = 0; r < row_count; r++)
        if (folded[r])
            faults += count_difference(&batch.checks[r / ROWS], &computed[r], values[r]);
    ck_assert_int_eq(faults, 0);
}
END_TEST

/* An instruction must work on the operands themselves, with no step left in between. */
static bool became_as_told(const Check *check, const Optimized *optimized, const uint32_t *inst)
{
    if (check->rule->becomes == SpvOpConstant)
        return read_constant(optimized, inst, check->result, &(Value){0});
    return (*inst & SpvOpCodeMask) == check->rule->becomes &&
           (check->rule->becomes == SpvOpLoad ||
            (*optimized->definitions[inst[3]] & SpvOpCodeMask) == SpvOpLoad);
}

START_TEST(identities_hold_on_the_device)
{
    Batch batch = batch_create(identity_rules, shapes[_i].width, shapes[_i].lanes);
    Optimized optimized = optimize_and_read(shader_of_loads(&batch, true), "simplify-instructions");
    int faults = 0;
    for (uint32_t c = 0; c < batch.count; c++)
        if (!became_as_told(&batch.checks[c], &optimized, optimized.results[c]))
            faults += complain(&batch.checks[c], batch.checks[c].rows, "becomes something else");
    ck_assert_int_eq(faults, 0);
    if (TEST_SANITIZED)
        return;
    const Row *computed = run_on_device(&batch, shader_of_loads(&batch, false));
    const Row *simplified = run_on_device(&batch, optimized.module);
    for (uint32_t r = 0; r < batch.count * ROWS; r++)
        if (!(batch.checks[r / ROWS].rule->flags & UNSOUND))
            faults += count_difference(&batch.checks[r / ROWS], &computed[r], simplified[r].result);
    ck_assert_int_eq(faults, 0);
}
END_TEST

/* For tests/ports. */
START_TEST(the_modules_are_written)
{
    const char *start = test_format("%s/%d", getenv("FOLDING_MODULES"), _i);
    Batch batch = batch_create(constant_rules, shapes[_i].width, shapes[_i].lanes);
    TestBytes module = shader_of_constants(&batch);
    test_write_file(test_format("%s-constants.spv", start), module.data, module.size);
    batch = batch_create(identity_rules, shapes[_i].width, shapes[_i].lanes);
    module = shader_of_loads(&batch, true);
    test_write_file(test_format("%s-identities.spv", start), module.data, module.size);
}
END_TEST

int main(void)
{
    if (getenv("FOLDING_MODULES")) {
        TCase *modules = test_case("modules");
        tcase_add_loop_test(modules, the_modules_are_written, 0, TEST_COUNT(shapes));
        return test_main("folding", TEST_CASES(modules));
    }
    /* Lavapipe compiles twice as fast without LLVM's optimizer. */
    setenv("GALLIVM_PERF", "nopt", 0);
    TCase *constants = test_case("constants");
    tcase_add_loop_test(constants, constants_fold_to_what_the_device_computes, 0,
                        TEST_COUNT(shapes));
    TCase *identities = test_case("identities");
    tcase_add_loop_test(identities, identities_hold_on_the_device, 0, TEST_COUNT(shapes));
    return test_main("folding", TEST_CASES(constants, identities, mismatched_case()));
}
