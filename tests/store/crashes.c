/* Sudden death, and the tickets that are given out after it. */
#include "store/guard.h"
#include "store/pages.h"
#include "tests/store/recovery.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

enum { RESTART_STATUS = 40 };

static void exit_for_restart(bool can_start_again)
{
    _exit(RESTART_STATUS + !can_start_again);
}

static const struct {
    GuardState state;
    int signal; /* 0 for a spin, which takes seconds */
    bool blamed;
} crashes[] = {
    {GUARD_OUTSIDE, SIGABRT, false}, {GUARD_BORROWING, SIGABRT, false},
    {GUARD_BORROWING, SIGBUS, true}, {GUARD_INSIDE, SIGABRT, true},
    {GUARD_INSIDE, 0, true},
};

START_TEST(only_a_fault_inside_the_store_costs_the_file)
{
    StoreTicket ticket;
    Fixture *fixture = closed_with_one_entry(&ticket);
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        store_guard(exit_for_restart);
        store_open(&fixture->config, &fixture->store, fixture->message);
        guard_set(crashes[_i].state);
        for (;;) {
            raise(crashes[_i].signal);
        }
    }
    bool blamed = crashes[_i].blamed;
    ck_assert_int_eq(test_wait(child), blamed ? RESTART_STATUS : 128 + crashes[_i].signal);
    fixture_open(fixture);
    ck_assert(test_contains(fixture->message, "set aside") == blamed);
    ck_assert(entry_get(fixture, stored) == !blamed);
    assert_stores_again(fixture);
}
END_TEST

START_TEST(tickets_rise_though_the_time_is_set_back)
{
    StoreTicket ticket;
    Fixture *fixture = closed_with_one_entry(&ticket);
    uint64_t far_future = ticket * 2;
    rewrite_meta(fixture, FORMAT_VERSION, far_future);
    fixture_open(fixture);
    uint64_t removed;
    ck_assert(store_clear(fixture->store, ALICE, &removed));
    fixture_restart(fixture);
    ck_assert_uint_gt(entry_put(fixture, stored), far_future);
    fixture_close(fixture);
}
END_TEST

/* Putting the file back stands for a kill before the commit. */
START_TEST(a_lost_ticket_is_not_given_again_while_the_time_is_behind)
{
    StoreTicket ticket;
    Fixture *fixture = closed_with_one_entry(&ticket);
    rewrite_meta(fixture, FORMAT_VERSION, ticket * 2);
    TestBytes committed = test_read_file(fixture->file);
    fixture_open(fixture);
    Entry lost = {2, .size = KIB};
    ticket = entry_put(fixture, lost);
    fixture_close(fixture);
    test_write_file(fixture->file, committed.data, committed.size);

    fixture_open(fixture);
    entry_put_many(fixture, (Entry){3, .size = KIB}, 10);
    ck_assert_int_eq(entry_get_by_ticket(fixture, lost, ticket), STORE_UNKNOWN_TICKET);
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

START_TEST(a_kill_at_any_moment_leaves_only_whole_entries)
{
    enum { NUMBERS = 200, KILLS = 20 };
    Fixture *fixture = fixture_create(4 * MIB);
    uint32_t seen = 0;
    /* A slow machine needs later kills before anything has been committed. */
    for (uint32_t turn = 0; turn < KILLS || (seen == 0 && turn < 5 * KILLS); turn++) {
        pid_t child = fork();
        if (child == 0) {
            store_open(&fixture->config, &fixture->store, fixture->message);
            for (uint32_t number = turn * 31;; number++) {
                entry_put(fixture, numbered(number % NUMBERS));
            }
        }
        ck_assert_int_gt(child, 0);
        usleep(turn * 7000);
        kill(child, SIGKILL);
        ck_assert_int_eq(test_wait(child), 128 + SIGKILL);

        fixture_open(fixture);
        ck_assert_str_eq(fixture->message, "");
        uint32_t present = 0;
        for (uint32_t number = 0; number < NUMBERS; number++) {
            present += entry_count_present(fixture, numbered(number), 1);
        }
        ck_assert_uint_eq(fixture_stats(fixture, ALICE).entries, present);
        ck_assert_uint_eq(fixture_stats(fixture, ALICE).damaged, 0);
        fixture_close(fixture);
        seen += present;
    }
    ck_assert_uint_gt(seen, 0);
}
END_TEST

void add_crash_tests(TCase *tests)
{
    tcase_add_loop_test(tests, only_a_fault_inside_the_store_costs_the_file, 0,
                        TEST_COUNT(crashes) - !test_is_torture());
    tcase_add_test(tests, tickets_rise_though_the_time_is_set_back);
    tcase_add_test(tests, a_lost_ticket_is_not_given_again_while_the_time_is_behind);
    tcase_add_test(tests, a_lone_put_is_committed_without_a_flush);
    tcase_add_test(tests, a_kill_at_any_moment_leaves_only_whole_entries);
}
