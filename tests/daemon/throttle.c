/* Background work beside other programs: the arithmetic, then a real daemon on a busy machine. */
#include "daemon/jobs/pace.h"
#include "tests/daemon/cases.h"

#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

enum { MS = 1000000, PERCENT = 4 };

static const struct {
    unsigned processors;
    double load;
    double rate;
    unsigned jobs;
} loads[] = {
    {1, 0.5, 0.04, 1}, {2, 0.3, 1, 1},    {2, 1, 0.08, 1}, {8, 2.9, 2, 2},
    {8, 8, 0.32, 1},   {16, 0.6, 14, 14}, {50, 40, 2, 2},
};

START_TEST(the_rate_leaves_room_for_the_load)
{
    Pace pace = pace_begin(loads[_i].processors, PERCENT);
    pace_note_load(&pace, loads[_i].load);
    ck_assert_double_eq_tol(pace.rate, loads[_i].rate, 1e-9);
    ck_assert(pace_has_room(&pace, loads[_i].jobs - 1));
    ck_assert(!pace_has_room(&pace, loads[_i].jobs));
}

START_TEST(nothing_is_held_back_on_an_idle_machine_or_with_a_whole_share)
{
    Pace pace = pace_begin(4, _i ? 100 : PERCENT);
    pace_note_load(&pace, _i ? 4 : 0.1);
    pace_note_work(&pace, 900 * MS, 200 * MS);
    ck_assert_uint_eq(pace_pause_ms(&pace), 0);
    ck_assert(pace_has_room(&pace, 1000));
}

START_TEST(pauses_keep_the_work_to_its_share_and_always_end)
{
    Pace pace = pace_begin(1, PERCENT);
    pace_note_load(&pace, 1);
    pace_note_work(&pace, 0, UINT64_C(60000) * MS); /* saves nothing up */
    uint64_t elapsed_ms = 0;
    for (uint64_t turn = 0, pause_ms = 0; turn < 100; turn++) {
        pace_note_work(&pace, 2 * MS, (pause_ms + 2) * MS);
        pause_ms = pace_pause_ms(&pace);
        elapsed_ms += 2 + pause_ms;
    }
    ck_assert_double_eq_tol(200.0 / (double)elapsed_ms, 0.04, 0.0001);

    pace_note_work(&pace, UINT64_C(10000) * MS, 0);
    ck_assert_double_eq_tol((double)pace_pause_ms(&pace), PACE_LONGEST_PAUSE_MS, 2);
    pace_note_load(&pace, 0);
    ck_assert_uint_eq(pace_pause_ms(&pace), 0);
}

/* Keeps this test, and all that it starts, on one processor, and that one busy. */
static pid_t start_game(bool in_own_session)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    pid_t game = fork();
    ck_assert_int_ge(game, 0);
    if (game > 0) {
        return game;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (in_own_session) {
        setsid();
    }
    for (;;) {
        getppid();
    }
}

static void end_game(pid_t game)
{
    kill(game, SIGKILL);
    waitpid(game, NULL, 0);
}

static uint64_t warm_one_more(const Daemon *daemon, uint32_t seed)
{
    ask_and_assert(daemon->fd, warm_up_request_for(seed), MISS);
    return client_stat(daemon->fd, "warm_up_pauses");
}

static uint64_t take_a_turn(const Daemon *daemon)
{
    ck_assert_int_eq(client_command(daemon->fd, PROTOCOL_TURN).header.type, PROTOCOL_DONE);
    return client_stat(daemon->fd, "warm_up_pauses");
}

START_TEST(warm_up_pauses_for_a_game_and_still_goes_on)
{
    pid_t game = start_game(_i);
    Daemon daemon = daemon_start(TEST_ARGS("--background-share", "4", "--workers", "4"));
    uint32_t seed = 0;
    wait_until(warm_one_more(&daemon, seed++) >= 3);
    for (uint32_t id = 1; id <= 8; id++) {
        client_send(daemon.fd, id, warm_up_request_for(seed++));
    }
    for (uint32_t id = 1; id <= 8; id++) {
        ck_assert_int_eq(client_receive(daemon.fd).result.status, PROTOCOL_OPTIMIZED);
    }
    ck_assert_uint_eq(client_stat(daemon.fd, "warm_up_workers"), 1);
    end_game(game);
    daemon_stop(&daemon);
}

static void use_processor(long milliseconds)
{
    for (clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000); clock() < end;) {
    }
}

/* The client's own work brings on the longest pause. */
START_TEST(a_pause_holds_up_neither_an_application_nor_a_stop)
{
    pid_t game = start_game(false);
    Daemon daemon = daemon_start(TEST_ARGS("--background-share", "1"));
    wait_until(take_a_turn(&daemon) > 0);
    uint64_t pauses = take_a_turn(&daemon);
    use_processor(60);
    client_send_command(daemon.fd, 1, PROTOCOL_TURN);
    int application = client_connect(daemon.socket);
    wait_until(client_stat(application, "warm_up_pauses") > pauses);

    ask_and_assert(application, request_for(1), MISS);
    ask_and_assert(application, request_for(1), HIT);
    char byte;
    ck_assert_int_eq(recv(daemon.fd, &byte, 1, MSG_DONTWAIT), -1);
    ck_assert_int_eq(client_command(application, PROTOCOL_STOP).header.type, PROTOCOL_DONE);
    ck_assert_int_eq(client_receive(daemon.fd).header.type, PROTOCOL_DONE);
    ck_assert_int_eq(test_wait(daemon.pid), 0);
    end_game(game);
}

TCase *throttle_case(void)
{
    TCase *tests = test_case("throttle");
    tcase_add_loop_test(tests, the_rate_leaves_room_for_the_load, 0, TEST_COUNT(loads));
    tcase_add_loop_test(tests, nothing_is_held_back_on_an_idle_machine_or_with_a_whole_share, 0, 2);
    tcase_add_test(tests, pauses_keep_the_work_to_its_share_and_always_end);
    tcase_add_loop_test(tests, warm_up_pauses_for_a_game_and_still_goes_on, 0, 2);
    tcase_add_test(tests, a_pause_holds_up_neither_an_application_nor_a_stop);
    return tests;
}
