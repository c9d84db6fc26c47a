/* Who goes when the cache is full, and how large the file gets. */
#include "tests/store/cases.h"

#include <stdlib.h>

/* About 28 of these entries fill the cap. */
enum { CAP = 4 * MIB, SIZE = 64 * KIB };

static void assert_sound_and_within_cap(Fixture *fixture)
{
    fixture_flush(fixture);
    StoreStats stats = fixture_stats(fixture, ALICE);
    ck_assert_str_eq(stats.problem, "");
    ck_assert_uint_eq(stats.dropped + stats.damaged, 0);
    ck_assert_uint_le(stats.file_size, stats.max_size + stats.max_size / 10);
}

/* Run with the hits still in memory, and with a restart after them. */
START_TEST(the_least_recently_used_go_first)
{
    Fixture *fixture = fixture_start(CAP);
    entry_put_many(fixture, (Entry){0, .size = SIZE}, 20);
    fixture_flush(fixture);
    uint64_t generation = fixture_stats(fixture, ALICE).generation;
    for (uint32_t i = 0; i < 5; i++) {
        ck_assert(entry_get(fixture, (Entry){i, .size = SIZE}));
    }
    if (_i) {
        fixture_restart(fixture);
    }
    ck_assert_uint_eq(fixture_stats(fixture, ALICE).generation, generation);

    entry_put_many(fixture, (Entry){20, .size = SIZE}, 14);
    assert_sound_and_within_cap(fixture);
    StoreStats stats = fixture_stats(fixture, ALICE);
    ck_assert(stats.evictions > 0 && stats.evictions < 15);
    ck_assert_uint_ne(stats.generation, generation);
    ck_assert_uint_eq(stats.bytes, stats.entries * 2 * SIZE);
    ck_assert_uint_eq(entry_count_present(fixture, (Entry){5, .size = SIZE}, stats.evictions), 0);
    ck_assert_uint_eq(entry_count_present(fixture, (Entry){0, .size = SIZE}, 34),
                      34 - stats.evictions);
    fixture_close(fixture);
}
END_TEST

START_TEST(used_entries_outlast_a_warm_up_larger_than_the_cache)
{
    Fixture *fixture = fixture_start(CAP);
    Entry warm = {0, SIZE, .use = STORE_USE_WARM_UP};
    entry_put_many(fixture, (Entry){0, .size = SIZE}, 10);
    entry_put(fixture, warm); /* redone by warm-up, yet still used */
    warm.number = 10;
    entry_put_many(fixture, warm, 3);
    ck_assert(entry_get(fixture, (Entry){10, .size = SIZE})); /* first used while pending */
    fixture_flush(fixture);
    ck_assert(entry_get(fixture, (Entry){11, .size = SIZE}));
    warm.number = 12;
    ck_assert(entry_get(fixture, warm)); /* no use */

    warm.number = 100;
    entry_put_many(fixture, warm, 60);
    assert_sound_and_within_cap(fixture);
    ck_assert_uint_eq(entry_count_present(fixture, (Entry){0, .size = SIZE}, 12), 12);
    ck_assert(!entry_get(fixture, (Entry){12, .size = SIZE}));
    ck_assert(entry_get(fixture, (Entry){159, .size = SIZE}));
    fixture_close(fixture);
}
END_TEST

START_TEST(an_original_goes_with_its_last_result)
{
    Fixture *fixture = fixture_start(CAP);
    Entry plain = {.size = SIZE};
    Entry variant = {.size = SIZE, .request = "v", .use = STORE_USE_WARM_UP};
    StoreTicket ticket = entry_put(fixture, plain);
    entry_put(fixture, variant);
    entry_put_many(fixture, (Entry){1, SIZE, .use = STORE_USE_WARM_UP}, 30);
    fixture_flush(fixture);
    ck_assert_int_eq(entry_get_by_ticket(fixture, variant, ticket), STORE_MISS);
    ck_assert(entry_get(fixture, plain));

    entry_put_many(fixture, (Entry){100, .size = SIZE}, 30);
    fixture_flush(fixture);
    ck_assert_int_eq(entry_get_by_ticket(fixture, plain, ticket), STORE_UNKNOWN_TICKET);
    fixture_close(fixture);
}
END_TEST

START_TEST(the_owner_with_the_most_pays)
{
    Fixture *fixture = fixture_start(CAP);
    Entry bobs = {0, SIZE, .owner = BOB, .use = STORE_USE_WARM_UP};
    entry_put_many(fixture, bobs, 8);
    entry_put_many(fixture, (Entry){0, .size = SIZE}, 60);
    assert_sound_and_within_cap(fixture);
    ck_assert_uint_eq(entry_count_present(fixture, bobs, 8), 8);
    fixture_close(fixture);
}
END_TEST

/* Modules of a few bytes take their room through long requests, or through their records. */
START_TEST(an_owner_pays_for_all_that_its_entries_take)
{
    Fixture *fixture = fixture_start(UINT64_C(128) * MIB); /* a small cap needs many commits */
    Entry bobs = {0, SIZE, .owner = BOB};
    entry_put_many(fixture, bobs, 2);
    int length = _i ? SIZE : 1000;
    Entry slight = {0, 8, .request = test_format("%0*d", length, 0)};
    entry_put_many(fixture, slight, STORE_MIN_SIZE / (uint32_t)length);
    fixture->config.max_size = STORE_MIN_SIZE;
    fixture_restart(fixture);
    assert_sound_and_within_cap(fixture);
    StoreStats stats = fixture_stats(fixture, ALICE);
    ck_assert_uint_gt(stats.evictions, 0);
    ck_assert_uint_eq(stats.bytes, stats.entries * (2 * slight.size + (_i ? SIZE : 0)));
    ck_assert_uint_eq(entry_count_present(fixture, bobs, 2), 2);
    fixture_close(fixture);
}
END_TEST

START_TEST(one_large_entry_takes_no_more_than_a_share)
{
    Fixture *fixture = fixture_start(UINT64_C(128) * MIB);
    Entry bobs = {0, SIZE, .owner = BOB};
    entry_put_many(fixture, bobs, 24);
    fixture->config.max_size = CAP;
    fixture_restart(fixture);
    entry_put(fixture, (Entry){0, .size = CAP * 2 / 5});
    fixture_flush(fixture);
    ck_assert_uint_eq(fixture_stats(fixture, ALICE).dropped, 1);
    ck_assert_uint_eq(entry_count_present(fixture, bobs, 24), 24);

    Entry within_share = {1, .size = CAP / 16};
    entry_put(fixture, within_share);
    fixture_flush(fixture);
    ck_assert(entry_get(fixture, within_share));
    fixture_close(fixture);
}
END_TEST

START_TEST(an_entry_larger_than_the_cap_evicts_nothing)
{
    Fixture *fixture = fixture_start(CAP);
    entry_put(fixture, (Entry){.size = 100});
    Sample huge = entry_sample((Entry){1, .size = CAP / 2});
    ck_assert_no_ticket(store_put(fixture->store, &huge.key, &huge.result, 0));
    fixture_flush(fixture);
    ck_assert_uint_eq(fixture_stats(fixture, ALICE).dropped, 1);
    ck_assert(entry_get(fixture, (Entry){.size = 100}));
    fixture_close(fixture);
}
END_TEST

typedef struct Churn {
    uint64_t cap;
    unsigned doublings; /* of the largest size, from the smallest */
    unsigned turnover;  /* in caps, for the quick round */
} Churn;

enum { SMALLEST = 200, LARGEST = 8 * MIB, FULL_TURNOVER = 20, HOT_COUNT = 16 };

static const Churn churns[] = {{STORE_MIN_SIZE, 8, 2}, {8 * MIB, 5, 1}, {32 * MIB, 15, 2}};

/* Asked for all along, as a running game's shaders are. */
static void assert_hot_entries(Fixture *fixture)
{
    for (uint32_t number = 0; number < HOT_COUNT; number++) {
        ck_assert_msg(entry_get(fixture, (Entry){number, .size = SMALLEST}), "%u is gone", number);
    }
}

/* Puts new entries like `next` until they add up to `turnover` caps. */
static void churn(Fixture *fixture, Churn load, Entry *next, unsigned *seed)
{
    uint64_t unchecked = 0;
    for (uint64_t total = 0; total < load.turnover * load.cap; total += 2 * next->size) {
        size_t size = SMALLEST + (size_t)rand_r(seed) % SMALLEST;
        size <<= (unsigned)rand_r(seed) % (load.doublings + 1);
        next->size = size < LARGEST ? size : LARGEST;
        next->number++;
        unchecked += 2 * next->size;
        /* The puts that wait for the writer are newer than any hit before them. */
        if (next->use == STORE_USE_APPLICATION && unchecked > load.cap / 3) {
            fixture_flush(fixture);
            assert_hot_entries(fixture);
            assert_sound_and_within_cap(fixture);
            unchecked = 2 * next->size;
        }
        entry_put(fixture, *next);
    }
}

START_TEST(churn_keeps_to_the_cap_and_spares_hot_entries)
{
    Churn load = churns[_i];
    load.turnover = test_is_torture() ? FULL_TURNOVER : load.turnover;
    unsigned seed = test_seed(1);
    Fixture *fixture = fixture_start(load.cap);
    entry_put_many(fixture, (Entry){0, .size = SMALLEST}, HOT_COUNT);
    Entry next = {HOT_COUNT, .use = STORE_USE_WARM_UP};
    churn(fixture, (Churn){load.cap, load.doublings, load.turnover / 2 + 1}, &next, &seed);
    assert_sound_and_within_cap(fixture);
    assert_hot_entries(fixture);

    next.use = STORE_USE_APPLICATION;
    churn(fixture, load, &next, &seed);
    fixture_flush(fixture);
    assert_hot_entries(fixture);
    Entry large = {next.number + 1, .size = load.cap / 4 < LARGEST ? load.cap / 4 : LARGEST};
    entry_put(fixture, large);
    assert_sound_and_within_cap(fixture);
    ck_assert(entry_get(fixture, large));
    ck_assert_uint_gt(fixture_stats(fixture, ALICE).evictions, 0);
    assert_hot_entries(fixture);

    fixture->config.max_size = STORE_MIN_SIZE;
    fixture_restart(fixture);
    assert_sound_and_within_cap(fixture);
    assert_hot_entries(fixture);
    fixture_close(fixture);
}
END_TEST

START_TEST(a_lowered_cap_gives_the_space_back)
{
    Fixture *fixture = fixture_start(64 * MIB);
    entry_put_many(fixture, (Entry){0, .size = SIZE}, 100);
    fixture->config.max_size = CAP;
    fixture_restart(fixture);
    assert_sound_and_within_cap(fixture);
    ck_assert_uint_eq(entry_count_present(fixture, (Entry){80, .size = SIZE}, 20), 20);
    fixture_close(fixture);
}
END_TEST

TCase *eviction_case(void)
{
    TCase *tests = test_case("eviction");
    tcase_add_loop_test(tests, the_least_recently_used_go_first, 0, 2);
    tcase_add_test(tests, used_entries_outlast_a_warm_up_larger_than_the_cache);
    tcase_add_test(tests, an_original_goes_with_its_last_result);
    tcase_add_test(tests, the_owner_with_the_most_pays);
    tcase_add_loop_test(tests, an_owner_pays_for_all_that_its_entries_take, 0, 2);
    tcase_add_test(tests, one_large_entry_takes_no_more_than_a_share);
    tcase_add_test(tests, an_entry_larger_than_the_cap_evicts_nothing);
    tcase_add_test(tests, a_lowered_cap_gives_the_space_back);
    return tests;
}

TCase *churn_case(void)
{
    TCase *tests = test_case("churn");
    tcase_add_loop_test(tests, churn_keeps_to_the_cap_and_spares_hot_entries, 0,
                        TEST_COUNT(churns));
    return tests;
}
