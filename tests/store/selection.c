/* Listing and removing some entries, slice by slice. */
#include "store/selection.h"
#include "store/record.h"
#include "tests/store/cases.h"

#include <string.h>
#include <sys/stat.h>

enum { CAP = 32 * MIB, SMALL = 64, MOST_SHOWN = 4096 };

typedef struct Shown {
    StoreEntry *entries;
    size_t count;
    size_t slices;
    bool one_by_one;
} Shown;

static StoreBytes keep(StoreBytes bytes)
{
    return (StoreBytes){memcpy(test_alloc(bytes.size + 1), bytes.data, bytes.size), bytes.size};
}

static bool collect(void *context, const StoreEntry *entry)
{
    Shown *shown = context;
    if (shown->count == MOST_SHOWN) {
        return false;
    }
    shown->entries[shown->count] = *entry;
    shown->entries[shown->count++].key.request = keep(entry->key.request);
    return !shown->one_by_one;
}

static StoreSelection all_of(uint32_t owner)
{
    return (StoreSelection){.owner = owner, .used_before = UINT64_MAX};
}

static StoreSelection made_by(const char *application)
{
    StoreSelection selection = all_of(ALICE);
    selection.application = (StoreBytes){application, strlen(application)};
    return selection;
}

static Shown list(Fixture *fixture, StoreSelection selection, bool one_by_one)
{
    Shown shown = {test_alloc(MOST_SHOWN * sizeof(StoreEntry)), .one_by_one = one_by_one};
    for (; !selection.ended; shown.slices++) {
        ck_assert(store_list_slice(fixture->store, &selection, collect, &shown));
    }
    return shown;
}

static size_t remove_all(Fixture *fixture, StoreSelection selection)
{
    ck_assert(store_remove(fixture->store, &selection));
    return selection.count;
}

static void put_as(Fixture *fixture, const char *application, Entry entry, uint32_t count)
{
    for (; count > 0; count--, entry.number++) {
        Sample sample = entry_sample(entry);
        sample.result.application = (StoreBytes){application, strlen(application)};
        ck_assert(
            store_has_ticket(store_put(fixture->store, &sample.key, &sample.result, entry.use)));
    }
}

START_TEST(each_entry_comes_once_wherever_slices_end)
{
    const char *requests[] = {NULL, "short", memset(test_alloc(5000), 'r', 4999)};
    Fixture *fixture = fixture_start(CAP);
    for (int i = 0; i < TEST_COUNT(requests); i++) {
        entry_put_many(fixture, (Entry){0, SMALL, .request = requests[i]}, 5);
    }
    entry_put_many(fixture, (Entry){0, SMALL, .owner = ALICE - 1}, 2);
    entry_put_many(fixture, (Entry){0, SMALL, .owner = BOB}, 2);

    Shown shown = list(fixture, all_of(ALICE), _i);
    ck_assert_uint_eq(shown.count, 15);
    ck_assert_uint_eq(shown.slices, _i ? 15 : 1);
    for (const StoreEntry *three = shown.entries; three < shown.entries + 15; three += 3) {
        size_t request_bytes = 0;
        for (int i = 0; i < 3; i++) {
            ck_assert_same_ticket(three[i].key.ticket, three->key.ticket);
            request_bytes += strlen(three[i].key.request.data);
        }
        ck_assert_uint_eq(request_bytes, 5 + 4999);
        ck_assert(three == shown.entries ||
                  memcmp(&three[-1].key.hash, &three->key.hash, sizeof(StoreHash)) < 0);
    }
    fixture_close(fixture);
}
END_TEST

START_TEST(originals_that_share_a_hash_stay_apart)
{
    Fixture *fixture = fixture_start(CAP);
    entry_put_many(fixture, (Entry){10, .size = SMALL}, 20);
    StoreHash hash = entry_sample((Entry){10, .size = SMALL}).key.hash;
    Sample twin = entry_sample((Entry){1, .size = SMALL});
    twin.key.hash = hash;
    StoreTicket ticket = store_put(fixture->store, &twin.key, &twin.result, 0);
    StoreSelection selection = all_of(ALICE);
    selection.hash = &hash;
    Shown shown = list(fixture, selection, true);
    ck_assert_uint_eq(shown.count, 2);
    ck_assert(store_same_ticket(shown.entries[0].key.ticket, ticket) !=
              store_same_ticket(shown.entries[1].key.ticket, ticket));
    ck_assert_uint_eq(remove_all(fixture, selection), 2);
    ck_assert_uint_eq(fixture_stats(fixture, ALICE).entries, 19);
    fixture_close(fixture);
}
END_TEST

START_TEST(a_slice_is_bounded_even_if_nothing_matches)
{
    enum { COUNT = STORE_SLICE_ENTRIES * 3 / 2 };
    Fixture *fixture = fixture_start(CAP);
    put_as(fixture, "many", (Entry){0, .size = SMALL}, COUNT);
    put_as(fixture, "man", (Entry){COUNT, .size = SMALL}, 3);
    Shown none = list(fixture, made_by("nobody"), false);
    ck_assert(none.count == 0 && none.slices == 2);
    ck_assert_uint_eq(list(fixture, made_by("many"), false).count, COUNT);
    ck_assert_uint_eq(remove_all(fixture, made_by("many")), COUNT);
    ck_assert_uint_eq(fixture_stats(fixture, ALICE).entries, 3);
    ck_assert_uint_eq(entry_count_present(fixture, (Entry){COUNT, .size = SMALL}, 3), 3);
    fixture_close(fixture);
}
END_TEST

START_TEST(age_goes_by_the_last_use_and_filters_combine)
{
    Fixture *fixture = fixture_start(CAP);
    const Entry warmed = {0, SMALL, .use = STORE_USE_WARM_UP};
    put_as(fixture, "game", warmed, 4);
    put_as(fixture, "other", (Entry){4, .size = SMALL}, 1);
    put_as(fixture, "game", (Entry){0, SMALL, .owner = BOB}, 1);
    fixture_flush(fixture);
    StoreSelection selection = made_by("game");
    selection.used_before = fixture_stats(fixture, ALICE).clock;
    ck_assert(entry_get(fixture, (Entry){1, .size = SMALL})); /* a hit that is not on disk yet */

    Shown old = list(fixture, selection, false);
    ck_assert(old.count == 3 && old.entries[0].warmed);
    ck_assert_uint_eq(remove_all(fixture, selection), 3);
    Shown left = list(fixture, made_by("game"), false);
    ck_assert(left.count == 1 && !left.entries->warmed && left.entries->current);
    ck_assert_uint_lt(left.entries->created, selection.used_before);
    ck_assert_uint_gt(left.entries->last_used, selection.used_before);

    fixture->config.optimizer_version++;
    fixture_restart(fixture);
    ck_assert(!list(fixture, made_by("other"), false).entries->current);
    ck_assert_uint_eq(fixture_stats(fixture, ALICE).bytes, 2 * 2 * SMALL);
    ck_assert_uint_eq(fixture_stats(fixture, BOB).entries, 1);
    fixture_close(fixture);
}
END_TEST

START_TEST(only_a_real_removal_spoils_marks_and_warm_ups)
{
    Fixture *fixture = fixture_start(CAP);
    put_as(fixture, "game", (Entry){0, SMALL, .request = "variant"}, 1);
    StoreTicket ticket = entry_put(fixture, (Entry){0, .size = SMALL});
    entry_put(fixture, (Entry){0, SMALL, .owner = BOB});
    fixture_flush(fixture);
    StoreStats before = fixture_stats(fixture, ALICE);
    StoreStats bobs = fixture_stats(fixture, BOB);

    ck_assert_uint_eq(remove_all(fixture, made_by("nobody")), 0);
    StoreStats after = fixture_stats(fixture, ALICE);
    ck_assert(after.generation == before.generation && after.lost_until < before.clock);

    ck_assert_uint_eq(remove_all(fixture, made_by("game")), 1);
    after = fixture_stats(fixture, ALICE);
    ck_assert(after.generation != before.generation && after.lost_until > before.clock);
    after = fixture_stats(fixture, BOB);
    ck_assert(after.generation == bobs.generation && after.lost_until < bobs.clock);
    ck_assert_int_eq(entry_get_by_ticket(fixture, (Entry){0, .size = SMALL}, ticket), STORE_HIT);
    fixture_close(fixture);
}
END_TEST

START_TEST(removal_gives_the_space_back)
{
    const Entry kept = {100, .size = 64 * KIB};
    Fixture *fixture = fixture_start(4 * MIB);
    put_as(fixture, "game", (Entry){0, .size = 64 * KIB}, 20);
    entry_put_many(fixture, kept, 2);
    fixture_flush(fixture);
    ck_assert_uint_gt(fixture_stats(fixture, ALICE).file_size, 2 * MIB);
    ck_assert_uint_eq(remove_all(fixture, made_by("game")), 20);
    ck_assert_uint_lt(fixture_stats(fixture, ALICE).file_size, MIB / 2);
    ck_assert_uint_eq(entry_count_present(fixture, kept, 2), 2);
    fixture_close(fixture);
}
END_TEST

START_TEST(a_few_entries_are_removed_without_copying_the_file)
{
    Fixture *fixture = fixture_start(CAP);
    put_as(fixture, "many", (Entry){0, .size = SMALL}, 100);
    put_as(fixture, "few", (Entry){100, .size = SMALL}, 2);
    fixture_flush(fixture);
    struct stat before;
    struct stat after;
    ck_assert_int_eq(stat(fixture->file, &before), 0);
    ck_assert_uint_eq(remove_all(fixture, made_by("few")), 2);
    ck_assert(stat(fixture->file, &after) == 0 && after.st_ino == before.st_ino);
    ck_assert_uint_eq(entry_count_present(fixture, (Entry){0, .size = SMALL}, 102), 100);
    ck_assert_uint_eq(fixture_stats(fixture, ALICE).bytes, 100 * 2 * SMALL);
    fixture_close(fixture);
}
END_TEST

/* In the first byte of the owner, the ticket or the request. */
START_TEST(a_damaged_key_hides_no_other_entry)
{
    const size_t places[] = {0, offsetof(EntryKey, ticket), offsetof(EntryKey, request)};
    Fixture *fixture = fixture_start(CAP);
    put_as(fixture, "game", (Entry){0, .size = SMALL}, 20);
    StoreKey victim = list(fixture, all_of(ALICE), false).entries[_i % 2 ? 6 : 13].key;
    fixture_close(fixture);

    EntryKey key = record_entry_key(ALICE, victim.ticket, victim.request);
    TestBytes file = test_read_file(fixture->file);
    for (char *found; (found = memmem(file.data, file.size, &key, sizeof key));) {
        found[places[_i / 2]] ^= _i % 2 ? '\xff' : '\1';
    }
    test_write_file(fixture->file, file.data, file.size);

    fixture_open(fixture);
    ck_assert_uint_eq(list(fixture, all_of(ALICE), false).count, 19);
    ck_assert_uint_eq(remove_all(fixture, made_by("game")), 19);
    fixture_close(fixture);
}
END_TEST

START_TEST(a_cache_that_cannot_be_read_is_not_an_empty_one)
{
    Fixture *fixture = fixture_create(CAP);
    const char *file = test_temp_path("file");
    test_write_text(file, "");
    fixture->config.directory = test_format("%s/cache", file);
    fixture_open(fixture);
    StoreSelection selection = all_of(ALICE);
    ck_assert(_i ? !store_remove(fixture->store, &selection)
                 : !store_list_slice(fixture->store, &selection, collect, NULL));
    ck_assert_contains(selection.message, "Not a directory");
    fixture_close(fixture);
}
END_TEST

TCase *selection_case(void)
{
    TCase *tests = test_case("selection");
    tcase_add_loop_test(tests, each_entry_comes_once_wherever_slices_end, 0, 2);
    tcase_add_test(tests, originals_that_share_a_hash_stay_apart);
    tcase_add_test(tests, a_slice_is_bounded_even_if_nothing_matches);
    tcase_add_test(tests, age_goes_by_the_last_use_and_filters_combine);
    tcase_add_test(tests, only_a_real_removal_spoils_marks_and_warm_ups);
    tcase_add_test(tests, a_few_entries_are_removed_without_copying_the_file);
    tcase_add_test(tests, removal_gives_the_space_back);
    tcase_add_loop_test(tests, a_damaged_key_hides_no_other_entry, 0, 6);
    tcase_add_loop_test(tests, a_cache_that_cannot_be_read_is_not_an_empty_one, 0, 2);
    return tests;
}
