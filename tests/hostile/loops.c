/* Loops that ask for much. */
#include "tests/hostile/hostile.h"

static void nest_loops(uint32_t depth, Id trips)
{
    Id loop = open_loop(trips);
    if (depth > 1)
        nest_loops(depth - 1, trips);
    else
        keep(loop + COUNTER);
    close_loop(loop);
}

static void long_unroll(uint32_t trips)
{
    nest_loops(1, number(trips));
}

static void nested_unrolls(uint32_t depth)
{
    nest_loops(depth, number(16));
}

/* Its trip counts are known once the variant is frozen. */
static void specialized_unrolls(uint32_t depth)
{
    nest_loops(depth, UNKNOWN);
}

static void unrolls_in_a_row(uint32_t count)
{
    Id trips = number(256);
    for (uint32_t i = 0; i < count; i++)
        nest_loops(1, trips);
}

static void unrolled_long_instructions(uint32_t count)
{
    enum { LENGTH = 30000 };
    Id array = array_of(UINT, LENGTH);
    Id loop = open_loop(number(256));
    Args members = repeat(NO_ARGS, ARGS(loop + COUNTER), LENGTH);
    for (uint32_t i = 0; i < count; i++)
        value(SpvOpCompositeConstruct, array, members);
    close_loop(loop);
}

/* Each phi goes round through an expression that is a tree of 3^5 leaves once written out. */
static void costly_trip_count(uint32_t phis)
{
    enum { DEPTH = 5 };
    Id before = current_label();
    Id header = new_ids(2);
    Id steps = new_ids(DEPTH + 1);
    branch_into(header);
    code(SpvOpPhi, ARGS(UINT, steps, ZERO, before, steps + DEPTH, header));
    for (uint32_t i = 0; i < phis; i++)
        value(SpvOpPhi, UINT, ARGS(ZERO, before, steps + DEPTH, header));
    for (Id step = steps; step < steps + DEPTH; step++)
        code(SpvOpBitFieldUExtract, ARGS(UINT, step + 1, step, step, step));
    Id goes_on = value(SpvOpIEqual, BOOL, ARGS(steps, ZERO));
    code(SpvOpLoopMerge, ARGS(header + 1, header, SpvLoopControlUnrollMask));
    code(SpvOpBranchConditional, ARGS(goes_on, header, header + 1));
    label(header + 1);
}

/* Every case of a switch leads into one loop, and starts each of its counters at a constant. */
static void wide_counters(uint32_t count)
{
    enum { CASES = 16000, WORDS = 2 + 2 * (CASES + 1) };
    Id steps = new_ids(count + 1);
    Id header = new_ids(1 + CASES);
    switch_to(header, header + 1, header + 1, 1, CASES);
    uint32_t *phi = test_alloc(WORDS * sizeof *phi);
    for (uint32_t i = 0; i < CASES; i++) {
        phi[2 + 2 * i] = ZERO;
        phi[3 + 2 * i] = label(header + 1 + i);
        code(SpvOpBranch, ARGS(header));
    }
    phi[0] = UINT;
    phi[WORDS - 1] = label(header);
    Id counters = new_ids(count);
    for (uint32_t i = 0; i < count; i++) {
        phi[1] = counters + i;
        phi[WORDS - 2] = steps + i;
        code(SpvOpPhi, (Args){phi, WORDS});
    }
    for (uint32_t i = 0; i < count; i++)
        code(SpvOpIAdd, ARGS(UINT, steps + i, counters + i, ONE));
    Id goes_on = unknown_condition();
    code(SpvOpLoopMerge, ARGS(steps + count, header, 0));
    code(SpvOpBranchConditional, ARGS(goes_on, header, steps + count));
    label(steps + count);
}

const Shape loop_shapes[] = {
    SHAPE(long_unroll, 1000000, true, NULL),
    SHAPE(long_unroll, UINT32_MAX, true, NULL),
    SHAPE(nested_unrolls, 8, false, NULL),
    SHAPE(nested_unrolls, MAX_NESTING, false, NULL),
    SHAPE(nested_unrolls, MAX_NESTING + 1, false, "past the limit of 1,023"),
    SHAPE(specialized_unrolls, 12, false, NULL),
    SHAPE(unrolls_in_a_row, 300, false, NULL),
    SHAPE(unrolls_in_a_row, 6000, false, "counting trips"),
    SHAPE(unrolled_long_instructions, 8, false, NULL),
    SHAPE(costly_trip_count, 2000, false, "counting trips"),
    SHAPE(wide_counters, 6, false, NULL),
    {0},
};
