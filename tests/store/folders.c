/* Folders that cannot be made, are taken or go away, and writes that fail. */
#include "store/deny.h"
#include "store/selection.h"
#include "tests/store/recovery.h"

#include <signal.h>
#include <stdio.h>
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

START_TEST(a_folder_that_is_moved_away_and_back_serves_again)
{
    Fixture *fixture = fixture_start(8 * MIB);
    entry_put(fixture, stored);
    fixture_flush(fixture);
    const char *away = test_temp_path("away");
    ck_assert_int_eq(rename(fixture->config.directory, away), 0);
    ck_assert_uint_eq(fixture_stats(fixture, ALICE).entries, 0);
    ck_assert_int_eq(rename(away, fixture->config.directory), 0);
    fixture_flush(fixture);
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

    signal(SIGXFSZ, SIG_IGN);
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

    /* What was half written takes no room. */
    entry_put(fixture, large);
    fixture_flush(fixture);
    ck_assert_uint_lt(fixture_stats(fixture, ALICE).file_size, 5 * MIB / 2);
    assert_stores_again(fixture);
}
END_TEST

static bool go_on(void *context, const StoreEntry *entry)
{
    (void)context, (void)entry;
    return true;
}

static void make_read_only(const Fixture *fixture)
{
    ck_assert(!chmod(fixture->file, 0444) && !chmod(fixture->config.directory, 0555));
    test_run_ok(TEST_ARGS("chmod", "a+x", test_format("%s/..", fixture->config.directory)));
}

/* The user's own cache, and one that root has warmed for everyone. */
START_TEST(a_read_only_cache_serves_its_hits)
{
    test_become_root();
    Entry entry = {1, .size = KIB};
    Fixture *fixture = fixture_start(8 * MIB);
    Sample sample = entry_sample(entry);
    sample.key.owner = _i ? 0 : ALICE;
    StoreTicket ticket = store_put(fixture->store, &sample.key, &sample.result, 0);
    fixture_close(fixture);
    TestBytes before = test_read_file(fixture->file);
    make_read_only(fixture);
    ck_assert(_i || (!chown(fixture->file, 1, 0) && !chown(fixture->config.directory, 1, 0)));

    ck_assert_int_eq(seteuid(1), 0);
    fixture_open(fixture);
    ck_assert_contains(fixture->message, "read-only; nothing is being stored");
    ck_assert(entry_get(fixture, entry));
    ck_assert_int_eq(entry_get_by_ticket(fixture, entry, ticket), STORE_HIT);
    StoreSelection all = {.owner = ALICE, .used_before = UINT64_MAX};
    ck_assert(store_list_slice(fixture->store, &all, go_on, NULL) && all.count == 1);
    ck_assert(!store_remove(fixture->store, &all));
    ck_assert_no_ticket(store_put(fixture->store, &sample.key, &sample.result, 0));
    fixture_close(fixture);
    ck_assert_int_eq(seteuid(0), 0);
    ck_assert(test_bytes_equal(test_read_file(fixture->file), before));
}
END_TEST

static StoreDenyStatus change_denial(Fixture *fixture, uint8_t number, bool add)
{
    StoreDenyResult result = {0};
    StoreDenial denial = {.owner = ALICE, .hash = {{number}}};
    (add ? store_deny_add : store_deny_remove)(fixture->store, &denial, &result);
    return result.status;
}

/* The user's own cache keeps its denials. Those of a shared one are root's, and closed to others.
 */
START_TEST(denials_are_added_beside_those_of_a_read_only_cache)
{
    bool shared = _i;
    test_become_root();
    Fixture *fixture = fixture_start(8 * MIB);
    ck_assert_int_eq(change_denial(fixture, 1, true), STORE_DENY_DONE);
    fixture_close(fixture);
    make_read_only(fixture);
    if (!shared) {
        test_run_ok(TEST_ARGS("chown", "-R", "1", fixture->config.directory,
                              fixture->config.state_directory));
    }
    fixture->config.state_directory = test_temp_dir();
    ck_assert(!chown(fixture->config.state_directory, 1, 0) && !seteuid(1));

    fixture_open(fixture);
    ck_assert_int_eq(change_denial(fixture, 2, true), STORE_DENY_DONE);
    fixture_restart(fixture);
    ck_assert_int_eq(change_denial(fixture, 1, false),
                     shared ? STORE_DENY_NOT_FOUND : STORE_DENY_FAILED);
    ck_assert(store_is_denied(fixture->store, ALICE, &(StoreHash){{1}}) == !shared);
    ck_assert_int_eq(change_denial(fixture, 2, false), STORE_DENY_DONE);
    fixture_close(fixture);
    ck_assert_int_eq(seteuid(0), 0);
}
END_TEST

/* Its owner could put another file in the place of the one that was checked. */
START_TEST(a_read_only_cache_in_another_users_folder_is_refused)
{
    test_become_root();
    StoreTicket ticket;
    Fixture *fixture = closed_with_one_entry(&ticket);
    make_read_only(fixture);
    ck_assert_int_eq(chown(fixture->config.directory, 2, 0), 0);
    ck_assert_int_eq(seteuid(1), 0);
    assert_serves_without_storing(fixture, "another user");
    ck_assert_int_eq(seteuid(0), 0);
}
END_TEST

START_TEST(without_a_state_folder_a_denial_fails)
{
    Fixture *fixture = fixture_create(8 * MIB);
    fixture->config.state_directory = _i ? "/dev/null/state" : NULL;
    fixture_open(fixture);
    ck_assert_str_eq(fixture->message, "");
    StoreDenial denial = {.owner = ALICE};
    StoreDenyResult result = {0};
    store_deny_add(fixture->store, &denial, &result);
    ck_assert_int_eq(result.status, STORE_DENY_FAILED);
    ck_assert_contains(result.message,
                       _i ? "/dev/null/state/denied: Not a directory" : "XDG_STATE_HOME");
    ck_assert(!store_is_denied(fixture->store, ALICE, &denial.hash));
    fixture_close(fixture);
}
END_TEST

START_TEST(the_state_folder_may_be_the_cache_folder)
{
    Fixture *fixture = fixture_create(8 * MIB);
    fixture->config.state_directory = fixture->config.directory;
    fixture_open(fixture);
    StoreDenial denial = {.owner = ALICE};
    store_deny_add(fixture->store, &denial, &(StoreDenyResult){0});
    fixture_restart(fixture);
    ck_assert(store_is_denied(fixture->store, ALICE, &denial.hash));
    fixture_close(fixture);
}
END_TEST

void add_folder_tests(TCase *tests)
{
    tcase_add_test(tests, a_folder_that_cannot_be_made_is_named);
    tcase_add_test(tests, a_folder_is_private_and_has_one_store);
    tcase_add_loop_test(tests, a_deleted_file_or_folder_is_made_again, 0, 2);
    tcase_add_test(tests, a_folder_that_is_moved_away_and_back_serves_again);
    tcase_add_test(tests, a_new_folder_that_another_store_holds_is_left_to_it);
    tcase_add_loop_test(tests, a_read_only_cache_serves_its_hits, 0, 2);
    tcase_add_loop_test(tests, denials_are_added_beside_those_of_a_read_only_cache, 0, 2);
    tcase_add_test(tests, a_read_only_cache_in_another_users_folder_is_refused);
    tcase_add_loop_test(tests, without_a_state_folder_a_denial_fails, 0, 2);
    tcase_add_test(tests, the_state_folder_may_be_the_cache_folder);
    tcase_add_test(tests, a_failed_write_is_reported_and_loses_nothing_older);
}
