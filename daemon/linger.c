/*
 * A program that loads its shaders asks for the next as soon as it has the last, and waking an idle
 * processor takes longer than the hit itself. Polling is waste for a client that takes its time or
 * shares our processor, so each try that fails doubles the pause before the next.
 */
#include "daemon/linger.h"

static void after_hit(Linger *linger, uint64_t (*clock_ns)(void))
{
    /* A request that was there at once proves nothing: we would not have slept anyway. */
    if (linger->until_ns && linger->has_waited) {
        linger->pause /= 2;
    }
    linger->answered = linger->has_waited = false;
    if (linger->pause_left > 0) {
        linger->pause_left--;
    } else {
        linger->until_ns = clock_ns() + LINGER_NS;
    }
}

static void give_up(Linger *linger)
{
    linger->until_ns = 0;
    linger->pause = linger->pause < LINGER_MAX_PAUSE / 2 ? 2 * linger->pause + 1 : LINGER_MAX_PAUSE;
    linger->pause_left = linger->pause;
}

bool linger_goes_on(Linger *linger, uint64_t (*clock_ns)(void))
{
    if (linger->answered) {
        after_hit(linger, clock_ns);
    } else if (linger->until_ns && clock_ns() >= linger->until_ns) {
        give_up(linger);
    } else {
        linger->has_waited = true;
    }
    return linger->until_ns != 0;
}
