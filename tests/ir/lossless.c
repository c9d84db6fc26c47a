/* Reading and writing alone change nothing, and renumbering changes nothing but ids. */
#include <byteswap.h>
#include <stdlib.h>

#include "tests/ir/fixture.h"

static void assert_lossless(TestBytes code)
{
    ck_assert(test_bytes_equal(fixture_write(fixture_read(code), WRITE_LOSSLESS), code));
}

static TestBytes swapped(TestBytes code)
{
    TestBytes other = fixture_duplicate(code);
    for (size_t i = 0; i < code.size / 4; i++)
        fixture_words(other)[i] = bswap_32(fixture_words(code)[i]);
    return other;
}

/* False if the reader turns it down, which it may not do by calling a valid module invalid. */
static bool survives_round_trip(const char *path)
{
    TestBytes code = test_read_file(path);
    arena_reset(&fixture_arena);
    arena_reset(&fixture_temp);
    if (setjmp(fixture_failure.jump)) {
        ck_assert_int_ne(fixture_failure.reason, REASON_OPTIMIZER_FAULT);
        ck_assert_int_ne(fixture_failure.reason, REASON_OUT_OF_MEMORY);
        ck_assert_msg(fixture_failure.reason != REASON_INVALID ||
                          test_spirv_error(code.data, code.size),
                      "%s: %s", path, fixture_failure.message);
        return false;
    }
    TestBytes written = fixture_write(fixture_read(code), WRITE_LOSSLESS);
    ck_assert_msg(test_bytes_equal(written, code), "%s changed", path);
    return true;
}

START_TEST(corpus_comes_back_bit_for_bit)
{
    TestPaths files = test_find_files(_i ? getenv("CORPUS") : "build/corpus", ".spv");
    size_t survivors = 0;
    for (size_t i = 0; i < files.count; i++)
        survivors += survives_round_trip(files.paths[i]);
    ck_assert_uint_gt(survivors, files.count * 9 / 10);
}
END_TEST

START_TEST(samples_come_back_in_either_byte_order)
{
    FAIL_ON_RAISE();
    TestBytes code = fixture_sample(_i);
    assert_lossless(code);
    assert_lossless(swapped(code));
    TestBytes optimized = fixture_assert_optimized(code);
    test_assert_valid_spirv(optimized.data, optimized.size);
    ck_assert(test_bytes_equal(fixture_assert_optimized(swapped(code)), swapped(optimized)));
}
END_TEST

START_TEST(each_version_comes_back)
{
    FAIL_ON_RAISE();
    TestBytes code = test_compile_glsl_file("tests/ir/sample.frag", test_format("spirv1.%d", _i));
    ck_assert_uint_eq(fixture_words(code)[1], 0x10000 | _i << 8);
    assert_lossless(code);
    ck_assert_uint_eq(fixture_words(fixture_assert_optimized(code))[1], 0x10000 | _i << 8);
}
END_TEST

START_TEST(debug_instructions_may_stand_outside_blocks)
{
    FAIL_ON_RAISE();
    TestBytes code = test_assemble(test_read_file("tests/ir/strays.spvasm").data, "vulkan1.1");
    assert_lossless(code);
    TestBytes optimized = fixture_assert_optimized(code);
    test_assert_valid_spirv(optimized.data, optimized.size);
    ck_assert(!test_contains(test_disassemble(optimized.data, optimized.size), "OpExtInst"));
}
END_TEST

START_TEST(input_needs_no_alignment)
{
    FAIL_ON_RAISE();
    TestBytes code = fixture_sample(SAMPLE_ODD);
    char *shifted = (char *)test_alloc(code.size + 1) + 1;
    assert_lossless((TestBytes){memcpy(shifted, code.data, code.size), code.size});
}
END_TEST

/* spirv-as numbers named ids in order of appearance, so this forgets the module's own numbers. */
static TestBytes renumbered_by_spirv_tools(TestBytes code)
{
    const char *text = test_disassemble(code.data, code.size);
    const char *const *assemble = TEST_ARGS("spirv-as", "-o", "-", "-");
    TestRun run = test_run_with_input(assemble, text, strlen(text));
    ck_assert_msg(run.status == 0, "spirv-as: %s", run.err.data);
    return run.out;
}

START_TEST(compacting_changes_only_ids)
{
    FAIL_ON_RAISE();
    TestBytes code = fixture_sample(_i);
    TestBytes compact = fixture_write(fixture_read(code), WRITE_COMPACT_IDS);
    TestBytes kept = fixture_write(fixture_read(code), WRITE_SOURCE_IDS);
    test_assert_valid_spirv(compact.data, compact.size);
    TestBytes expected = renumbered_by_spirv_tools(kept);
    ck_assert(test_bytes_equal(renumbered_by_spirv_tools(compact), expected));
    ck_assert_uint_eq(fixture_words(compact)[3], fixture_words(expected)[3]);
}
END_TEST

/* With a bound out of all proportion, no instruction takes the reader's quick way. */
START_TEST(the_bound_does_not_change_what_is_read)
{
    FAIL_ON_RAISE();
    TestBytes code = fixture_sample(_i);
    TestBytes sparse = fixture_duplicate(code);
    fixture_words(sparse)[3] = MAX_ID_BOUND;
    assert_lossless(sparse);
    TestBytes expected = fixture_write(fixture_read(code), WRITE_COMPACT_IDS);
    ck_assert(test_bytes_equal(fixture_write(fixture_read(sparse), WRITE_COMPACT_IDS), expected));
}
END_TEST

TCase *lossless_case(void)
{
    const char *extra = getenv("CORPUS");
    TCase *tcase = test_case("lossless");
    tcase_add_loop_test(tcase, corpus_comes_back_bit_for_bit, 0, extra && *extra ? 2 : 1);
    tcase_add_loop_test(tcase, samples_come_back_in_either_byte_order, 0, SAMPLE_COUNT);
    tcase_add_loop_test(tcase, each_version_comes_back, 0, 7);
    tcase_add_test(tcase, debug_instructions_may_stand_outside_blocks);
    tcase_add_loop_test(tcase, the_bound_does_not_change_what_is_read, 0, SAMPLE_COUNT);
    tcase_add_test(tcase, input_needs_no_alignment);
    tcase_add_loop_test(tcase, compacting_changes_only_ids, 0, SAMPLE_LINES + 1);
    return tcase;
}
