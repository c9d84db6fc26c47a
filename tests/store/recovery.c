/* The `recovery` case: the store that its tests start from, and what must hold afterwards. */
#include "tests/store/recovery.h"

#include "store/database.h"
#include "store/folder.h"

#include <fcntl.h>

const Entry stored = {1, .size = 80 * KIB, .request = "the request"};

Fixture *closed_with_one_entry(StoreTicket *ticket)
{
    Fixture *fixture = fixture_start(8 * MIB);
    *ticket = entry_put(fixture, stored);
    fixture_close(fixture);
    return fixture;
}

void assert_stores_again(Fixture *fixture)
{
    entry_put(fixture, stored);
    fixture_flush(fixture);
    ck_assert_str_eq(fixture_stats(fixture, ALICE).problem, "");
    fixture_restart(fixture);
    ck_assert_str_eq(fixture->message, "");
    ck_assert(entry_get(fixture, stored));
    fixture_close(fixture);
}

void assert_serves_without_storing(Fixture *fixture, const char *cause)
{
    fixture_open(fixture);
    ck_assert_contains(fixture->message, cause);
    Sample sample = entry_sample(stored);
    ck_assert_no_ticket(store_put(fixture->store, &sample.key, &sample.result, 0));
    ck_assert(!entry_get(fixture, stored));
    fixture_flush(fixture);
    uint64_t removed;
    ck_assert(!store_clear(fixture->store, ALICE, &removed));
    StoreStats stats = fixture_stats(fixture, ALICE);
    ck_assert_contains(stats.problem, cause);
    fixture_close(fixture);
}

void rewrite_meta(const Fixture *fixture, uint32_t version, uint64_t clock)
{
    DatabaseOptions options = {open(fixture->config.directory, O_RDONLY), CACHE_FILE,
                               .max_size = 8 * MIB};
    Database *database;
    Transaction change;
    ck_assert(!database_open(&options, &database) &&
              !transaction_begin(database, 0, clock, &change) &&
              !sealed_put(change.txn, database->tables[TABLE_META], VALUE_OF_TEXT("format"),
                          VALUE_OF(version)) &&
              !transaction_commit(&change));
    database_close(database);
}

TCase *recovery_case(void)
{
    TCase *tests = test_case("recovery");
    add_damage_tests(tests);
    add_folder_tests(tests);
    add_crash_tests(tests);
    return tests;
}
