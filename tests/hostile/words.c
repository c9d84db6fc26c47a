/* Writes a module word by word: an assembler would take longer than the optimizer does. */
#include "tests/hostile/hostile.h"

enum { MOST_WORDS = 1 << 20, VERSION_1_3 = 0x10300, TEXT_MAIN = 0x6e69616d };

static uint32_t parts[PART_COUNT][MOST_WORDS];
static uint32_t lengths[PART_COUNT];
static Id bound;
static Part code_part;
static Id open_label;

Id new_ids(uint32_t count)
{
    bound += count;
    return bound - count;
}

static void put_joined(Part part, SpvOp op, Args head, Args tail)
{
    uint32_t length = 1 + head.count + tail.count;
    if (length > UINT16_MAX || lengths[part] + length > MOST_WORDS)
        ck_abort_msg("the shape is too large");
    uint32_t *out = parts[part] + lengths[part];
    *out++ = length << 16 | op;
    for (uint32_t i = 0; i < head.count; i++)
        *out++ = head.words[i];
    for (uint32_t i = 0; i < tail.count; i++)
        *out++ = tail.words[i];
    lengths[part] += length;
}

void put(Part part, SpvOp op, Args args)
{
    put_joined(part, op, args, NO_ARGS);
}

Id put_result(Part part, SpvOp op, Id result_type, Args args)
{
    Id id = new_ids(1);
    put_joined(part, op, result_type ? ARGS(result_type, id) : ARGS(id), args);
    return id;
}

Args repeat(Args head, Args tail, uint32_t times)
{
    uint32_t count = head.count + tail.count * times;
    uint32_t *words = test_alloc(count * sizeof *words);
    for (uint32_t i = 0; i < count; i++)
        words[i] = i < head.count ? head.words[i] : tail.words[(i - head.count) % tail.count];
    return (Args){words, count};
}

Id type(SpvOp op, Args args)
{
    return put_result(GLOBALS, op, 0, args);
}

Id number(uint32_t literal)
{
    return put_result(GLOBALS, SpvOpConstant, UINT, ARGS(literal));
}

Id array_of(Id element, uint32_t length)
{
    return type(SpvOpTypeArray, ARGS(element, number(length)));
}

Id pointer_to(Id pointee)
{
    return type(SpvOpTypePointer, ARGS(SpvStorageClassFunction, pointee));
}

void code(SpvOp op, Args args)
{
    put(code_part, op, args);
}

Id value(SpvOp op, Id result_type, Args args)
{
    return put_result(code_part, op, result_type, args);
}

Id local(Id pointee)
{
    Id pointer = pointee == UINT ? LOCAL_UINT : pointer_to(pointee);
    return value(SpvOpVariable, pointer, ARGS(SpvStorageClassFunction));
}

Id label(Id id)
{
    code(SpvOpLabel, ARGS(id));
    return open_label = id;
}

Id current_label(void)
{
    return open_label;
}

void branch_into(Id id)
{
    code(SpvOpBranch, ARGS(id));
    label(id);
}

Id unknown_value(void)
{
    return value(SpvOpLoad, UINT, ARGS(SHARED));
}

Id unknown_condition(void)
{
    return value(SpvOpIEqual, BOOL, ARGS(unknown_value(), UNKNOWN));
}

void keep(Id result)
{
    code(SpvOpStore, ARGS(SHARED, result));
}

Id open_if(Id condition)
{
    Id merge = new_ids(2);
    code(SpvOpSelectionMerge, ARGS(merge, 0));
    code(SpvOpBranchConditional, ARGS(condition, merge + 1, merge));
    label(merge + 1);
    return merge;
}

static void open_function(Part part, Id function)
{
    code_part = part;
    code(SpvOpFunction, ARGS(VOID, function, 0, PROCEDURE));
    label(new_ids(1));
}

void open_callee(Id function)
{
    open_function(CALLEES, function);
}

void close_callee(void)
{
    code(SpvOpReturn, NO_ARGS);
    code(SpvOpFunctionEnd, NO_ARGS);
    code_part = BODY;
}

static void start_module(void)
{
    memset(lengths, 0, sizeof lengths);
    bound = FIRST_FREE;
    put(CAPABILITIES, SpvOpCapability, ARGS(SpvCapabilityShader));
    put(ENTRIES, SpvOpMemoryModel, ARGS(SpvAddressingModelLogical, SpvMemoryModelGLSL450));
    put(ENTRIES, SpvOpEntryPoint, ARGS(SpvExecutionModelGLCompute, MAIN, TEXT_MAIN, 0));
    put(MODES, SpvOpExecutionMode, ARGS(MAIN, SpvExecutionModeLocalSize, 1, 1, 1));
    put(GLOBALS, SpvOpTypeVoid, ARGS(VOID));
    put(GLOBALS, SpvOpTypeFunction, ARGS(PROCEDURE, VOID));
    put(GLOBALS, SpvOpTypeBool, ARGS(BOOL));
    put(GLOBALS, SpvOpTypeInt, ARGS(UINT, 32, 0));
    put(GLOBALS, SpvOpConstant, ARGS(UINT, ZERO, 0));
    put(GLOBALS, SpvOpConstant, ARGS(UINT, ONE, 1));
    put(GLOBALS, SpvOpSpecConstant, ARGS(UINT, UNKNOWN, 7));
    Id pointer = type(SpvOpTypePointer, ARGS(SpvStorageClassWorkgroup, UINT));
    put(GLOBALS, SpvOpVariable, ARGS(pointer, SHARED, SpvStorageClassWorkgroup));
    put(GLOBALS, SpvOpTypePointer, ARGS(LOCAL_UINT, SpvStorageClassFunction, UINT));
    open_function(BODY, MAIN);
}

TestBytes shape_build(const Shape *shape)
{
    static uint32_t words[HEADER_WORDS + PART_COUNT * MOST_WORDS] = {SpvMagicNumber, VERSION_1_3};
    start_module();
    shape->build(shape->size);
    close_callee();
    words[3] = bound;
    size_t count = HEADER_WORDS;
    for (int part = 0; part < PART_COUNT; count += lengths[part++])
        memcpy(words + count, parts[part], lengths[part] * sizeof *words);
    return (TestBytes){(char *)words, count * sizeof *words};
}
