/* One prepared module seeds many jobs, none of which leaves a trace in it. */
#include "passes/pipeline.h"
#include "passes/variant.h"
#include "tests/ir/fixture.h"

static TestBytes optimize_copy(const Module *source)
{
    static Arena arena = {.failure = &fixture_failure};
    static Arena temp = {.failure = &fixture_failure};
    Module m;
    Copy copy = copy_start(&m, source, &arena, &temp);
    variant_build(&copy, true);

    Plan plan;
    char error[OPTIMIZE_REASON_SIZE];
    const char *running = NULL;
    ck_assert(plan_parse(&plan, &(OptimizeOptions){.flags = OPTIMIZE_CHECK_EACH_PASS}, error));
    pipeline_run(&m, &plan, &running);
    TestBytes output = fixture_duplicate(fixture_write(&m, WRITE_SOURCE_IDS));
    arena_free(&arena);
    arena_free(&temp);
    return output;
}

START_TEST(copies_are_independent_of_their_source)
{
    FAIL_ON_RAISE();
    Module *source = fixture_prepare(fixture_sample(_i));
    FOR_FUNCTIONS (function, source)
        cfg_of(source, function);
    TestBytes before = fixture_duplicate(fixture_write(source, WRITE_SOURCE_IDS));

    TestBytes first = optimize_copy(source);
    test_assert_valid_spirv(first.data, first.size);
    ck_assert_uint_lt(first.size, before.size);
    ck_assert(test_bytes_equal(optimize_copy(source), first));
    ck_assert(test_bytes_equal(fixture_write(source, WRITE_SOURCE_IDS), before));
}
END_TEST

TCase *copy_case(void)
{
    TCase *tcase = test_case("copy");
    tcase_add_loop_test(tcase, copies_are_independent_of_their_source, 0, SAMPLE_COUNT);
    return tcase;
}
