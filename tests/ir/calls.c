/* Call trees that would pass a limit if every call were inlined. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/ir/fixture.h"

#define CALL_NEXT(name) "%" name "@ = OpFunctionCall %void %f# "

/* Main calls the first of `count` functions with this body, in which @ stands for the function's
 * number and # for the next one's. The one after them does `last`. */
static TestBytes call_tree(int count, const char *body, const char *globals, const char *last)
{
    char *functions = NULL;
    size_t length = 0;
    FILE *text = open_memstream(&functions, &length);
    fputs("%call = OpFunctionCall %void %f0 OpReturn\n", text);
    for (int i = 0; i <= count; i++) {
        fprintf(text, "OpFunctionEnd %%f%d = OpFunction %%void None %%fn %%l%d = OpLabel ", i, i);
        for (const char *c = i < count ? body : last; *c; c++) {
            if (*c == '@' || *c == '#')
                fprintf(text, "%d", i + (*c == '#'));
            else
                fputc(*c, text);
        }
        fputs(" OpReturn\n", text);
    }
    fclose(text);
    TestBytes code = fixture_shader("", globals, functions);
    free(functions);
    return code;
}

static TestBytes inlined(TestBytes code)
{
    OptimizeResult result = fixture_optimize(code, "inline-entry-points-exhaustive");
    ck_assert_msg(result.status == OPTIMIZE_OPTIMIZED, "not optimized: %s", result.detail);
    return fixture_duplicate((TestBytes){(char *)result.code, result.size});
}

static int count_functions(TestBytes code)
{
    const uint32_t *words = fixture_words(code);
    int count = 0;
    for (size_t at = HEADER_WORDS; at < code.size / 4; at += words[at] >> 16)
        count += (words[at] & 0xffff) == SpvOpFunction;
    return count;
}

START_TEST(a_long_chain_becomes_one_function)
{
    ck_assert_int_eq(count_functions(inlined(call_tree(20000, CALL_NEXT("a"), "", ""))), 1);
}
END_TEST

START_TEST(a_tree_that_doubles_stays_within_the_budget)
{
    TestBytes code = call_tree(70, CALL_NEXT("a") CALL_NEXT("b"), "", "%x = OpNot %uint %one");
    TestBytes output = inlined(code);
    ck_assert_uint_lt(output.size, 4 << 20);
    ck_assert_int_lt(count_functions(output), count_functions(code));
    test_assert_valid_spirv(output.data, output.size);
}
END_TEST

START_TEST(long_instructions_count_towards_the_budget)
{
    const char *last = "%x = OpCompositeConstruct %array";
    for (int i = 0; i < 200; i++)
        last = test_format("%s %%one %%one %%one %%one %%one", last);
    const char *globals = "%length = OpConstant %uint 1000 %array = OpTypeArray %uint %length";
    TestBytes output = inlined(call_tree(14, CALL_NEXT("a") CALL_NEXT("b"), globals, last));
    ck_assert_uint_lt(output.size, 8 << 20);
}
END_TEST

/* Each call lies one level deeper once the early return before it has been wrapped. */
START_TEST(inlining_stops_at_the_nesting_limit)
{
    const char *body = "OpSelectionMerge %m@ None OpBranchConditional %maybe %t@ %m@ "
                       "%t@ = OpLabel OpReturn %m@ = OpLabel " CALL_NEXT("a");
    TestBytes output = inlined(call_tree(1100, body, "%maybe = OpSpecConstantFalse %bool", ""));
    ck_assert_int_eq(count_functions(output), 2);
    fixture_assert_optimized(output);
}
END_TEST

TCase *calls_case(void)
{
    TCase *tcase = test_case("calls");
    tcase_add_test(tcase, a_long_chain_becomes_one_function);
    tcase_add_test(tcase, a_tree_that_doubles_stays_within_the_budget);
    tcase_add_test(tcase, long_instructions_count_towards_the_budget);
    tcase_add_test(tcase, inlining_stops_at_the_nesting_limit);
    return tcase;
}
