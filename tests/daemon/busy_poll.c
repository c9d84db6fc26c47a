/* When the loop polls instead of sleeping, on a clock of the test's own. */
#include "daemon/busy_poll.h"
#include "tests/daemon/cases.h"

enum { POLL_NS = 1000, QUICK_NS = BUSY_POLL_NS / 2, SLOW_NS = 10 * BUSY_POLL_NS };

static uint64_t time_ns = 1;

static uint64_t read_clock(void)
{
    return time_ns;
}

/* Answers hits with `gap_ns` after each. Returns the time spent polling. */
static uint64_t answer_hits(BusyPoll *state, int count, uint64_t gap_ns)
{
    uint64_t polled_ns = 0;
    for (int i = 0; i < count; i++) {
        uint64_t start_ns = time_ns;
        state->answered = true;
        while (time_ns < start_ns + gap_ns && busy_poll_continues(state, read_clock)) {
            time_ns += POLL_NS;
        }
        polled_ns += time_ns - start_ns;
        time_ns = start_ns + gap_ns;
    }
    return polled_ns;
}

START_TEST(the_loop_polls_only_while_that_pays)
{
    BusyPoll state = {0};
    ck_assert(!busy_poll_continues(&state, read_clock));
    ck_assert_uint_eq(answer_hits(&state, 100, QUICK_NS), 100 * QUICK_NS);

    /* Pauses of 1, 3, 7 and so on up to the longest. */
    ck_assert_uint_eq(answer_hits(&state, 510, SLOW_NS), 8 * BUSY_POLL_NS);
    ck_assert_uint_eq(answer_hits(&state, 10 * (BUSY_POLL_MAX_PAUSE + 1), SLOW_NS),
                      10 * BUSY_POLL_NS);

    /* A quick client wins it back, and one slow request then costs it little. */
    answer_hits(&state, BUSY_POLL_MAX_PAUSE + 10, QUICK_NS);
    ck_assert_uint_eq(answer_hits(&state, 1, SLOW_NS), BUSY_POLL_NS);
    ck_assert_uint_eq(answer_hits(&state, 100, QUICK_NS), 99 * QUICK_NS);
}
END_TEST

/* As when the client shares our processor, and mostly runs before the first poll. */
START_TEST(requests_that_were_there_at_once_do_not_shorten_the_pause)
{
    BusyPoll state = {0};
    uint64_t wasted_ns = 0;
    for (int i = 0; i < 100; i++) {
        answer_hits(&state, 9, POLL_NS);
        wasted_ns += answer_hits(&state, 1, SLOW_NS);
    }
    ck_assert_uint_le(wasted_ns, 12 * BUSY_POLL_NS);
}
END_TEST

TCase *busy_poll_case(void)
{
    TCase *tests = test_case("busy-poll");
    tcase_add_test(tests, the_loop_polls_only_while_that_pays);
    tcase_add_test(tests, requests_that_were_there_at_once_do_not_shorten_the_pause);
    return tests;
}
