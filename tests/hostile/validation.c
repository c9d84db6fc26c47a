/* Valid modules on which a rule would take quadratic or exponential time if it were naive. */
#include "tests/hostile/hostile.h"

static void declare_buffer(Id member)
{
    Id block = type(SpvOpTypeStruct, ARGS(member));
    Id pointer = type(SpvOpTypePointer, ARGS(SpvStorageClassStorageBuffer, block));
    Id variable = put_result(GLOBALS, SpvOpVariable, pointer, ARGS(SpvStorageClassStorageBuffer));
    put(NOTES, SpvOpDecorate, ARGS(block, SpvDecorationBlock));
    put(NOTES, SpvOpMemberDecorate, ARGS(block, 0, SpvDecorationOffset, 0));
    put(NOTES, SpvOpDecorate, ARGS(variable, SpvDecorationDescriptorSet, 0));
    put(NOTES, SpvOpDecorate, ARGS(variable, SpvDecorationBinding, 0));
}

static void nested_strides(uint32_t depth)
{
    Id array = UINT;
    for (uint32_t i = 0; i < depth; i++) {
        array = type(SpvOpTypeArray, ARGS(array, ONE));
        put(NOTES, SpvOpDecorate, ARGS(array, SpvDecorationArrayStride, 4));
    }
    declare_buffer(array);
}

static void doubling_block(uint32_t depth)
{
    Id part = UINT;
    for (uint32_t i = 0; i < depth; i++) {
        part = type(SpvOpTypeStruct, ARGS(part, part));
        put(NOTES, SpvOpMemberDecorate, ARGS(part, 0, SpvDecorationOffset, 0));
        put(NOTES, SpvOpMemberDecorate, ARGS(part, 1, SpvDecorationOffset, 4U << i));
    }
    declare_buffer(part);
}

/* Each entry point reaches all of a long chain of functions. */
static void shared_call_chain(uint32_t count)
{
    Id chain = new_ids(count);
    for (uint32_t i = 0; i < count; i++) {
        open_callee(chain + i);
        if (i > 0)
            call(chain + i - 1);
        close_callee();
    }
    for (uint32_t i = 0; i < count; i++) {
        Id function = new_ids(1);
        uint32_t name = 0x404040 | (i & 63) | (i >> 6 & 63) << 8 | (i >> 12 & 63) << 16;
        put(ENTRIES, SpvOpEntryPoint, ARGS(SpvExecutionModelVertex, function, name));
        open_callee(function);
        call(chain + count - 1);
        close_callee();
    }
}

const Shape validator_shapes[] = {
    SHAPE(nested_strides, 50000, false, NULL),
    SHAPE(doubling_block, 29, false, NULL),
    SHAPE(shared_call_chain, 20000, false, NULL),
    {0},
};
