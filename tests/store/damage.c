/* Files that are not as the store left them. */
#include "store/database.h"
#include "store/packing.h"
#include "tests/store/recovery.h"

#include <fcntl.h>
#include <unistd.h>

static void flip_bit_at(const char *path, const void *pattern, size_t size)
{
    TestBytes file = test_read_file(path);
    char *found = memmem(file.data, file.size, pattern, size);
    ck_assert_ptr_nonnull(found);
    for (; found; found = memmem(found, file.size - (size_t)(found - file.data), pattern, size)) {
        *found ^= 1;
    }
    test_write_file(path, file.data, file.size);
}

/* In the result, the original and the request. */
START_TEST(a_flipped_bit_costs_only_its_entry)
{
    StoreTicket ticket;
    Fixture *fixture = closed_with_one_entry(&ticket);
    const Entry other = {2, .size = KIB};
    fixture_open(fixture);
    entry_put(fixture, other);
    fixture_close(fixture);
    Sample sample = entry_sample(stored);
    Packer packer = {0};
    StoreBytes packed = _i == 0 ? packer_pack(&packer, PACKING_FAST, sample.result.code)
                                : packer_pack(&packer, PACKING_SMALL, sample.key.module);
    flip_bit_at(fixture->file, _i == 2 ? stored.request : (const char *)packed.data + 9000, 11);
    packer_free(&packer);

    fixture_open(fixture);
    uint64_t generation = fixture_stats(fixture, ALICE).generation;
    StoreBytes module;
    ck_assert(store_get_original(fixture->store, ALICE, ticket, &module) == (_i != 1));
    ck_assert(_i == 1 || !entry_get(fixture, stored));
    fixture_flush(fixture);
    StoreStats stats = fixture_stats(fixture, ALICE);
    ck_assert(stats.damaged == 1 && stats.entries == 1 && stats.generation != generation);
    ck_assert(!entry_get(fixture, stored) && entry_get(fixture, other));
    entry_put(fixture, stored);
    fixture_flush(fixture);
    ck_assert(store_get_original(fixture->store, ALICE, ticket, &module));
    assert_stores_again(fixture);
}
END_TEST

static void cut_in_half(const char *path)
{
    ck_assert_int_eq(truncate(path, (off_t)test_read_file(path).size / 2), 0);
}

static void write_text(const char *path)
{
    test_write_text(path, "not a database");
}

static void write_other_lmdb(const char *path)
{
    MDB_env *env = NULL;
    MDB_txn *txn = NULL;
    MDB_dbi table = 0;
    ck_assert(!unlink(path) && !mdb_env_create(&env) &&
              !mdb_env_open(env, path, MDB_NOSUBDIR, 0600) && !mdb_txn_begin(env, NULL, 0, &txn) &&
              !mdb_dbi_open(txn, NULL, 0, &table) &&
              !mdb_put(txn, table, &VALUE_OF_TEXT("key"), &VALUE_OF_TEXT("value"), 0) &&
              !mdb_txn_commit(txn));
    mdb_env_close(env);
}

static const struct {
    void (*damage)(const char *path);
    const char *cause;
} faults[] = {
    {cut_in_half, "cut short"},
    {write_text, "not a spvcache file"},
    {write_other_lmdb, "not a spvcache file"},
};

START_TEST(a_short_or_foreign_file_is_set_aside)
{
    StoreTicket ticket;
    Fixture *fixture = closed_with_one_entry(&ticket);
    faults[_i].damage(fixture->file);
    TestBytes damaged = test_read_file(fixture->file);
    fixture_open(fixture);
    ck_assert_contains(fixture->message, faults[_i].cause);
    ck_assert(test_bytes_equal(test_read_file(test_format("%s.damaged", fixture->file)), damaged));
    entry_put(fixture, (Entry){2, .size = 100});
    ck_assert_int_eq(entry_get_by_ticket(fixture, stored, ticket), STORE_UNKNOWN_TICKET);
    assert_stores_again(fixture);
}
END_TEST

START_TEST(a_newer_file_is_left_intact)
{
    StoreTicket ticket;
    Fixture *fixture = closed_with_one_entry(&ticket);
    rewrite_meta(fixture, 3, 0);
    TestBytes before = test_read_file(fixture->file);
    assert_serves_without_storing(fixture, "newer format");
    ck_assert(test_bytes_equal(test_read_file(fixture->file), before));
}
END_TEST

/* LMDB does not write pages that one transaction both took and freed. */
START_TEST(a_file_that_lacks_only_free_pages_is_kept)
{
    StoreTicket ticket;
    Fixture *fixture = closed_with_one_entry(&ticket);
    DatabaseOptions options = {open(fixture->config.directory, O_RDONLY), "cache.mdb",
                               .max_size = 8 * MIB};
    Database *database;
    int error;
    for (size_t turn = 1; !(error = database_open(&options, &database)); turn++) {
        MDB_dbi meta = database->tables[TABLE_META];
        MDB_txn *txn = NULL;
        MDB_val large = {turn * 200 * KIB, NULL};
        ck_assert(turn < 10 && !mdb_txn_begin(database->env, NULL, 0, &txn) &&
                  !mdb_put(txn, meta, &VALUE_OF_TEXT("x"), &large, MDB_RESERVE) &&
                  !mdb_del(txn, meta, &VALUE_OF_TEXT("x"), NULL) && !mdb_txn_commit(txn));
        database_close(database);
    }
    ck_assert_int_eq(error, ERROR_SHORT);
    fixture_open(fixture);
    ck_assert_str_eq(fixture->message, "");
    ck_assert(entry_get(fixture, stored));
    assert_stores_again(fixture);
}
END_TEST

START_TEST(a_result_that_is_overwritten_in_use_is_not_served)
{
    StoreTicket ticket;
    Fixture *fixture = closed_with_one_entry(&ticket);
    fixture_open(fixture);
    Sample sample = entry_sample(stored);
    StoreHit hit;
    ck_assert_int_eq(store_get(fixture->store, &sample.key, 0, &hit), STORE_HIT);
    TestBytes file = test_read_file(fixture->file);
    const char *found = memmem(file.data, file.size, stored.request, strlen(stored.request));
    int fd = open(fixture->file, O_WRONLY);
    ck_assert_int_gt(pwrite(fd, "damage", 6, found - file.data + 9000), 0);
    close(fd);
    ck_assert(bytes_equal(hit.code, sample.result.code));
    ck_assert(!entry_get(fixture, stored));
    fixture_close(fixture);
}
END_TEST

START_TEST(only_the_last_damaged_file_is_kept)
{
    Fixture *fixture = fixture_create(8 * MIB);
    const char *const contents[] = {"first", "second"};
    for (int i = 0; i < TEST_COUNT(contents); i++) {
        test_write_text(fixture->file, contents[i]);
        fixture_open(fixture);
        fixture_close(fixture);
    }
    ck_assert_str_eq(test_read_file(test_format("%s.damaged", fixture->file)).data, "second");
    ck_assert_str_eq(test_run_ok(TEST_ARGS("ls", "-A", fixture->config.directory)).out.data,
                     "cache.mdb\ncache.mdb.damaged\nmax-size\n");
}
END_TEST

void add_damage_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_flipped_bit_costs_only_its_entry, 0, 3);
    tcase_add_loop_test(tests, a_short_or_foreign_file_is_set_aside, 0, TEST_COUNT(faults));
    tcase_add_test(tests, a_newer_file_is_left_intact);
    tcase_add_test(tests, a_file_that_lacks_only_free_pages_is_kept);
    tcase_add_test(tests, a_result_that_is_overwritten_in_use_is_not_served);
    tcase_add_test(tests, only_the_last_damaged_file_is_kept);
}
