/* Each limit: a module right at it is optimized, and one a step past it is refused. */
#include <stdio.h>
#include <stdlib.h>

#include "ir/intern.h"
#include "tests/ir/fixture.h"

enum { ID_BOUND = 4194303, NESTING = 1023, MODULE_WORDS = (64 << 20) / 4, LONGEST = 0xffff };

/* A small shader, padded with OpSourceExtension. */
static TestBytes shader_of_size(size_t word_count)
{
    TestBytes small = fixture_shader("", "", "OpReturn");
    size_t at = fixture_last(small, SpvOpTypeVoid);
    size_t tail = small.size / 4 - at;
    TestBytes code = {memset(test_alloc(word_count * 4), 'x', word_count * 4), word_count * 4};
    uint32_t *words = memcpy(code.data, small.data, at * 4);
    memcpy(words + word_count - tail, fixture_words(small) + at, tail * 4);
    while (at < word_count - tail) {
        size_t left = word_count - tail - at;
        uint32_t length = left > LONGEST ? LONGEST - 1 : left;
        words[at] = length << 16 | SpvOpSourceExtension;
        at += length;
        words[at - 1] = 0;
    }
    return code;
}

START_TEST(size)
{
    ck_assert_uint_gt(fixture_assert_optimized(shader_of_size(MODULE_WORDS)).size, 63 << 20);
    fixture_assert_invalid(shader_of_size(MODULE_WORDS + 1), "limit of 64 MiB", MODULE_WORDS);
}
END_TEST

/* A chain of negations whose ids are spread up to the bound. */
static TestBytes sparse_shader(void)
{
    const char *body = "%100 = OpNot %uint %one";
    for (uint32_t i = 0, last = 100; i < 63; last = ID_BOUND - 1 - (i++ << 16))
        body = test_format("%s %%%u = OpNot %%uint %%%u", body, ID_BOUND - 1 - (i << 16), last);
    return fixture_shader("", "", test_format("%s OpReturn", body));
}

START_TEST(id_bound)
{
    TestBytes code = sparse_shader();
    ck_assert_uint_eq(fixture_words(code)[3], ID_BOUND);
    fixture_assert_optimized(code);
    fixture_words(code)[3]++;
    fixture_assert_invalid(code, "past the limit of 4,194,303", 3);
}
END_TEST

START_TEST(sparse_ids_map_densely)
{
    FAIL_ON_RAISE();
    TestBytes code = sparse_shader();
    Module *m = fixture_read(code);
    ck_assert_uint_lt(m->count, 100);
    ck_assert_uint_eq(operand(m, fixture_id(m, ID_BOUND - 1), 0), fixture_id(m, 100));
    ck_assert(test_bytes_equal(fixture_write(m, WRITE_LOSSLESS), code));
    ck_assert_uint_eq(fixture_words(fixture_write(m, WRITE_COMPACT_IDS))[3], 1 + 8 + 64);
}
END_TEST

START_TEST(a_new_id_at_the_bound_forces_renumbering)
{
    FAIL_ON_RAISE();
    Module *m = fixture_prepare(sparse_shader());
    intern_undef(m, type_of(m, fixture_id(m, 100)));
    TestBytes written = fixture_write(m, WRITE_SOURCE_IDS);
    ck_assert_uint_lt(fixture_words(written)[3], 100);
    test_assert_valid_spirv(written.data, written.size);
}
END_TEST

static TestBytes nested_shader(int depth)
{
    char *body = NULL;
    size_t length = 0;
    FILE *text = open_memstream(&body, &length);
    for (int i = 0; i < depth; i++)
        fprintf(text,
                "OpSelectionMerge %%m%d None OpBranchConditional %%true %%t%d %%m%d "
                "%%t%d = OpLabel\n",
                i, i, i, i);
    for (int i = depth; i-- > 0;)
        fprintf(text, "OpBranch %%m%d %%m%d = OpLabel\n", i, i);
    fputs("OpReturn", text);
    fclose(text);
    TestBytes code = fixture_shader("", "", body);
    free(body);
    return code;
}

START_TEST(nesting)
{
    fixture_assert_optimized(nested_shader(NESTING));
    TestBytes code = nested_shader(NESTING + 1);
    fixture_assert_invalid(code, "past the limit of 1,023",
                           fixture_last(code, SpvOpSelectionMerge));
}
END_TEST

TCase *limits_case(void)
{
    TCase *tcase = test_case("limits");
    tcase_add_test(tcase, size);
    tcase_add_test(tcase, id_bound);
    tcase_add_test(tcase, sparse_ids_map_densely);
    tcase_add_test(tcase, a_new_id_at_the_bound_forces_renumbering);
    tcase_add_test(tcase, nesting);
    return tcase;
}
