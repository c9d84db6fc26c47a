/* Folders that cannot be made, are taken or go away, and writes that fail. */
#include "tests/store/recovery.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

START_TEST(a_folder_that_cannot_be_made_is_named)
{
    Fixture *fixture = fixture_create(8 * MIB);
    test_write_text(fixture->file, "");
    fixture->config.directory = test_format("%s/below", fixture->file);
    assert_serves_without_storing(fixture, "Not a directory");
}
END_TEST

START_TEST(a_folder_is_private_and_has_one_store)
{
    Fixture *fixture = fixture_create(8 * MIB);
    fixture->config.directory = test_format("%s/a/b", fixture->config.directory);
    fixture_open(fixture);
    struct stat status;
    ck_assert_int_eq(stat(fixture->config.directory, &status), 0);
    ck_assert_uint_eq(status.st_mode & 0777, 0700);

    Store *second;
    ck_assert_int_eq(store_open(&fixture->config, &second, fixture->message), STORE_IN_USE);
    ck_assert_contains(fixture->message, "in use");
    StoreConfig tiny = {.directory = test_temp_dir(), .max_size = STORE_MIN_SIZE - 1};
    ck_assert_int_eq(store_open(&tiny, &second, fixture->message), STORE_FAILED);
    ck_assert_contains(fixture->message, "1 MiB");
    assert_stores_again(fixture);
}
END_TEST

START_TEST(a_deleted_file_or_folder_is_made_again)
{
    Fixture *fixture = fixture_start(8 * MIB);
    test_run_ok(TEST_ARGS("rm", "-r", _i ? fixture->config.directory : fixture->file));
    entry_put(fixture, stored);
    fixture_flush(fixture);
    ck_assert_str_eq(fixture_stats(fixture, ALICE).problem, "");
    fixture_restart(fixture);
    ck_assert(entry_get(fixture, stored));
    fixture_close(fixture);
}
END_TEST

START_TEST(a_new_folder_that_another_store_holds_is_left_to_it)
{
    Fixture *fixture = fixture_start(8 * MIB);
    test_run_ok(TEST_ARGS("mv", fixture->config.directory, test_temp_path("trash")));
    Fixture successor = *fixture;
    fixture_open(&successor);
    fixture_flush(fixture);
    ck_assert_contains(fixture_stats(fixture, ALICE).problem, "in use by another");
    fixture_close(&successor);
    fixture_flush(fixture);
    assert_stores_again(fixture);
}
END_TEST

START_TEST(a_failed_write_is_reported_and_loses_nothing_older)
{
    Fixture *fixture = fixture_start(8 * MIB);
    Entry older = {2, .size = 100};
    Entry large = {3, .size = MIB};
    entry_put(fixture, older);
    fixture_flush(fixture);

    struct rlimit before;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &before), 0);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){MIB, before.rlim_max}), 0);
    entry_put(fixture, large);
    fixture_flush(fixture);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &before), 0);
    StoreStats stats = fixture_stats(fixture, ALICE);
    ck_assert_contains(stats.problem, "nothing is being stored");
    ck_assert_uint_eq(stats.dropped, 1);
    ck_assert(!entry_get(fixture, large));
    ck_assert(entry_get(fixture, older));

    /* The half-written blob is swept and its pages are used again. */
    entry_put(fixture, large);
    fixture_flush(fixture);
    ck_assert_uint_lt(fixture_stats(fixture, ALICE).file_size, 5 * MIB / 2);
    assert_stores_again(fixture);
}
END_TEST

void add_folder_tests(TCase *tests)
{
    tcase_add_test(tests, a_folder_that_cannot_be_made_is_named);
    tcase_add_test(tests, a_folder_is_private_and_has_one_store);
    tcase_add_loop_test(tests, a_deleted_file_or_folder_is_made_again, 0, 2);
    tcase_add_test(tests, a_new_folder_that_another_store_holds_is_left_to_it);
    tcase_add_test(tests, a_failed_write_is_reported_and_loses_nothing_older);
}
