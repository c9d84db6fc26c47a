/* Calls, entry points and early returns that ask for much. */
#include "tests/hostile/hostile.h"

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

const Shape call_shapes[] = {
    SHAPE(doubling_calls, 64, true, NULL),
    SHAPE(padded_doubling_calls, 250000, false, NULL),
    SHAPE(call_chain, 20000, true, NULL),
    SHAPE(entries_over_a_tree, 2000, false, NULL),
    SHAPE(entries_that_shade_samples, 25000, false, "entry points"),
    SHAPE(nesting_through_calls, 3000, false, NULL),
    SHAPE(split_before_a_switch, 16000, true, NULL),
    SHAPE(phis_after_a_return, 25000, false, "long rows of phis"),
    {0},
};
