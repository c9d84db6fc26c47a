/* Calls, loops and branches that ask for much. */
#include "tests/hostile/hostile.h"

/* After the pointer type of SHARED and the first label, if variables are all that a shape starts
 * with. */
enum { FIRST_VARIABLE = FIRST_FREE + 2 };

static void call(Id function)
{
    value(SpvOpFunctionCall, VOID, ARGS(function));
}

static Id call_tree(uint32_t depth, uint32_t calls)
{
    Id first = new_ids(depth + 1);
    for (uint32_t level = 0; level <= depth; level++) {
        open_callee(first + level);
        for (uint32_t i = 0; level < depth && i < calls; i++)
            call(first + level + 1);
        if (level == depth)
            keep(value(SpvOpIAdd, UINT, ARGS(unknown_value(), ONE)));
        close_callee();
    }
    return first;
}

static void doubling_calls(uint32_t depth)
{
    call(call_tree(depth, 2));
}

/* The budget for growth follows the number of instructions, and these are the shortest. */
static void padded_doubling_calls(uint32_t padding)
{
    for (uint32_t i = 0; i < padding; i++)
        code(SpvOpNop, NO_ARGS);
    doubling_calls(24);
}

static void call_chain(uint32_t depth)
{
    call(call_tree(depth, 1));
}

/* A name of three characters, none of them zero. */
static uint32_t name_word(uint32_t index)
{
    return 0x404040 | (index & 63) | (index >> 6 & 63) << 8 | (index >> 12) << 16;
}

static void entries_over_a_tree(uint32_t count)
{
    Id tree = call_tree(12, 2);
    for (uint32_t i = 0; i < count; i++) {
        Id entry = new_ids(1);
        put(ENTRIES, SpvOpEntryPoint, ARGS(SpvExecutionModelGLCompute, entry, name_word(i)));
        put(MODES, SpvOpExecutionMode, ARGS(entry, SpvExecutionModeLocalSize, 1, 1, 1));
        open_callee(entry);
        call(tree);
        close_callee();
    }
}

static void entries_that_shade_samples(uint32_t count)
{
    Id pointer = type(SpvOpTypePointer, ARGS(SpvStorageClassInput, UINT));
    Id input = put_result(GLOBALS, SpvOpVariable, pointer, ARGS(SpvStorageClassInput));
    put(CAPABILITIES, SpvOpCapability, ARGS(SpvCapabilitySampleRateShading));
    put(NOTES, SpvOpDecorate, ARGS(input, SpvDecorationBuiltIn, SpvBuiltInSampleId));
    Id entry = new_ids(1);
    open_callee(entry);
    for (uint32_t i = 0; i < count; i++) {
        put(ENTRIES, SpvOpEntryPoint, ARGS(SpvExecutionModelFragment, entry, name_word(i), input));
        value(SpvOpLoad, UINT, ARGS(input));
    }
    close_callee();
}

/* The ids of a counted loop that is marked Unroll, from the one that open_loop() gives. */
enum { HEADER, TRIP, LATCH, EXIT, COUNTER, NEXT, LOOP_IDS };

static Id open_loop(Id trips)
{
    Id loop = new_ids(LOOP_IDS);
    Id before = current_label();
    branch_into(loop + HEADER);
    code(SpvOpPhi, ARGS(UINT, loop + COUNTER, ZERO, before, loop + NEXT, loop + LATCH));
    Id goes_on = value(SpvOpULessThan, BOOL, ARGS(loop + COUNTER, trips));
    code(SpvOpLoopMerge, ARGS(loop + EXIT, loop + LATCH, SpvLoopControlUnrollMask));
    code(SpvOpBranchConditional, ARGS(goes_on, loop + TRIP, loop + EXIT));
    label(loop + TRIP);
    return loop;
}

static void close_loop(Id loop)
{
    branch_into(loop + LATCH);
    code(SpvOpIAdd, ARGS(UINT, loop + NEXT, loop + COUNTER, ONE));
    code(SpvOpBranch, ARGS(loop + HEADER));
    label(loop + EXIT);
}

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

static void nest_ifs(uint32_t depth, void (*fill)(uint32_t), uint32_t size)
{
    Id condition = unknown_condition();
    Id merge = 0;
    for (uint32_t i = 0; i < depth; i++)
        merge = open_if(condition);
    fill(size);
    for (; depth--; merge -= 2)
        branch_into(merge);
}

static void nested_ifs(uint32_t depth)
{
    nest_ifs(depth, keep, ONE);
}

static void free_instructions(uint32_t count)
{
    Id array = array_of(UINT, count);
    Id whole = put_result(GLOBALS, SpvOpUndef, array, NO_ARGS);
    for (uint32_t i = 0; i < count; i++)
        whole = value(SpvOpCompositeInsert, array, ARGS(UNKNOWN, whole, i));
}

static void nested_selects(uint32_t count)
{
    nest_ifs(MAX_NESTING, free_instructions, count);
}

static void set_variables(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        code(SpvOpStore, ARGS(FIRST_VARIABLE + i, UNKNOWN));
}

/* Each variable needs a phi at each level. */
static void variables_in_nested_ifs(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        local(UINT);
    nest_ifs(MAX_NESTING, set_variables, count);
    for (uint32_t i = 0; i < count; i++)
        keep(value(SpvOpLoad, UINT, ARGS(FIRST_VARIABLE + i)));
}

static void nesting_through_calls(uint32_t depth)
{
    Id first = new_ids(depth + 1);
    for (uint32_t level = 0; level <= depth; level++) {
        open_callee(first + level);
        if (level < depth)
            nest_ifs(1, call, first + level + 1);
        keep(ONE);
        close_callee();
    }
    call(first);
}

/* Ends the block with a switch to `first` and, every `stride` ids, the labels after it. */
static void switch_to(Id merge, Id otherwise, Id first, uint32_t stride, uint32_t cases)
{
    uint32_t *words = test_alloc((2 + 2 * (size_t)cases) * sizeof *words);
    words[0] = unknown_value();
    words[1] = otherwise;
    for (uint32_t i = 0; i < cases; i++) {
        words[2 + 2 * i] = i;
        words[3 + 2 * i] = first + i * stride;
    }
    code(SpvOpSelectionMerge, ARGS(merge, 0));
    code(SpvOpSwitch, (Args){words, 2 + 2 * cases});
}

/* One case sets every variable, so each needs a phi as wide as the switch. */
static void wide_phis(uint32_t variables)
{
    enum { CASES = 16000 };

    for (uint32_t i = 0; i < variables; i++)
        local(UINT);
    Id merge = new_ids(1 + CASES);
    switch_to(merge, merge, merge + 1, 1, CASES);
    for (uint32_t i = 0; i < CASES; i++) {
        label(merge + 1 + i);
        for (uint32_t v = 0; v < (i ? 1 : variables); v++)
            code(SpvOpStore, ARGS(FIRST_VARIABLE + v, number(i)));
        code(SpvOpBranch, ARGS(merge));
    }
    label(merge);
    for (uint32_t i = 0; i < variables; i++)
        keep(value(SpvOpLoad, UINT, ARGS(FIRST_VARIABLE + i)));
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

static void return_perhaps(void)
{
    Id merge = open_if(unknown_condition());
    code(SpvOpReturn, NO_ARGS);
    label(merge);
}

/* The return skips the phis, so their uses after the loop must go through memory. */
static void phis_after_a_return(uint32_t count)
{
    Id function = new_ids(1);
    open_callee(function);
    Id loop = open_loop(ONE);
    return_perhaps();
    Id before = current_label();
    Id merge = open_if(unknown_condition());
    branch_into(merge);
    Id first = new_ids(0);
    for (uint32_t i = 0; i < count; i++)
        value(SpvOpPhi, UINT, ARGS(ONE, before, ZERO, merge + 1));
    code(SpvOpBranch, ARGS(loop + EXIT));
    label(new_ids(1));
    close_loop(loop);
    for (uint32_t i = 0; i < count; i++)
        keep(first + i);
    close_callee();
    call(function);
}

/* Merging the returns splits the block after the loop, whose every case leads to the same phis. */
static void split_before_a_switch(uint32_t count)
{
    Id function = new_ids(1);
    open_callee(function);
    Id loop = open_loop(ONE);
    return_perhaps();
    close_loop(loop);
    Id merge = new_ids(2);
    switch_to(merge, merge + 1, merge, 0, count);
    label(merge + 1);
    branch_into(merge);
    for (uint32_t i = 0; i < count; i++)
        value(SpvOpPhi, UINT, ARGS(ONE, loop + EXIT, ZERO, merge + 1));
    close_callee();
    call(function);
}

/* Not structured: each block of a chain also leads to a block that the entry leads to. */
static void ladder(uint32_t rungs)
{
    Id variable = local(UINT);
    Id condition = unknown_condition();
    Id end = new_ids(2 * rungs + 2);
    Id chain = end + 1;
    Id joins = chain + rungs + 1;
    switch_to(end, end, chain + rungs, 1, rungs + 1);
    for (uint32_t i = 0; i <= rungs; i++) {
        label(chain + rungs - i);
        code(SpvOpStore, ARGS(variable, ONE));
        Id next = i < rungs ? chain + rungs - i - 1 : end;
        code(SpvOpBranchConditional, ARGS(condition, next, i < rungs ? joins + i : joins));
    }
    for (uint32_t i = 0; i < rungs; i++) {
        label(joins + i);
        code(SpvOpBranch, ARGS(end));
    }
    label(end);
    keep(value(SpvOpLoad, UINT, ARGS(variable)));
}

static void phi_chain(uint32_t length)
{
    Id condition = unknown_condition();
    Id last = ONE;
    for (uint32_t i = 0; i < length; i++) {
        Id before = current_label();
        Id merge = open_if(condition);
        branch_into(merge);
        last = value(SpvOpPhi, UINT, ARGS(last, before, i ? last : ZERO, merge + 1));
    }
    keep(last);
}

static void nops(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        Id merge = open_if(unknown_condition());
        code(SpvOpNop, NO_ARGS);
        branch_into(merge);
    }
}

const Shape control_shapes[] = {
    SHAPE(doubling_calls, 64, true, NULL),
    SHAPE(padded_doubling_calls, 250000, false, NULL),
    SHAPE(variables_in_nested_ifs, 100, false, NULL),
    SHAPE(variables_in_nested_ifs, 16000, false, "placing phis"),
    SHAPE(call_chain, 20000, true, NULL),
    SHAPE(entries_over_a_tree, 2000, false, NULL),
    SHAPE(entries_that_shade_samples, 25000, false, "entry points that shade samples"),
    SHAPE(long_unroll, 1000000, true, NULL),
    SHAPE(long_unroll, UINT32_MAX, true, NULL),
    SHAPE(nested_unrolls, 8, false, NULL),
    SHAPE(nested_unrolls, MAX_NESTING, false, "nested loops"),
    SHAPE(nested_unrolls, MAX_NESTING + 1, false, "past the limit of 1,023"),
    SHAPE(specialized_unrolls, 12, false, NULL),
    SHAPE(unrolls_in_a_row, 300, false, NULL),
    SHAPE(unrolls_in_a_row, 6000, false, "counting trips"),
    SHAPE(unrolled_long_instructions, 8, false, "long instructions"),
    SHAPE(costly_trip_count, 2000, false, "counting trips"),
    SHAPE(nested_ifs, MAX_NESTING, false, NULL),
    SHAPE(nested_ifs, MAX_NESTING + 1, false, "past the limit of 1,023"),
    SHAPE(nested_selects, 40000, false, "nested ifs"),
    SHAPE(nesting_through_calls, 3000, false, NULL),
    SHAPE(wide_phis, 2, false, NULL),
    SHAPE(wide_phis, 8000, false, "too much work"),
    SHAPE(wide_counters, 6, false, NULL),
    SHAPE(split_before_a_switch, 16000, true, NULL),
    SHAPE(phis_after_a_return, 25000, false, "the phis before early returns"),
    SHAPE(ladder, 16000, false, "tangled branches"),
    SHAPE(phi_chain, 10000, true, NULL),
    SHAPE(nops, 3, true, NULL),
    {0},
};
