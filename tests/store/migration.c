/* A cache of format 1, as the last release wrote it. tests/compatibility checks its contents. */
#include "store/selection.h"
#include "tests/store/cases.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { OWNER = 0 };

static Fixture *old_cache(void)
{
    const char *folder = test_temp_dir();
    test_run_ok(TEST_ARGS("tar", "-xf", "tests/compatibility/d942125/folder.tar.xz", "-C", folder));
    TestPaths files = test_find_files(folder, "cache.mdb");
    ck_assert_uint_eq(files.count, 1);
    Fixture *fixture = fixture_create(8 * MIB);
    ck_assert_int_eq(rename(files.paths[0], fixture->file), 0);
    return fixture;
}

static bool count_whole(void *count, const StoreEntry *entry)
{
    *(uint64_t *)count += entry->packed_module.size > 0;
    return true;
}

static uint64_t count_listed(Fixture *fixture)
{
    uint64_t count = 0;
    StoreSelection all = {.owner = OWNER, .used_before = UINT64_MAX, .with_originals = true};
    ck_assert_msg(store_list_slice(fixture->store, &all, count_whole, &count), "%s", all.message);
    ck_assert(!test_file_exists(test_format("%s.format1", fixture->file)));
    return count;
}

/* What the old file's own accounts say. */
static StoreStats recorded_stats(void)
{
    Fixture *fixture = old_cache();
    fixture_open(fixture);
    StoreStats stats = fixture_stats(fixture, OWNER);
    fixture_close(fixture);
    ck_assert_uint_gt(stats.entries, 5);
    return stats;
}

static void assert_migrated(Fixture *fixture, StoreStats recorded)
{
    ck_assert_uint_eq(fixture_stats(fixture, OWNER).entries, recorded.entries);
    ck_assert_uint_eq(count_listed(fixture), recorded.entries);
    StoreStats stats = fixture_stats(fixture, OWNER);
    ck_assert(stats.entries == recorded.entries && stats.bytes == recorded.bytes && !stats.damaged);
    fixture_close(fixture);
}

START_TEST(a_kill_at_any_moment_loses_nothing)
{
    StoreStats recorded = recorded_stats();
    Fixture *fixture = old_cache();
    fixture->config.max_size = STORE_MIN_SIZE; /* for small commits */
    for (unsigned turn = 0; turn < 12; turn++) {
        pid_t child = fork();
        if (child == 0) {
            store_open(&fixture->config, &fixture->store, fixture->message);
            pause();
        }
        usleep(turn * 700);
        fixture_kill(fixture, child);
    }
    fixture_open(fixture);
    assert_migrated(fixture, recorded);
}
END_TEST

/* As a kill leaves it between the last commit and the deletion of the old file. */
START_TEST(a_second_pass_adds_nothing)
{
    StoreStats recorded = recorded_stats();
    Fixture *fixture = old_cache();
    TestBytes old = test_read_file(fixture->file);
    fixture_open(fixture);
    assert_migrated(fixture, recorded);
    test_write_file(test_format("%s.format1", fixture->file), old.data, old.size);
    fixture_open(fixture);
    assert_migrated(fixture, recorded);
}
END_TEST

START_TEST(a_full_disk_only_puts_it_off)
{
    StoreStats recorded = recorded_stats();
    Fixture *fixture = old_cache();
    struct rlimit before;
    signal(SIGXFSZ, SIG_IGN);
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &before), 0);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){24 * KIB, before.rlim_max}), 0);
    fixture_open(fixture);
    bool flushed = store_flush(fixture->store);
    uint64_t removed;
    bool cleared_by_another = store_clear(fixture->store, geteuid() + 1, &removed);
    setrlimit(RLIMIT_FSIZE, &before);
    ck_assert(!flushed && !cleared_by_another);
    fixture_flush(fixture);
    assert_migrated(fixture, recorded);
}
END_TEST

START_TEST(a_read_only_one_says_that_it_serves_nothing)
{
    test_become_root();
    Fixture *fixture = old_cache();
    const char *folder = fixture->config.directory;
    test_run_ok(TEST_ARGS("chmod", "a=rX", folder, fixture->file));
    test_run_ok(TEST_ARGS("chmod", "a+x", test_format("%s/..", folder)));
    ck_assert_int_eq(seteuid(1), 0);
    fixture_open(fixture);
    StoreStats stats = fixture_stats(fixture, OWNER);
    fixture_close(fixture);
    ck_assert_int_eq(seteuid(0), 0);
    ck_assert_contains(stats.problem, "older format and read-only, so it serves nothing");
}
END_TEST

TCase *migration_case(void)
{
    TCase *tests = test_case("migration");
    tcase_add_test(tests, a_kill_at_any_moment_loses_nothing);
    tcase_add_test(tests, a_second_pass_adds_nothing);
    tcase_add_test(tests, a_full_disk_only_puts_it_off);
    tcase_add_test(tests, a_read_only_one_says_that_it_serves_nothing);
    return tests;
}
