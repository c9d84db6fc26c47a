/* The walk over raw words, and stripping by it. */
#include "ir/raw_edit.h"
#include "ir/raw_strip.h"
#include "tests/ir/fixture.h"

static TestBytes shader(const char *more)
{
    const char *text = test_format(
        "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %%1 \"main\" "
        "OpExecutionMode %%1 LocalSize 1 1 1 %%2 = OpString \"secret\" OpName %%1 \"secret\" "
        "%%3 = OpTypeVoid %%4 = OpTypeFunction %%3 %%1 = OpFunction %%3 None %%4 %%5 = OpLabel "
        "OpNop %s OpReturn OpFunctionEnd",
        more);
    return test_assemble(text, "vulkan1.0");
}

/* At an odd address. */
static char *swapped_copy(TestBytes code)
{
    char *copy = (char *)test_alloc(code.size + 1) + 1;
    for (size_t i = 0; i < code.size; i++)
        copy[i] = code.data[i ^ 3];
    return copy;
}

START_TEST(a_walk_ends_with_the_last_whole_instruction)
{
    TestBytes code = shader("");
    const char *bytes = _i ? swapped_copy(code) : code.data;
    int whole = 0;
    for (size_t size = 0; size <= code.size; size += sizeof(uint32_t)) {
        RawModule module = raw_module(bytes, size);
        whole += raw_is_whole(module);
        int count = 0;
        FOR_RAW_INSTS (inst, module) {
            ck_assert_uint_eq(raw_word(inst, inst.length), 0);
            ck_assert(inst.op != SpvOpEntryPoint || raw_string_is(inst, 3, "main"));
            ck_assert(!raw_string_is(inst, 3, "mai"));
            count++;
        }
        ck_assert_int_eq(count, whole ? whole - 1 : 0);
    }
    ck_assert_int_eq(whole, 14); /* the header, and each instruction */
}
END_TEST

START_TEST(stripping_keeps_the_byte_order)
{
    TestBytes code = shader("");
    TestBytes swapped = {swapped_copy(code), code.size};
    ck_assert(raw_has_debug_info(raw_module(swapped.data, swapped.size)));
    ck_assert_int_eq(raw_strip_debug(code.data, &code.size, grammar_knows_op), STRIP_DONE);
    ck_assert_int_eq(raw_strip_debug(swapped.data, &swapped.size, grammar_knows_op), STRIP_DONE);
    ck_assert(!memmem(code.data, code.size, "secret", strlen("secret")));
    test_assert_valid_spirv(code.data, code.size);

    RawModule stripped = raw_module(swapped.data, swapped.size);
    ck_assert(stripped.swapped && !raw_has_debug_info(stripped));
    raw_use_native_order(swapped.data, swapped.size);
    ck_assert(test_bytes_equal(code, swapped));
}
END_TEST

START_TEST(an_unknown_instruction_may_use_a_string)
{
    TestBytes code = shader("!0x0002FA00 %2");
    ck_assert_int_eq(raw_strip_debug(code.data, &code.size, grammar_knows_op), STRIP_DONE);
    int strings = 0;
    RawModule module = raw_module(code.data, code.size);
    FOR_RAW_INSTS (inst, module) {
        ck_assert_int_ne(inst.op, SpvOpName);
        strings += inst.op == SpvOpString;
    }
    ck_assert_int_eq(strings, 1);
}
END_TEST

TCase *raw_case(void)
{
    TCase *tcase = test_case("raw");
    tcase_add_loop_test(tcase, a_walk_ends_with_the_last_whole_instruction, 0, 2);
    tcase_add_test(tcase, stripping_keeps_the_byte_order);
    tcase_add_test(tcase, an_unknown_instruction_may_use_a_string);
    return tcase;
}
