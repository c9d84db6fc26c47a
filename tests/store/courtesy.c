/* When the writer yields its processor, and for how long at most. */
#include "store/courtesy.h"
#include "tests/store/cases.h"

#include <poll.h>
#include <sched.h>
#include <stdatomic.h>

enum { SLOW_YIELD_MS = 70, MOST_SLOW_YIELDS = 3 };

static atomic_bool machine_is_full;
static atomic_int yields;

/* Hides the C library's. */
int sched_yield(void)
{
    if (machine_is_full) {
        yields++;
        poll(NULL, 0, SLOW_YIELD_MS);
    }
    return 0;
}

/* Run after a warm-up's hit, and after an application's. */
START_TEST(the_writer_yields_only_for_applications_and_not_for_long)
{
    Fixture *fixture = fixture_start(64 * MIB);
    Entry hit = {1, .size = 100, .use = _i ? STORE_USE_APPLICATION : STORE_USE_WARM_UP};
    entry_put(fixture, hit);
    fixture_flush(fixture);
    uint64_t size_before = fixture_stats(fixture, ALICE).file_size;

    machine_is_full = true;
    ck_assert(entry_get(fixture, hit));
    entry_put(fixture, (Entry){2, .size = 4 * MIB});
    /* A flush would end the yielding. */
    while (fixture_stats(fixture, ALICE).file_size == size_before) {
        poll(NULL, 0, 1);
    }
    fixture_close(fixture);
    machine_is_full = false;
    ck_assert_int_ge(yields, _i);
    ck_assert_int_le(yields, _i ? MOST_SLOW_YIELDS : 0);
}
END_TEST

START_TEST(yielding_ends_once_someone_waits)
{
    atomic_bool hurry = false;
    courtesy_start_thread();
    machine_is_full = true;
    courtesy_begin(&hurry);
    while (yields == 0) {
        poll(NULL, 0, 1);
    }
    hurry = true;
    int before = yields;
    for (int i = 0; i < 5; i++) {
        poll(NULL, 0, 1);
    }
    courtesy_end();
    courtesy_end_thread();
    machine_is_full = false;
    ck_assert_int_eq(yields, before);
}
END_TEST

TCase *courtesy_case(void)
{
    TCase *tests = test_case("courtesy");
    tcase_add_loop_test(tests, the_writer_yields_only_for_applications_and_not_for_long, 0, 2);
    tcase_add_test(tests, yielding_ends_once_someone_waits);
    return tests;
}
