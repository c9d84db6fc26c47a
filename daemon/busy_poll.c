/*
 * A program that loads its shaders asks for the next as soon as it has the last, and waking an idle
 * processor takes longer than the hit itself. Polling is waste for a client that takes its time or
 * shares our processor, so each try that fails doubles the pause before the next.
 */
#include "daemon/busy_poll.h"

static void after_hit(BusyPoll *state, uint64_t (*clock_ns)(void))
{
    /* A request that was there at once proves nothing: we would not have slept anyway. */
    if (state->until_ns && state->has_waited) {
        state->pause /= 2;
    }
    state->answered = state->has_waited = false;
    if (state->pause_left > 0) {
        state->pause_left--;
    } else {
        state->until_ns = clock_ns() + BUSY_POLL_NS;
    }
}

static void give_up(BusyPoll *state)
{
    state->until_ns = 0;
    state->pause =
        state->pause < BUSY_POLL_MAX_PAUSE / 2 ? 2 * state->pause + 1 : BUSY_POLL_MAX_PAUSE;
    state->pause_left = state->pause;
}

bool busy_poll_continues(BusyPoll *state, uint64_t (*clock_ns)(void))
{
    if (state->answered) {
        after_hit(state, clock_ns);
    } else if (state->until_ns && clock_ns() >= state->until_ns) {
        give_up(state);
    } else {
        state->has_waited = true;
    }
    return state->until_ns != 0;
}
