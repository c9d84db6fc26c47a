/* What a warm-up may evict, and what it is told. */
#include "store/state.h"
#include "tests/store/cases.h"

/* About 28 of these entries fill the cap. */
enum { CAP = 4 * MIB, SIZE = 64 * KIB, TOO_MANY = 40 };

static StoreStats flushed_stats(Fixture *fixture)
{
    fixture_flush(fixture);
    return fixture_stats(fixture, ALICE);
}

/* The first entry of a new warm-up. */
static Entry begin(Fixture *fixture, uint32_t number)
{
    return (Entry){number, SIZE, .use = flushed_stats(fixture).clock};
}

static bool is_intact(Fixture *fixture, Entry entry)
{
    return entry.use > flushed_stats(fixture).lost_until;
}

static bool is_full(Fixture *fixture, Entry entry)
{
    fixture_flush(fixture);
    return store_is_full(fixture->store, ALICE, entry.use);
}

START_TEST(it_stops_at_the_cap_and_evicts_neither_its_own_nor_used_entries)
{
    Fixture *fixture = fixture_start(CAP);
    entry_put_many(fixture, (Entry){100, .size = SIZE}, 5);
    Entry first = begin(fixture, 0);
    entry_put_many(fixture, first, 10);
    ck_assert(is_intact(fixture, first) && !is_full(fixture, first));
    uint64_t generation = flushed_stats(fixture).generation;

    entry_put_many(fixture, (Entry){10, SIZE, .use = first.use}, TOO_MANY);
    ck_assert(!is_intact(fixture, first) && is_full(fixture, first));
    StoreStats stats = flushed_stats(fixture);
    ck_assert_uint_eq(stats.evictions, 0);
    ck_assert_uint_eq(stats.generation, generation);
    ck_assert_str_eq(stats.problem, "");
    ck_assert_uint_eq(entry_count_present(fixture, (Entry){100, .size = SIZE}, 5), 5);
    ck_assert_uint_eq(entry_count_present(fixture, first, stats.entries - 5), stats.entries - 5);
    ck_assert(!store_is_full(fixture->store, BOB, first.use));
    ck_assert(!store_is_full(fixture->store, ALICE, STORE_USE_WARM_UP));
    ck_assert(!is_full(fixture, begin(fixture, 0)));

    /* The cap that it would ask for is enough. */
    uint64_t missing = (UINT64_C(15) + TOO_MANY) * 2 * SIZE - stats.bytes;
    fixture->config.max_size += missing * stats.disk_percent / 100;
    fixture_restart(fixture);
    first = begin(fixture, 0);
    entry_put_many(fixture, first, 10 + TOO_MANY);
    ck_assert(is_intact(fixture, first));
    fixture_close(fixture);
}
END_TEST

START_TEST(it_makes_room_from_earlier_warm_ups_but_not_from_what_it_found)
{
    Fixture *fixture = fixture_start(CAP);
    entry_put_many(fixture, begin(fixture, 0), 20);
    uint64_t generation = flushed_stats(fixture).generation;
    Entry second = begin(fixture, 100);
    for (uint32_t i = 0; i < 5; i++) {
        ck_assert(entry_get(fixture, (Entry){i, SIZE, .use = second.use}));
    }
    entry_put_many(fixture, second, 15);
    ck_assert(is_intact(fixture, second));
    ck_assert_uint_ne(flushed_stats(fixture).generation, generation);
    entry_put_many(fixture, second, TOO_MANY);
    ck_assert(is_full(fixture, second));
    ck_assert_uint_eq(entry_count_present(fixture, (Entry){0, .size = SIZE}, 5), 5);
    ck_assert_uint_eq(entry_count_present(fixture, (Entry){5, .size = SIZE}, 15), 0);
    fixture_close(fixture);
}
END_TEST

START_TEST(entries_unused_for_a_week_go_unless_it_found_them)
{
    Fixture *fixture = fixture_start(CAP);
    entry_put_many(fixture, (Entry){0, .size = SIZE}, 20);
    fixture_flush(fixture);
    fixture->store->clock += STORE_RECENT_NANOSECONDS;
    ck_assert(entry_get(fixture, (Entry){0, .size = SIZE}));
    Entry first = begin(fixture, 100);
    ck_assert(entry_get(fixture, (Entry){1, SIZE, .use = first.use}));
    entry_put_many(fixture, first, TOO_MANY);
    ck_assert(is_full(fixture, first));
    ck_assert_uint_eq(entry_count_present(fixture, (Entry){0, .size = SIZE}, 2), 2);
    ck_assert_uint_eq(entry_count_present(fixture, (Entry){2, .size = SIZE}, 18), 0);
    fixture_close(fixture);
}
END_TEST

static void *flush(void *fixture)
{
    fixture_flush(fixture);
    return NULL;
}

/* It looks for the entries that are next in line while the writer is evicting them. */
START_TEST(what_it_finds_during_an_eviction_stays)
{
    enum { SMALL = 2 * KIB, OLD = 1000, ROUNDS = 5, NEW_PER_ROUND = 60, STEP = 4 };
    Fixture *fixture = fixture_start(CAP);
    entry_put_many(fixture, (Entry){0, SMALL, .use = STORE_USE_WARM_UP}, OLD);
    StoreUse use = begin(fixture, 0).use;
    uint64_t evicted_before = fixture_stats(fixture, ALICE).evictions;
    bool found[OLD] = {0};
    for (uint32_t round = 0; round < ROUNDS; round++) {
        entry_put(fixture, (Entry){OLD + round, (size_t)NEW_PER_ROUND * SMALL, .use = use});
        pthread_t flusher;
        ck_assert_int_eq(pthread_create(&flusher, NULL, flush, fixture), 0);
        while (pthread_tryjoin_np(flusher, NULL) != 0) {
            uint32_t next = (uint32_t)fixture_stats(fixture, ALICE).evictions / STEP * STEP + STEP;
            found[next] |= entry_get(fixture, (Entry){next, SMALL, .use = use});
        }
    }
    ck_assert(is_intact(fixture, (Entry){.use = use}));
    ck_assert_uint_gt(fixture_stats(fixture, ALICE).evictions, evicted_before);
    for (uint32_t i = 0; i < OLD; i++) {
        ck_assert_msg(!found[i] || entry_count_present(fixture, (Entry){i, .size = SMALL}, 1),
                      "entry %u was found and then evicted", i);
    }
    fixture_close(fixture);
}
END_TEST

static void evict_by_application(Fixture *fixture)
{
    entry_put_many(fixture, (Entry){100, .size = SIZE}, TOO_MANY);
}

static void clear(Fixture *fixture)
{
    uint64_t removed;
    ck_assert(store_clear(fixture->store, ALICE, &removed));
    entry_put(fixture, (Entry){0, .size = SIZE});
}

static void upgrade(Fixture *fixture)
{
    fixture->config.optimizer_version++;
    fixture_restart(fixture);
    entry_put(fixture, (Entry){0, .size = SIZE});
}

START_TEST(each_loss_shows_in_the_warm_up_and_in_the_generation)
{
    static void (*const losses[])(Fixture *) = {evict_by_application, clear, upgrade};
    Fixture *fixture = fixture_start(CAP);
    Entry first = begin(fixture, 0);
    entry_put_many(fixture, first, 3);
    ck_assert(is_intact(fixture, first));
    uint64_t generation = flushed_stats(fixture).generation;
    losses[_i](fixture);
    ck_assert(!is_intact(fixture, first) && !is_full(fixture, first));
    ck_assert_uint_ne(flushed_stats(fixture).generation, generation);
    ck_assert(is_intact(fixture, begin(fixture, 0)));
    fixture_close(fixture);
}
END_TEST

START_TEST(an_entry_larger_than_the_cap_fills_it)
{
    Fixture *fixture = fixture_start(CAP);
    Entry first = begin(fixture, 0);
    Sample huge = entry_sample((Entry){1, .size = CAP / 2});
    ck_assert_no_ticket(store_put(fixture->store, &huge.key, &huge.result, first.use));
    ck_assert(is_full(fixture, first));
    fixture_close(fixture);
}
END_TEST

TCase *warm_up_case(void)
{
    TCase *tests = test_case("warm-up");
    tcase_add_test(tests, it_stops_at_the_cap_and_evicts_neither_its_own_nor_used_entries);
    tcase_add_test(tests, it_makes_room_from_earlier_warm_ups_but_not_from_what_it_found);
    tcase_add_test(tests, entries_unused_for_a_week_go_unless_it_found_them);
    tcase_add_test(tests, what_it_finds_during_an_eviction_stays);
    tcase_add_loop_test(tests, each_loss_shows_in_the_warm_up_and_in_the_generation, 0, 3);
    tcase_add_test(tests, an_entry_larger_than_the_cap_fills_it);
    return tests;
}
