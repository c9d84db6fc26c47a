/* Finding and replacing the entries of another optimizer. */
#include "store/outdated.h"
#include "tests/store/cases.h"

#include <string.h>

/* About 28 of these entries fill the cap. */
enum { CAP = 4 * MIB, SIZE = 64 * KIB, TOO_MANY = 40 };

static void upgrade(Fixture *fixture)
{
    fixture->config.optimizer_version++;
    fixture_restart(fixture);
    ck_assert(store_may_be_outdated(fixture->store));
}

/* Returns how many it found. */
static size_t search_on(Fixture *fixture, StoreSearch *search)
{
    do {
        store_search_outdated(fixture->store, search);
    } while (search->count == 0 && !search->ended);
    return search->count;
}

static void redo(Fixture *fixture, Entry entry)
{
    entry.use = STORE_USE_REDO;
    entry_put(fixture, entry);
    fixture_flush(fixture);
}

START_TEST(every_owners_are_found_with_the_latest_used_first)
{
    char *long_request = memset(test_alloc(5000), 'r', 4999);
    const Entry order[] = {{0, 100, .owner = BOB},
                           {1, 100, .request = long_request},
                           {2, 100, .request = "short"},
                           {3, 100, .use = STORE_USE_WARM_UP}};
    Fixture *fixture = fixture_start(CAP);
    for (int i = 0; i < TEST_COUNT(order); i++) {
        Sample sample = entry_sample(order[i]);
        sample.result.reason = (StoreBytes){"why", 3};
        sample.result.application = (StoreBytes){"game", 4};
        store_put(fixture->store, &sample.key, &sample.result, order[i].use);
    }
    ck_assert(entry_get(fixture, order[1]));
    upgrade(fixture);
    entry_put(fixture, (Entry){9, .size = 100});

    StoreSearch search = {0};
    ck_assert_uint_eq(search_on(fixture, &search), TEST_COUNT(order));
    for (int i = 0; i < TEST_COUNT(order); i++) {
        StoreKey expected = entry_sample(order[i]).key;
        const StoreOutdated *found = &search.found[i];
        ck_assert_uint_eq(found->key.owner, expected.owner);
        ck_assert_mem_eq(&found->key.hash, &expected.hash, sizeof expected.hash);
        ck_assert_uint_eq(found->key.request.size, expected.request.size);
        ck_assert(!order[i].request ||
                  memcmp(found->key.request.data, order[i].request, expected.request.size) == 0);
        ck_assert(found->application_size == 4 && memcmp(found->application, "game", 4) == 0);
    }
    ck_assert_uint_eq(search_on(fixture, &search), 0);
    fixture_close(fixture);
}
END_TEST

START_TEST(only_a_whole_search_spares_later_starts_theirs)
{
    Fixture *fixture = fixture_start(CAP);
    entry_put_many(fixture, (Entry){0, .size = 100}, 2);
    fixture_restart(fixture);
    ck_assert(!store_may_be_outdated(fixture->store));
    upgrade(fixture);
    redo(fixture, (Entry){0, .size = 100});
    for (int whole = 0; whole <= 1; whole++) {
        StoreSearch search = {.incomplete = !whole};
        ck_assert_uint_eq(search_on(fixture, &search), 1);
        ck_assert_uint_eq(search_on(fixture, &search), 0);
        fixture_restart(fixture);
        ck_assert_int_eq(store_may_be_outdated(fixture->store), !whole);
    }

    /* Another optimizer has its turn, and the first comes back. */
    upgrade(fixture);
    entry_put(fixture, (Entry){2, .size = 100});
    fixture->config.optimizer_version -= 2;
    upgrade(fixture);
    fixture_close(fixture);
}
END_TEST

START_TEST(a_full_cache_is_redone_without_eviction_and_keeps_its_order)
{
    Fixture *fixture = fixture_start(CAP);
    entry_put_many(fixture, (Entry){0, .size = SIZE}, TOO_MANY);
    upgrade(fixture);
    uint32_t kept = (uint32_t)fixture_stats(fixture, ALICE).entries;
    for (uint32_t number = TOO_MANY; number-- > 0;) {
        entry_put(fixture, (Entry){number, SIZE, .use = STORE_USE_REDO});
    }
    fixture_flush(fixture); /* the evicted must not have come back */
    StoreStats stats = fixture_stats(fixture, ALICE);
    ck_assert(stats.entries == kept && stats.evictions == 0 && stats.file_size <= CAP + CAP / 10);
    Entry oldest = {TOO_MANY - kept, .size = SIZE};
    ck_assert_uint_eq(entry_count_present(fixture, oldest, kept), kept);

    entry_put_many(fixture, (Entry){100, .size = SIZE}, 3);
    fixture_flush(fixture);
    ck_assert_uint_eq(entry_count_present(fixture, oldest, 2), 0);
    ck_assert(entry_get(fixture, (Entry){TOO_MANY - 1, .size = SIZE}));
    fixture_close(fixture);
}
END_TEST

START_TEST(a_redone_entry_keeps_its_age_and_one_without_room_is_dropped)
{
    Fixture *fixture = fixture_start(CAP);
    entry_put_many(fixture, (Entry){0, SIZE, .use = STORE_USE_WARM_UP}, 20);
    upgrade(fixture);
    Sample grown = entry_sample((Entry){19, .size = SIZE});
    grown.key.module.data = memcpy(test_alloc(SIZE), grown.key.module.data, SIZE);
    grown.result.code = entry_sample((Entry){.size = 2 * MIB}).result.code;
    store_put(fixture->store, &grown.key, &grown.result, STORE_USE_REDO);
    redo(fixture, (Entry){0, .size = SIZE});
    StoreStats stats = fixture_stats(fixture, ALICE);
    ck_assert(stats.dropped == 1 && stats.evictions == 0 && stats.entries == 20);

    ck_assert_uint_eq(entry_count_present(fixture, (Entry){0, .size = SIZE}, 20), 1);
    entry_put_many(fixture, (Entry){100, .size = SIZE}, 12);
    fixture_flush(fixture);
    ck_assert(!entry_get(fixture, (Entry){0, .size = SIZE}));
    fixture_close(fixture);
}
END_TEST

TCase *outdated_case(void)
{
    TCase *tests = test_case("outdated");
    tcase_add_test(tests, every_owners_are_found_with_the_latest_used_first);
    tcase_add_test(tests, only_a_whole_search_spares_later_starts_theirs);
    tcase_add_test(tests, a_full_cache_is_redone_without_eviction_and_keeps_its_order);
    tcase_add_test(tests, a_redone_entry_keeps_its_age_and_one_without_room_is_dropped);
    return tests;
}
