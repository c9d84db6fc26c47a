/* The calls, loops, ifs and switches that shapes are put together from. */
#include "tests/hostile/hostile.h"

void call(Id function)
{
    value(SpvOpFunctionCall, VOID, ARGS(function));
}

Id open_loop(Id trips)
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

void close_loop(Id loop)
{
    branch_into(loop + LATCH);
    code(SpvOpIAdd, ARGS(UINT, loop + NEXT, loop + COUNTER, ONE));
    code(SpvOpBranch, ARGS(loop + HEADER));
    label(loop + EXIT);
}

void nest_ifs(uint32_t depth, void (*fill)(uint32_t), uint32_t size)
{
    /* Each its own, or the outermost would decide the rest. */
    Id *conditions = test_alloc(depth * sizeof *conditions);
    Id selector = unknown_value();
    for (uint32_t i = 0; i < depth; i++)
        conditions[i] = value(SpvOpINotEqual, BOOL, ARGS(selector, number(i)));
    Id merge = 0;
    for (uint32_t i = 0; i < depth; i++)
        merge = open_if(conditions[i]);
    fill(size);
    for (; depth--; merge -= 2)
        branch_into(merge);
}

void switch_to(Id merge, Id otherwise, Id first, uint32_t stride, uint32_t cases)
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
