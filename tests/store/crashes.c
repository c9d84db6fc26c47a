/* Sudden death, and what the next start makes of the file. */
#include "tests/store/recovery.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Leaves the folder as a process does that dies with the store open. */
static void open_and_die(Fixture *fixture)
{
    const char *mark = test_format("%s/in-use", fixture->config.directory);
    fixture_open(fixture);
    ck_assert(test_file_exists(mark));
    fixture_close(fixture);
    ck_assert(!test_file_exists(mark));
    test_write_text(mark, "");
}

/* A small file is checked before the store opens, and a large one behind its first replies. */
START_TEST(after_a_death_only_a_damaged_file_is_set_aside)
{
    bool damaged = _i % 2;
    Fixture *fixture = fixture_start(64 * MIB);
    entry_put_many(fixture, (Entry){2, .size = MIB}, _i / 2 ? 10 : 1);
    entry_put_many(fixture, (Entry){20, .size = 500}, 100);
    entry_put(fixture, stored);
    fixture_close(fixture);
    open_and_die(fixture);
    if (damaged) {
        Sample sample = entry_sample((Entry){50, .size = 500});
        TestBytes file = test_read_file(fixture->file);
        char *hash = memmem(file.data, file.size, &sample.key.hash, sizeof sample.key.hash);
        memset(hash - 4096, 0xff, 8192); /* whole pages among the records */
        test_write_file(fixture->file, file.data, file.size);
    }
    fixture_open(fixture);
    ck_assert(test_contains(fixture->message, "set aside") == (_i == 1));
    ck_assert(damaged || entry_get(fixture, stored));
    fixture_flush(fixture);
    ck_assert_uint_eq(fixture_stats(fixture, ALICE).damaged, damaged);
    ck_assert(test_file_exists(test_format("%s.damaged", fixture->file)) == damaged);
    ck_assert(entry_get(fixture, stored) == !damaged);
    assert_stores_again(fixture);
}
END_TEST

START_TEST(after_a_death_in_a_write_the_entries_move_to_a_new_file)
{
    StoreTicket ticket;
    Fixture *fixture = closed_with_one_entry(&ticket);
    open_and_die(fixture);
    const char *mark = test_format("%s/writing", fixture->config.directory);
    test_write_text(mark, "");
    int old_file = open(fixture->file, O_RDONLY);
    fixture_open(fixture);
    fixture_flush(fixture);
    struct stat status;
    ck_assert(fstat(old_file, &status) == 0 && status.st_nlink == 0 && !test_file_exists(mark));
    ck_assert_int_eq(entry_get_by_ticket(fixture, stored, ticket), STORE_HIT);
    assert_stores_again(fixture);
}
END_TEST

START_TEST(the_clock_rises_though_the_time_is_set_back)
{
    StoreTicket ticket;
    Fixture *fixture = closed_with_one_entry(&ticket);
    uint64_t far_future = UINT64_C(4000000000) * 1000000000;
    rewrite_meta(fixture, 2, far_future);
    fixture_open(fixture);
    uint64_t removed;
    ck_assert(store_clear(fixture->store, ALICE, &removed));
    fixture_restart(fixture);
    ck_assert_uint_gt(fixture_stats(fixture, ALICE).clock, far_future);
    fixture_close(fixture);
}
END_TEST

/* Or a kill would lose more than the last batch. The generation is 0 until an entry is on disk. */
START_TEST(a_lone_put_is_committed_without_a_flush)
{
    Fixture *fixture = fixture_start(8 * MIB);
    entry_put(fixture, stored);
    while (fixture_stats(fixture, ALICE).generation == 0) {
        usleep(2000);
    }
    fixture_close(fixture);
}
END_TEST

static Entry numbered(uint32_t number)
{
    return (Entry){number, .size = number % 4 ? 3000 : 200 * KIB};
}

enum { NUMBERS = 200 };

/* A process that puts entries for ever. A busy machine may put off its commits for as long. */
static pid_t start_putting(Fixture *fixture, uint32_t first, bool awaits_commit)
{
    pid_t child = fork();
    if (child == 0) {
        store_open(&fixture->config, &fixture->store, fixture->message);
        for (uint32_t number = first;; number++) {
            entry_put(fixture, numbered(number % NUMBERS));
            if (awaits_commit && number == first) {
                store_flush(fixture->store);
                raise(SIGSTOP);
            }
        }
    }
    ck_assert_int_gt(child, 0);
    if (awaits_commit) {
        ck_assert_int_eq(waitpid(child, NULL, WUNTRACED), child);
        kill(child, SIGCONT);
    }
    return child;
}

START_TEST(a_kill_at_any_moment_leaves_only_whole_entries)
{
    enum { KILLS = 20 };
    Fixture *fixture = fixture_create(4 * MIB);
    for (uint32_t turn = 0; turn < KILLS; turn++) {
        bool has_committed = turn % 4 == 3;
        pid_t child = start_putting(fixture, turn * 31, has_committed);
        usleep(turn * 7000);
        fixture_kill(fixture, child);

        fixture_open(fixture);
        ck_assert_str_eq(fixture->message, "");
        uint32_t present = 0;
        for (uint32_t number = 0; number < NUMBERS; number++) {
            present += entry_count_present(fixture, numbered(number), 1);
        }
        ck_assert_uint_eq(fixture_stats(fixture, ALICE).entries, present);
        ck_assert_uint_eq(fixture_stats(fixture, ALICE).damaged, 0);
        ck_assert(present > 0 || !has_committed);
        fixture_close(fixture);
    }
}
END_TEST

void add_crash_tests(TCase *tests)
{
    tcase_add_loop_test(tests, after_a_death_only_a_damaged_file_is_set_aside, 0, 4);
    tcase_add_test(tests, after_a_death_in_a_write_the_entries_move_to_a_new_file);
    tcase_add_test(tests, the_clock_rises_though_the_time_is_set_back);
    tcase_add_test(tests, a_lone_put_is_committed_without_a_flush);
    tcase_add_test(tests, a_kill_at_any_moment_leaves_only_whole_entries);
}
