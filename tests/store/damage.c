/* Files that are not as the store left them. */
#include "store/pages.h"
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

START_TEST(a_flipped_bit_is_a_miss_that_the_next_put_mends)
{
    StoreTicket ticket;
    Fixture *fixture = closed_with_one_entry(&ticket);
    Sample sample = entry_sample(stored);
    const char *places[] = {(const char *)sample.result.code.data + 9000,
                            (const char *)sample.key.module.data + 9000, stored.request};
    flip_bit_at(fixture->file, places[_i], 11);
    fixture_open(fixture);
    uint64_t generation = fixture_stats(fixture, ALICE).generation;
    ck_assert(!entry_get(fixture, stored));
    ck_assert(!entry_get(fixture, stored)); /* a failed check must not count as done */
    StoreParts module;
    ck_assert(store_get_original(fixture->store, ALICE, ticket, &module) == (_i != 1));
    ck_assert_uint_ge(fixture_stats(fixture, ALICE).damaged, 1);
    fixture_flush(fixture);
    ck_assert_uint_ne(fixture_stats(fixture, ALICE).generation, generation);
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
              !mdb_put(txn, table, &FORMAT_NAME("key"), &FORMAT_NAME("value"), 0) &&
              !mdb_txn_commit(txn));
    mdb_env_close(env);
}

static void flip_in_head(const char *path, size_t offset)
{
    TestBytes file = test_read_file(path);
    file.data[offset] ^= 1;
    test_write_file(path, file.data, file.size);
}

static void flip_version(const char *path)
{
    flip_in_head(path, offsetof(PagesHead, version) + 1);
}

static void flip_version_and_page_size(const char *path)
{
    flip_version(path);
    flip_in_head(path, offsetof(PagesHead, free_list.page_size));
}

static void flip_in_both_heads(const char *path, size_t offset)
{
    flip_in_head(path, offset);
    flip_in_head(path, (size_t)getpagesize() + offset);
}

/* LMDB then reads the second head at a negative offset. */
static void claim_pages_of_2_gib(const char *path)
{
    TestBytes file = test_read_file(path);
    ((PagesHead *)file.data)->free_list.page_size |= 1U << 31;
    test_write_file(path, file.data, file.size);
}

static void claim_more_than_can_be_mapped(const char *path)
{
    flip_in_both_heads(path, offsetof(PagesHead, last_page) + 6);
}

static void claim_a_length_that_wraps(const char *path)
{
    flip_in_both_heads(path, offsetof(PagesHead, last_page) + 7);
}

static const struct {
    void (*damage)(const char *path);
    const char *cause;
} faults[] = {
    {cut_in_half, "cut short"},
    {flip_version, ": damaged;"},
    {flip_version_and_page_size, ": damaged;"},
    {claim_pages_of_2_gib, ": damaged;"},
    {claim_more_than_can_be_mapped, ": damaged;"},
    {claim_a_length_that_wraps, ": damaged;"},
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
    ck_assert_uint_ne(entry_put(fixture, (Entry){2, .size = 100}), ticket);
    ck_assert_int_eq(entry_get_by_ticket(fixture, stored, ticket), STORE_UNKNOWN_TICKET);
    assert_stores_again(fixture);
}
END_TEST

START_TEST(a_newer_file_is_left_intact)
{
    StoreTicket ticket;
    Fixture *fixture = closed_with_one_entry(&ticket);
    if (_i == 0) {
        rewrite_meta(fixture, FORMAT_VERSION + 1, ticket);
    } else {
        flip_in_both_heads(fixture->file, offsetof(PagesHead, version) + 1); /* a newer LMDB's */
    }
    TestBytes before = test_read_file(fixture->file);
    assert_serves_without_storing(fixture, "newer format");
    ck_assert(test_bytes_equal(test_read_file(fixture->file), before));
}
END_TEST

/* As a kill leaves it between a commit and the extension that follows. */
START_TEST(a_file_that_lacks_only_free_pages_is_kept)
{
    StoreTicket ticket;
    Fixture *fixture = closed_with_one_entry(&ticket);
    Database database = {0};
    ck_assert(!database_lock(&database, &fixture->config) && !database_open(&database));
    MDB_dbi meta = database.tables.handles[TABLE_META];
    for (size_t turn = 1; database_file_size(&database) >= pages_expected_size(&database); turn++) {
        MDB_txn *txn = NULL;
        MDB_val large = {turn * 200 * KIB, NULL};
        ck_assert(turn < 10 && !mdb_txn_begin(database.env, NULL, 0, &txn) &&
                  !mdb_put(txn, meta, &FORMAT_NAME("x"), &large, MDB_RESERVE) &&
                  !mdb_del(txn, meta, &FORMAT_NAME("x"), NULL) && !mdb_txn_commit(txn));
    }
    database_close(&database);
    database_unlock(&database);
    fixture_open(fixture);
    ck_assert_str_eq(fixture->message, "");
    ck_assert(entry_get(fixture, stored));
    assert_stores_again(fixture);
}
END_TEST

START_TEST(a_large_result_is_verified_again_once_the_file_changes)
{
    StoreTicket ticket;
    Fixture *fixture = closed_with_one_entry(&ticket);
    fixture_open(fixture);
    ck_assert(entry_get(fixture, stored));
    TestBytes file = test_read_file(fixture->file);
    const char *code = entry_sample(stored).result.code.data;
    const char *found = memmem(file.data, file.size, code + 9000, 11);
    int fd = open(fixture->file, O_WRONLY);
    /* It also grows, since the file's times may be too coarse to tell. */
    ck_assert(pwrite(fd, "damage", 6, found - file.data) > 0 &&
              pwrite(fd, "", 1, (off_t)file.size) > 0);
    close(fd);
    ck_assert(!entry_get(fixture, stored));
    fixture_close(fixture);
}
END_TEST

/* LMDB then finds no page left in its map. */
static void use_up_the_map(TestBytes file, PagesHead *head)
{
    (void)file;
    head->last_page = head->mapping[1] / (size_t)getpagesize() - 1;
}

/* LMDB then writes at a negative offset. */
static void free_pages_beyond_any_file(TestBytes file, PagesHead *head)
{
    enum { NODE_AND_KEY = 16 };
    char *leaf = file.data + head->free_list.root * (size_t)getpagesize();
    const uint16_t *nodes = (const uint16_t *)(leaf + sizeof(PageHeader));
    for (; (const char *)nodes < leaf + ((PageHeader *)leaf)->lower; nodes++) {
        size_t *list = (size_t *)(leaf + *nodes + NODE_AND_KEY);
        for (size_t i = 1; i <= list[0]; i++) {
            list[i] += SIZE_MAX / 2 / (size_t)getpagesize() + 1;
        }
    }
}

START_TEST(damage_that_passes_for_a_fault_of_the_disk_is_set_aside)
{
    Fixture *fixture = fixture_start(8 * MIB);
    for (uint32_t seed = 2; seed < 6; seed++) {
        entry_put(fixture, (Entry){seed, .size = 100});
        fixture_flush(fixture);
    }
    TestBytes file = test_read_file(fixture->file);
    PagesHead *first = (PagesHead *)file.data;
    PagesHead *second = (PagesHead *)(file.data + getpagesize());
    PagesHead *head = first->transaction > second->transaction ? first : second;
    (_i == 0 ? use_up_the_map : free_pages_beyond_any_file)(file, head);
    int fd = open(fixture->file, O_WRONLY);
    ck_assert_int_eq(write(fd, file.data, file.size), file.size);
    close(fd);
    entry_put(fixture, stored);
    fixture_flush(fixture);
    ck_assert_uint_eq(fixture_stats(fixture, ALICE).damaged, 1);
    ck_assert(test_file_exists(test_format("%s.damaged", fixture->file)));
    assert_stores_again(fixture);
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
                     "cache.mdb\ncache.mdb-lock\ncache.mdb.damaged\nmax-size\n");
}
END_TEST

void add_damage_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_flipped_bit_is_a_miss_that_the_next_put_mends, 0, 3);
    tcase_add_loop_test(tests, a_short_or_foreign_file_is_set_aside, 0, TEST_COUNT(faults));
    tcase_add_loop_test(tests, a_newer_file_is_left_intact, 0, 2);
    tcase_add_test(tests, a_file_that_lacks_only_free_pages_is_kept);
    tcase_add_test(tests, a_large_result_is_verified_again_once_the_file_changes);
    tcase_add_loop_test(tests, damage_that_passes_for_a_fault_of_the_disk_is_set_aside, 0, 2);
    tcase_add_test(tests, only_the_last_damaged_file_is_kept);
}
