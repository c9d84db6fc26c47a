/* One prepared module seeds many jobs, none of which leaves a trace in it. */
#include "passes/pipeline.h"
#include "tests/ir/fixture.h"

static TestBytes run_pipeline(Module *m)
{
    Plan plan;
    char error[OPTIMIZE_REASON_SIZE];
    const char *running = NULL;
    ck_assert(plan_parse(&plan, &(OptimizeOptions){.flags = OPTIMIZE_CHECK_EACH_PASS}, error));
    pipeline_run(m, &plan, &running);
    return fixture_duplicate(fixture_write(m, WRITE_SOURCE_IDS));
}

static TestBytes optimize_copy(const Module *source)
{
    static Arena arena = {.failure = &fixture_failure};
    static Arena temp = {.failure = &fixture_failure};
    Module copy;
    module_copy(&copy, source, &arena, &temp);
    TestBytes output = run_pipeline(&copy);
    arena_free(&arena);
    arena_free(&temp);
    return output;
}

START_TEST(copies_are_independent_of_their_source)
{
    FAIL_ON_RAISE();
    TestBytes code = fixture_sample(_i);
    TestBytes expected = run_pipeline(fixture_prepare(code));
    Module *source = fixture_prepare(code);
    TestBytes before = fixture_write(source, WRITE_SOURCE_IDS);
    ck_assert(!test_bytes_equal(before, expected));

    ck_assert(test_bytes_equal(optimize_copy(source), expected));
    ck_assert(test_bytes_equal(optimize_copy(source), expected));
    ck_assert(test_bytes_equal(fixture_write(source, WRITE_SOURCE_IDS), before));
    ck_assert(test_bytes_equal(run_pipeline(source), expected));
}
END_TEST

START_TEST(a_copy_has_what_passes_added)
{
    FAIL_ON_RAISE();
    Module *source = fixture_prepare(fixture_sample(_i));
    run_pipeline(source);
    TestBytes again = optimize_copy(source);
    ck_assert(test_bytes_equal(again, run_pipeline(source)));
    test_assert_valid_spirv(again.data, again.size);
}
END_TEST

TCase *copy_case(void)
{
    TCase *tcase = test_case("copy");
    tcase_add_loop_test(tcase, copies_are_independent_of_their_source, 0, SAMPLE_COUNT);
    tcase_add_loop_test(tcase, a_copy_has_what_passes_added, 0, SAMPLE_COUNT);
    return tcase;
}
