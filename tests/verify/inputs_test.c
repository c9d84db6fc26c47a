/* What a caller can put into a run, and get out of it. */
#include "tests/verify/fixture.h"

#include <byteswap.h>
#include <string.h>

static TestBytes run_and_read(VerifyModule module, VerifyOptions options)
{
    char reason[VERIFY_REASON_SIZE];
    ck_assert_msg(verify_run(verifier, module, &options, reason), "not run: %s", reason);
    size_t size = 0;
    const void *buffer = verify_buffer(verifier, 0, 0, &size);
    ck_assert_ptr_nonnull(buffer);
    return (TestBytes){memcpy(test_alloc(size), buffer, size), size};
}

static uint32_t first_word(VerifyModule module, VerifyOptions options)
{
    return *(const uint32_t *)run_and_read(module, options).data;
}

START_TEST(given_buffer_is_used_and_read_back)
{
    VerifyModule module = glsl("comp", "layout(binding = 0) buffer B { uint v[]; }; void main() {"
                                       "uint i = gl_GlobalInvocationID.x;"
                                       "v[i] = v[i] * 2 + v.length(); }");
    const uint32_t given[] = {10, 20, 30, 40, 50};
    const uint32_t expected[] = {25, 45, 65, 40, 50};
    VerifyBuffer buffer = {.data = given, .size = sizeof given};
    TestBytes result =
        run_and_read(module, (VerifyOptions){.groups = {3}, .buffers = &buffer, .buffer_count = 1});
    ck_assert_uint_eq(result.size, sizeof expected);
    ck_assert_mem_eq(result.data, expected, sizeof expected);
    ck_assert_ptr_null(verify_buffer(verifier, 0, 1, &result.size));
}
END_TEST

START_TEST(seeded_values_suit_their_types)
{
    VerifyModule module =
        glsl("comp", "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                     "struct S { int i; float f; double d; float16_t h; uint64_t l; };"
                     "layout(binding = 0) buffer B { uint sane; S s[100]; }; void main() {"
                     "sane = 0; for (int k = 1; k < 100; k++) {"
                     "vec3 v = vec3(s[k].f, s[k].d, s[k].h);"
                     "if (uint(s[k].i) < 8 && s[k].l < 8 && all(lessThan(abs(v), vec3(2))) &&"
                     "v != vec3(0) && s[k].f != s[k - 1].f) sane++; } }");
    ck_assert_uint_eq(first_word(module, (VerifyOptions){0}), 99);
}
END_TEST

START_TEST(seed_decides_the_inputs)
{
    VerifyModule module =
        glsl("comp", "layout(binding = 0) buffer B { vec4 v; }; void main() { v = v.yzwx; }");
    TestBytes first = run_and_read(module, (VerifyOptions){.seed = 1});
    ck_assert(test_bytes_equal(first, run_and_read(module, (VerifyOptions){.seed = 1})));
    ck_assert(!test_bytes_equal(first, run_and_read(module, (VerifyOptions){.seed = 2})));
}
END_TEST

START_TEST(constants_are_specialized)
{
    VerifyModule module = glsl("comp", "layout(constant_id = 7) const uint N = 1;"
                                       "layout(constant_id = 8) const bool ON = false;"
                                       "layout(binding = 0) buffer B { uint n; };"
                                       "void main() { n = ON ? N * 100 : N; }");
    const VerifyConstant constants[] = {{7, 5}, {8, 1}, {99, 3}};
    ck_assert_uint_eq(first_word(module, (VerifyOptions){0}), 1);
    ck_assert_uint_eq(
        first_word(module, (VerifyOptions){.constants = constants, .constant_count = 3}), 500);
}
END_TEST

START_TEST(entry_point_is_chosen_by_name)
{
    TestBytes code =
        test_assemble("OpCapability Shader\n OpMemoryModel Logical GLSL450\n"
                      "OpEntryPoint GLCompute %f \"first\"\n OpEntryPoint GLCompute %g \"second\"\n"
                      "OpExecutionMode %f LocalSize 1 1 1\n OpExecutionMode %g LocalSize 1 1 1\n"
                      "OpDecorate %B Block\n OpMemberDecorate %B 0 Offset 0\n"
                      "OpDecorate %b DescriptorSet 0\n OpDecorate %b Binding 0\n"
                      "%void = OpTypeVoid\n %type = OpTypeFunction %void\n %uint = OpTypeInt 32 0\n"
                      "%B = OpTypeStruct %uint\n %pointer = OpTypePointer StorageBuffer %B\n"
                      "%ten = OpConstant %uint 10\n %twenty = OpConstant %uint 20\n"
                      "%x = OpConstantComposite %B %ten\n %y = OpConstantComposite %B %twenty\n"
                      "%b = OpVariable %pointer StorageBuffer\n"
                      "%f = OpFunction %void None %type\n %1 = OpLabel\n OpStore %b %x\n OpReturn\n"
                      "OpFunctionEnd\n"
                      "%g = OpFunction %void None %type\n %2 = OpLabel\n OpStore %b %y\n OpReturn\n"
                      "OpFunctionEnd\n",
                      "vulkan1.1");
    VerifyModule module = {code.data, code.size};
    char reason[VERIFY_REASON_SIZE];
    ck_assert_uint_eq(first_word(module, (VerifyOptions){0}), 10);
    ck_assert_uint_eq(first_word(module, (VerifyOptions){.entry = "second"}), 20);
    ck_assert(!verify_run(verifier, module, &(VerifyOptions){.entry = "third"}, reason));
    ck_assert_str_eq(reason, "no entry point named third");
}
END_TEST

START_TEST(either_byte_order_runs)
{
    VerifyModule module =
        glsl("comp", "layout(binding = 0) buffer B { uint n; }; void main() { n = 42; }");
    uint32_t *words = memcpy(test_alloc(module.size), module.code, module.size);
    for (size_t i = 0; i < module.size / sizeof *words; i++)
        words[i] = bswap_32(words[i]);
    ck_assert_uint_eq(first_word((VerifyModule){words, module.size}, (VerifyOptions){0}), 42);
}
END_TEST

TCase *inputs_case(void)
{
    TCase *tcase = verifier_case("inputs");
    tcase_add_test(tcase, given_buffer_is_used_and_read_back);
    tcase_add_test(tcase, seeded_values_suit_their_types);
    tcase_add_test(tcase, seed_decides_the_inputs);
    tcase_add_test(tcase, constants_are_specialized);
    tcase_add_test(tcase, entry_point_is_chosen_by_name);
    tcase_add_test(tcase, either_byte_order_runs);
    return tcase;
}
