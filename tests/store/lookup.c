/* What a get finds: while the put is pending, once committed, and after a restart. */
#include "tests/store/cases.h"

#include "store/set.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

/* Each loop test runs once for each stage. */
enum { PENDING, COMMITTED, RESTARTED, STAGE_COUNT };

static void advance(Fixture *fixture, int stage)
{
    if (stage == COMMITTED) {
        fixture_flush(fixture);
    } else if (stage == RESTARTED) {
        fixture_restart(fixture);
    }
}

START_TEST(small_and_large_entries_come_back)
{
    static const size_t sizes[] = {8, 9, 2000, 4081, 8160, 500 * KIB};
    Fixture *fixture = fixture_start(64 * MIB);
    uint64_t total = 0;
    for (int i = 0; i < TEST_COUNT(sizes); i++) {
        /* One number for all, so that each original is a prefix of the next. */
        ck_assert(!entry_get(fixture, (Entry){.size = sizes[i]}));
        entry_put(fixture, (Entry){.size = sizes[i]});
        total += 2 * sizes[i];
    }
    advance(fixture, _i);
    for (int i = 0; i < TEST_COUNT(sizes); i++) {
        ck_assert_msg(entry_get(fixture, (Entry){.size = sizes[i]}), "size %zu", sizes[i]);
    }
    ck_assert_uint_eq(fixture_stats(fixture, ALICE).entries, TEST_COUNT(sizes));
    ck_assert_uint_eq(fixture_stats(fixture, ALICE).bytes, total);
    fixture_close(fixture);
}
END_TEST

START_TEST(variants_share_one_original)
{
    Fixture *fixture = fixture_start(8 * MIB);
    char *long_request = memset(test_alloc(100 * KIB + 1), 'x', 100 * KIB);
    const char *requests[] = {NULL, "a", "ab", long_request, long_request + 99 * KIB};
    StoreTicket ticket = entry_put(fixture, (Entry){.size = 9000});
    for (int i = 1; i < TEST_COUNT(requests); i++) {
        Entry entry = {.size = 9000, .request = requests[i]};
        ck_assert_int_eq(entry_get_by_ticket(fixture, entry, ticket), STORE_MISS);
        Sample sample = entry_sample(entry);
        if (i % 2) {
            sample.key = (StoreKey){ALICE, .ticket = ticket, .request = sample.key.request};
        }
        ck_assert_same_ticket(store_put(fixture->store, &sample.key, &sample.result, entry.use),
                              ticket);
    }
    advance(fixture, _i);
    for (int i = 0; i < TEST_COUNT(requests); i++) {
        Entry entry = {.size = 9000, .request = requests[i]};
        ck_assert(entry_get(fixture, entry));
        ck_assert_int_eq(entry_get_by_ticket(fixture, entry, ticket), STORE_HIT);
    }
    StoreBytes module;
    ck_assert(store_get_original(fixture->store, ALICE, ticket, &module));
    ck_assert(bytes_equal(module, entry_sample((Entry){.size = 9000}).key.module));
    ck_assert_uint_eq(fixture_stats(fixture, ALICE).bytes,
                      9000 * (TEST_COUNT(requests) + 1) + 100 * KIB);
    fixture_close(fixture);
}
END_TEST

START_TEST(modules_with_one_hash_keep_their_own_results)
{
    Fixture *fixture = fixture_start(8 * MIB);
    Entry entries[] = {{1, .size = 5000}, {2, .size = 5000}, {1, .size = 4080}, {1, .size = 6000}};
    StoreTicket tickets[TEST_COUNT(entries)];
    StoreHit hit;
    for (int i = 0; i < TEST_COUNT(entries); i++) {
        Sample sample = entry_sample(entries[i]);
        sample.key.hash = (StoreHash){{7}};
        ck_assert_int_eq(store_get(fixture->store, &sample.key, 0, &hit), STORE_MISS);
        ck_assert_no_ticket(hit.ticket);
        tickets[i] = store_put(fixture->store, &sample.key, &sample.result, 0);
        advance(fixture, _i);
    }
    for (int i = 0; i < TEST_COUNT(entries); i++) {
        Sample sample = entry_sample(entries[i]);
        sample.key.hash = (StoreHash){{7}};
        ck_assert_int_eq(store_get(fixture->store, &sample.key, 0, &hit), STORE_HIT);
        ck_assert(bytes_equal(hit.code, sample.result.code));
        ck_assert_same_ticket(hit.ticket, tickets[i]);
        ck_assert_int_eq(entry_get_by_ticket(fixture, entries[i], tickets[i]), STORE_HIT);
    }
    fixture_close(fixture);
}
END_TEST

START_TEST(owners_are_kept_apart)
{
    Fixture *fixture = fixture_start(8 * MIB);
    Entry bobs = {.size = 100, .owner = BOB};
    StoreTicket ticket = entry_put(fixture, (Entry){.size = 100});
    advance(fixture, _i);

    ck_assert(!entry_get(fixture, bobs));
    ck_assert_int_eq(entry_get_by_ticket(fixture, bobs, ticket), STORE_UNKNOWN_TICKET);
    StoreBytes module;
    ck_assert(!store_get_original(fixture->store, BOB, ticket, &module));
    Sample planted = entry_sample(bobs);
    planted.key = (StoreKey){BOB, .ticket = ticket};
    ck_assert_no_ticket(store_put(fixture->store, &planted.key, &planted.result, 0));
    ck_assert_uint_eq(fixture_stats(fixture, BOB).entries, 0);

    ck_assert(!store_same_ticket(entry_put(fixture, bobs), ticket));
    ck_assert(entry_get(fixture, bobs));
    ck_assert(entry_get(fixture, (Entry){.size = 100}));
    fixture_close(fixture);
}
END_TEST

/* Or one cache's tickets would tell how to make two modules collide in another. */
START_TEST(each_cache_has_its_own_tickets)
{
    Fixture *first = fixture_start(MIB);
    Fixture *second = fixture_start(MIB);
    Entry entry = {.size = 100};
    ck_assert(!store_same_ticket(entry_put(first, entry), entry_put(second, entry)));
    fixture_close(first);
    fixture_close(second);
}
END_TEST

START_TEST(a_result_that_is_kept_unpacked_follows_the_file)
{
    Fixture *fixture = fixture_start(8 * MIB);
    Sample sample = entry_sample((Entry){.size = 8});
    static const char *const codes[] = {"old code", "new code"};
    StoreHit hit;
    for (int i = 0; i < TEST_COUNT(codes); i++) {
        sample.result.code = (StoreBytes){codes[i], strlen(codes[i])};
        store_put(fixture->store, &sample.key, &sample.result, 0);
        fixture_flush(fixture);
        for (int again = 0; again < 4; again++) {
            ck_assert_int_eq(store_get(fixture->store, &sample.key, 0, &hit), STORE_HIT);
            ck_assert(bytes_equal(hit.code, sample.result.code));
        }
    }
    uint64_t removed;
    ck_assert(store_clear(fixture->store, ALICE, &removed));
    ck_assert_int_eq(store_get(fixture->store, &sample.key, 0, &hit), STORE_MISS);
    fixture_close(fixture);
}
END_TEST

/* Each order of asking leaves another of the two as the copy that the next is compared with. */
START_TEST(a_module_that_is_kept_does_not_stand_for_another_with_its_hash)
{
    enum { REQUESTS = 5 };
    Fixture *fixture = fixture_start(8 * MIB);
    for (uint32_t number = 0; number < 2; number++) {
        Sample sample = entry_sample((Entry){number, .size = 100});
        sample.key.hash = (StoreHash){{7}};
        store_put(fixture->store, &sample.key, &sample.result, 0);
    }
    for (uint32_t order = 0; order < 1 << REQUESTS; order++) {
        store_trim(fixture->store);
        for (int i = 0; i < REQUESTS; i++) {
            Sample sample = entry_sample((Entry){order >> i & 1, .size = 100});
            sample.key.hash = (StoreHash){{7}};
            StoreHit hit;
            ck_assert_int_eq(store_get(fixture->store, &sample.key, 0, &hit), STORE_HIT);
            ck_assert(bytes_equal(hit.code, sample.result.code));
        }
    }
    fixture_close(fixture);
}
END_TEST

START_TEST(a_digest_lapses_with_the_file_whose_secret_made_it)
{
    Entry kept = {1, .size = 100};
    Entry missed = {2, .size = 100};
    Fixture *other = fixture_start(8 * MIB);
    entry_put(other, kept);
    fixture_close(other);

    Fixture *fixture = fixture_start(8 * MIB);
    entry_put(fixture, kept);
    fixture_flush(fixture);
    for (int i = 0; i < 3; i++) {
        ck_assert(entry_get(fixture, kept));
    }
    Sample sample = entry_sample(missed);
    StoreHit hit;
    ck_assert_int_eq(store_get(fixture->store, &sample.key, 0, &hit), STORE_MISS);
    sample.key.digest = hit.digest;

    ck_assert_int_eq(rename(other->file, fixture->file), 0);
    fixture_flush(fixture);
    StoreTicket ticket = store_put(fixture->store, &sample.key, &sample.result, 0);
    ck_assert(!store_same_ticket(ticket, hit.digest.ticket));
    ck_assert(entry_get(fixture, missed));
    ck_assert(entry_get(fixture, kept));
    fixture_close(fixture);
}
END_TEST

START_TEST(a_set_finds_what_is_left_after_any_removals)
{
    enum { COUNT = 1000, STRIDE = 7 };
    static uint32_t items[COUNT];
    Set set = {0};
    for (uint32_t i = 0; i < COUNT; i++) {
        items[i] = i;
        ck_assert(set_put(&set, &items[i], sizeof *items));
    }
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t key = i * STRIDE % COUNT;
        set_remove(&set, &key, sizeof key); /* only equal to the item */
        ck_assert_ptr_eq(set_find(&set, &key, sizeof key), &items[key]);
        set_remove(&set, &items[key], sizeof key);
        ck_assert_ptr_null(set_find(&set, &key, sizeof key));
    }
    ck_assert_ptr_null(set.slots);
}
END_TEST

START_TEST(a_mark_replaces_the_result)
{
    Fixture *fixture = fixture_start(8 * MIB);
    entry_put(fixture, (Entry){.size = 100});
    advance(fixture, _i);
    StoreKey key = entry_sample((Entry){.size = 100}).key;
    char *text = memset(test_alloc(300), 'r', 300);
    StoreResult mark = {STORE_DENIED, .reason = {text, 300}, .application = {"game", 4},
                        .optimizer_nanoseconds = 42, .reason_code = 12};
    store_put(fixture->store, &key, &mark, 0);
    advance(fixture, _i);

    StoreHit hit;
    ck_assert_int_eq(store_get(fixture->store, &key, 0, &hit), STORE_HIT);
    ck_assert_int_eq(hit.outcome, STORE_DENIED);
    ck_assert_uint_eq(hit.code.size, 0);
    ck_assert_uint_eq(hit.reason_code, 12);
    ck_assert_uint_eq(hit.optimizer_nanoseconds, 42);
    ck_assert_uint_eq(hit.reason.size, 255);
    ck_assert_mem_eq(hit.reason.data, text, 255);
    ck_assert_uint_eq(fixture_stats(fixture, ALICE).entries, 1);
    ck_assert_uint_eq(fixture_stats(fixture, ALICE).bytes, 100);
    fixture_close(fixture);
}
END_TEST

START_TEST(a_new_optimizer_misses_but_keeps_the_ticket)
{
    Fixture *fixture = fixture_start(8 * MIB);
    Entry entry = {.size = 100};
    StoreTicket ticket = entry_put(fixture, entry);
    fixture->config.optimizer_version++;
    fixture_restart(fixture);
    ck_assert(!entry_get(fixture, entry));
    ck_assert_int_eq(entry_get_by_ticket(fixture, entry, ticket), STORE_MISS);
    ck_assert_same_ticket(entry_put(fixture, entry), ticket);
    fixture_restart(fixture);
    ck_assert(entry_get(fixture, entry));
    ck_assert_uint_eq(fixture_stats(fixture, ALICE).entries, 1);
    fixture_close(fixture);
}
END_TEST

/* Run with the owner alone, where the file is discarded, and beside another. */
START_TEST(clear_removes_one_owner_and_returns_the_space)
{
    Fixture *fixture = fixture_start(64 * MIB);
    Entry bobs = {.size = 5000, .owner = BOB};
    entry_put_many(fixture, bobs, 3 * _i);
    entry_put_many(fixture, (Entry){1, .size = 50 * KIB}, 40);
    fixture_flush(fixture);
    Entry pending = {.size = 100};
    StoreTicket ticket = entry_put(fixture, pending);
    StoreStats before = fixture_stats(fixture, ALICE);
    uint64_t bobs_generation = fixture_stats(fixture, BOB).generation;

    const char *set_aside = test_format("%s.damaged", fixture->file);
    test_write_text(set_aside, "her shaders");
    uint64_t removed;
    ck_assert(store_clear(fixture->store, ALICE, &removed));
    ck_assert(!test_file_exists(set_aside));
    ck_assert_uint_eq(removed, 41);
    StoreStats after = fixture_stats(fixture, ALICE);
    ck_assert_uint_eq(after.entries + after.bytes, 0);
    ck_assert_uint_lt(after.file_size, before.file_size / 10);
    ck_assert(!entry_get(fixture, pending));
    ck_assert_uint_eq(entry_count_present(fixture, bobs, 3), 3 * _i);
    ck_assert_uint_eq(fixture_stats(fixture, BOB).generation, bobs_generation);

    fixture_restart(fixture);
    ck_assert_int_eq(entry_get_by_ticket(fixture, pending, ticket), STORE_UNKNOWN_TICKET);
    entry_put(fixture, pending);
    fixture_flush(fixture);
    ck_assert_uint_ne(fixture_stats(fixture, ALICE).generation, before.generation);
    fixture_close(fixture);
}
END_TEST

static atomic_bool clears_done;

static void *clear_bob_repeatedly(void *store)
{
    for (int i = 0; i < 20; i++) {
        uint64_t removed;
        store_clear(store, BOB, &removed);
    }
    clears_done = true;
    return NULL;
}

START_TEST(no_get_misses_while_the_writer_commits_and_replaces_the_file)
{
    Fixture *fixture = fixture_start(1024 * MIB);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, clear_bob_repeatedly, fixture->store), 0);
    uint32_t count = 0;
    for (uint32_t turn = 0; !clears_done; turn++) {
        if (turn % 16 == 0 && count < 2000) {
            entry_put(fixture, (Entry){count, 3000, .owner = BOB});
            entry_put(fixture, (Entry){count++, .size = 3000});
        }
        if (!entry_get(fixture, (Entry){count - 1, .size = 3000}) ||
            !entry_get(fixture, (Entry){turn % count, .size = 3000})) {
            ck_abort_msg("a miss with %u entries", count);
        }
    }
    pthread_join(thread, NULL);
    ck_assert_uint_eq(fixture_stats(fixture, ALICE).entries, count);
    ck_assert_str_eq(fixture_stats(fixture, ALICE).problem, "");
    fixture_close(fixture);
}
END_TEST

TCase *lookup_case(void)
{
    TCase *tests = test_case("lookup");
    tcase_add_loop_test(tests, small_and_large_entries_come_back, 0, STAGE_COUNT);
    tcase_add_loop_test(tests, variants_share_one_original, 0, STAGE_COUNT);
    tcase_add_loop_test(tests, modules_with_one_hash_keep_their_own_results, 0, STAGE_COUNT);
    tcase_add_loop_test(tests, owners_are_kept_apart, 0, STAGE_COUNT);
    tcase_add_test(tests, a_result_that_is_kept_unpacked_follows_the_file);
    tcase_add_test(tests, a_module_that_is_kept_does_not_stand_for_another_with_its_hash);
    tcase_add_test(tests, a_digest_lapses_with_the_file_whose_secret_made_it);
    tcase_add_test(tests, a_set_finds_what_is_left_after_any_removals);
    tcase_add_test(tests, each_cache_has_its_own_tickets);
    tcase_add_loop_test(tests, a_mark_replaces_the_result, 0, STAGE_COUNT);
    tcase_add_test(tests, a_new_optimizer_misses_but_keeps_the_ticket);
    tcase_add_loop_test(tests, clear_removes_one_owner_and_returns_the_space, 0, 2);
    tcase_add_test(tests, no_get_misses_while_the_writer_commits_and_replaces_the_file);
    return tests;
}
