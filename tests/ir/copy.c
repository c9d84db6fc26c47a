/* One prepared module seeds many jobs, none of which leaves a trace in it. */
#include "ir/clone.h"
#include "passes/pipeline.h"
#include "passes/variant.h"
#include "tests/ir/fixture.h"

static TestBytes optimize_module(Module *m)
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
    Module m;
    Copy copy = copy_start(&m, source, &arena, &temp);
    variant_build(&copy, true);
    TestBytes output = optimize_module(&m);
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

START_TEST(a_clone_stands_in_for_its_source)
{
    static Arena kept_arena = {.failure = &fixture_failure, .is_for_keeping = true};
    static Arena arena = {.failure = &fixture_failure};
    FAIL_ON_RAISE();
    Module *source = fixture_prepare(fixture_sample(_i));
    FOR_FUNCTIONS (function, source)
        cfg_of(source, function);
    Module kept, clone;
    module_clone(&kept, source, &kept_arena, source->temp);
    TestBytes wanted = optimize_module(source);

    for (int i = 0; i < 2; i++) {
        module_clone(&clone, &kept, &arena, source->temp);
        ck_assert_uint_eq(clone.capacity, source->capacity);
        ck_assert(test_bytes_equal(optimize_module(&clone), wanted));
    }
    arena_free(&arena);
    arena_free(&kept_arena);
}
END_TEST

TCase *copy_case(void)
{
    TCase *tcase = test_case("copy");
    tcase_add_loop_test(tcase, copies_are_independent_of_their_source, 0, SAMPLE_COUNT);
    tcase_add_loop_test(tcase, a_clone_stands_in_for_its_source, 0, SAMPLE_COUNT);
    return tcase;
}
