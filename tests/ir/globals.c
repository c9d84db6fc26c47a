/* Interned types and constants, and decorations. */
#include "ir/constants.h"
#include "ir/decorations.h"
#include "tests/ir/fixture.h"

#define ID(source_id) fixture_id(m, source_id)

static Module *prepare(const char *annotations, const char *globals, const char *body)
{
    return fixture_prepare(fixture_shader(annotations, globals, test_format("%s OpReturn", body)));
}

/* Also asserts that the module is valid. */
static const char *text_of(Module *m)
{
    TestBytes code = fixture_write(m, WRITE_SOURCE_IDS);
    test_assert_valid_spirv(code.data, code.size);
    return test_disassemble(code.data, code.size);
}

START_TEST(constants_are_keyed_by_type_and_bits)
{
    FAIL_ON_RAISE();
    Module *m = prepare("",
                        "%50 = OpTypeFloat 32 %51 = OpConstant %50 0 %52 = OpConstant %50 -0.0 "
                        "%53 = OpTypeInt 32 1 %54 = OpSpecConstant %53 0",
                        "");
    uint32_t count = m->count;
    ck_assert_uint_eq(intern(m, SpvOpTypeFloat, 0, ARGS(32)), ID(50));
    ck_assert_uint_eq(constant_scalar(m, ID(50), 0), ID(51));
    ck_assert_uint_eq(constant_scalar(m, ID(50), 0x80000000), ID(52));
    ck_assert_uint_eq(m->count, count);
    ck_assert_uint_eq(constant_scalar(m, ID(53), 0), count);
    ck_assert_uint_eq(intern_undef(m, ID(50)), count + 1);
    ck_assert_uint_eq(intern_undef(m, ID(50)), count + 1);
    uint64_t bits = 0;
    ck_assert(!constant_bits(m, ID(54), &bits));
}
END_TEST

START_TEST(literals_have_their_true_width)
{
    FAIL_ON_RAISE();
    Module *m = prepare("", "%50 = OpTypeInt 16 1 %51 = OpTypeInt 16 0 %52 = OpTypeInt 64 0", "");
    Id negative = constant_scalar(m, ID(50), 0xffff);
    ck_assert_uint_eq(inst_at(m, negative)->args[0], 0xffffffff);
    ck_assert_uint_eq(inst_at(m, constant_scalar(m, ID(51), UINT64_MAX))->args[0], 0xffff);
    uint64_t bits = 0;
    uint32_t index = 0;
    ck_assert(constant_bits(m, negative, &bits) && bits == 0xffff);
    ck_assert(!constant_index(m, negative, &index));
    ck_assert(!constant_index(m, constant_scalar(m, ID(52), 0x100000001), &index));
    ck_assert_contains(text_of(m), "OpConstant %ulong 4294967297");
}
END_TEST

START_TEST(the_table_keeps_its_entries_as_it_grows)
{
    FAIL_ON_RAISE();
    Module *m = prepare("", "%50 = OpTypeInt 32 1", "");
    Id type = ID(50);
    Id first = m->count;
    for (uint32_t i = 0; i < 10000; i++)
        ck_assert_uint_eq(constant_scalar(m, type, i % 5000 << 16), first + i % 5000);
    inst_remove(m, first);
    ck_assert_uint_eq(constant_scalar(m, type, 0), first + 5000);
}
END_TEST

START_TEST(aggregates_and_decorated_globals_stay_apart)
{
    FAIL_ON_RAISE();
    Module *m =
        prepare("OpDecorate %54 RelaxedPrecision",
                "%50 = OpTypeArray %uint %one %51 = OpTypeArray %uint %one "
                "%52 = OpTypeStruct %uint %53 = OpTypeStruct %uint %54 = OpConstant %uint 9",
                "");
    for (uint32_t source_id = 50; source_id <= 54; source_id++)
        ck_assert_uint_eq(intern_existing(m, ID(source_id)), ID(source_id));
    ck_assert_uint_ne(constant_scalar(m, type_of(m, ID(54)), 9), ID(54));
}
END_TEST

START_TEST(groups_are_dissolved)
{
    FAIL_ON_RAISE();
    const char *text = text_of(fixture_prepare(fixture_sample(SAMPLE_ODD)));
    ck_assert(!test_contains(text, "OpGroup") && !test_contains(text, "OpDecorationGroup"));
    ck_assert_contains(text, " Binding 7");
    ck_assert_contains(text, " 0 Coherent");
    ck_assert_contains(text, " 1 Coherent");
}
END_TEST

START_TEST(a_repeated_decoration_protects_one_member)
{
    FAIL_ON_RAISE();
    Module *m = prepare("OpMemberDecorate %50 0 NonWritable OpMemberDecorate %50 0 NonWritable",
                        "%50 = OpTypeStruct %uint %uint", "");
    ck_assert(!has_trait(m, ID(50), TRAIT_NON_WRITABLE));
}
END_TEST

START_TEST(traits_pass_from_members_to_variables)
{
    FAIL_ON_RAISE();
    Module *m = prepare("OpDecorate %a BufferBlock OpMemberDecorate %a 0 NonWritable "
                        "OpMemberDecorate %a 1 Volatile "
                        "OpMemberDecorate %b 0 NonWritable OpMemberDecorate %b 1 NonWritable",
                        "%a = OpTypeStruct %uint %uint %b = OpTypeStruct %uint %uint "
                        "%many = OpTypeArray %a %one %to_a = OpTypePointer Uniform %many "
                        "%to_b = OpTypePointer StorageBuffer %b "
                        "%50 = OpVariable %to_a Uniform %51 = OpVariable %to_b StorageBuffer",
                        "");
    uint32_t asked = TRAIT_BUFFER_BLOCK | TRAIT_VOLATILE | TRAIT_NON_WRITABLE;
    ck_assert_uint_eq(m->traits[ID(50)] & asked, TRAIT_BUFFER_BLOCK | TRAIT_VOLATILE);
    ck_assert_uint_eq(m->traits[ID(51)] & asked, TRAIT_NON_WRITABLE);
}
END_TEST

static const char three_sums[] =
    "%50 = OpIAdd %uint %one %one %51 = OpIAdd %uint %one %one %52 = OpIAdd %uint %one %one";

START_TEST(decorations_compare_as_sets)
{
    FAIL_ON_RAISE();
    Module *m = prepare("OpDecorate %50 RelaxedPrecision OpDecorate %50 NoSignedWrap "
                        "OpDecorate %51 NoSignedWrap OpDecorate %51 RelaxedPrecision "
                        "OpDecorate %52 NoUnsignedWrap OpDecorate %52 RelaxedPrecision",
                        "", three_sums);
    ck_assert(decorations_equal(m, ID(50), ID(51)));
    ck_assert(!decorations_equal(m, ID(50), ID(52)));
    decorations_remove(m, ID(50), TRAIT_NO_WRAP);
    ck_assert(!decoration_find(m, ID(50), SpvDecorationNoSignedWrap));
    ck_assert(!decorations_equal(m, ID(50), ID(51)));
    decorations_remove(m, ID(52), TRAIT_NO_WRAP);
    ck_assert(decorations_equal(m, ID(50), ID(52)) && has_trait(m, ID(50), TRAIT_RELAXED));
}
END_TEST

START_TEST(a_clone_gains_decorations_and_a_replacement_does_not)
{
    FAIL_ON_RAISE();
    Module *m = prepare("OpName %51 \"gone\" OpDecorate %51 RelaxedPrecision", "", three_sums);
    Id clone = inst_clone(m, ID(51));
    int notes = 0;
    FOR_DECORATIONS (note, m, clone)
        notes++;
    ck_assert(notes == 1 && decorations_equal(m, clone, ID(51)));

    inst_replace(m, ID(51), ID(50));
    ring_insert_before(m, ID(52), clone);
    ck_assert_uint_eq(resolve(m, ID(51)), ID(50));
    const char *text = text_of(m);
    ck_assert_contains(text, "OpDecorate %53 RelaxedPrecision");
    ck_assert(!test_contains(text, "gone") && !test_contains(text, "OpDecorate %50"));
}
END_TEST

START_TEST(a_module_knows_what_it_may_have)
{
    FAIL_ON_RAISE();
    Module *m = prepare("", "", "%50 = OpNot %uint %one");
    ck_assert(module_may_have(m, SpvOpNot) && !module_may_have(m, SpvOpIAdd));
    ck_assert(!(m->features & (FEATURE_PRIVATE_VARIABLES | FEATURE_LOCAL_AGGREGATES)));
    inst_rewrite(m, ID(50), SpvOpIAdd, ARGS(operand(m, ID(50), 0), operand(m, ID(50), 0)));
    ck_assert(module_may_have(m, SpvOpIAdd));

    m = prepare(
        "", "%s = OpTypeStruct %uint %p = OpTypePointer Private %s %v = OpVariable %p Private", "");
    ck_assert((m->features & FEATURE_PRIVATE_VARIABLES) &&
              (m->features & FEATURE_LOCAL_AGGREGATES));
}
END_TEST

START_TEST(the_file_of_a_source_stays_and_an_unused_string_goes)
{
    TestBytes code = fixture_assert_optimized(fixture_shader(
        "%file = OpString \"kept\" %other = OpString \"gone\" OpSource GLSL 450 %file", "",
        "OpReturn"));
    test_assert_valid_spirv(code.data, code.size);
    const char *text = test_disassemble(code.data, code.size);
    ck_assert(test_contains(text, "kept") && !test_contains(text, "gone"));
}
END_TEST

TCase *globals_case(void)
{
    TCase *tcase = test_case("globals");
    tcase_add_test(tcase, constants_are_keyed_by_type_and_bits);
    tcase_add_test(tcase, literals_have_their_true_width);
    tcase_add_test(tcase, the_table_keeps_its_entries_as_it_grows);
    tcase_add_test(tcase, aggregates_and_decorated_globals_stay_apart);
    tcase_add_test(tcase, groups_are_dissolved);
    tcase_add_test(tcase, a_repeated_decoration_protects_one_member);
    tcase_add_test(tcase, traits_pass_from_members_to_variables);
    tcase_add_test(tcase, decorations_compare_as_sets);
    tcase_add_test(tcase, a_clone_gains_decorations_and_a_replacement_does_not);
    tcase_add_test(tcase, a_module_knows_what_it_may_have);
    tcase_add_test(tcase, the_file_of_a_source_stays_and_an_unused_string_goes);
    return tcase;
}
