/* Linked into a daemon, this lets a test bring all its timers nearer, with SIGUSR1. */
#include "tests/support/support.h"

#include <signal.h>
#include <uv.h>

enum { SKIP_MS = TEST_SKIP_STEP_SECONDS * 1000, SOONEST_MS = 1 };

/* The linker's names for a wrapped function and for its wrapper. */
int real_run(uv_loop_t *loop, uv_run_mode mode) __asm__("__real_uv_run");
int skipping_run(uv_loop_t *loop, uv_run_mode mode) __asm__("__wrap_uv_run");

/* Only uv_timer_again starts a timer without being told its callback. */
static void bring_nearer(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (handle->type != UV_TIMER || !uv_is_active(handle))
        return;
    uv_timer_t *timer = (uv_timer_t *)handle;
    uint64_t left_ms = uv_timer_get_due_in(timer);
    uint64_t repeat_ms = uv_timer_get_repeat(timer);
    uv_timer_set_repeat(timer, left_ms > SKIP_MS ? left_ms - SKIP_MS : SOONEST_MS);
    uv_timer_again(timer);
    uv_timer_set_repeat(timer, repeat_ms);
}

/* The stop tells the test. After it, the timers that are due run before any request is read. */
static void skip(uv_signal_t *handle, int signal_number)
{
    (void)signal_number;
    uv_walk(handle->loop, bring_nearer, NULL);
    uv_sleep(2 * SOONEST_MS);
    raise(SIGSTOP);
}

int skipping_run(uv_loop_t *loop, uv_run_mode mode)
{
    static uv_signal_t order;
    uv_signal_init(loop, &order);
    uv_signal_start(&order, skip, SIGUSR1);
    uv_unref((uv_handle_t *)&order);
    return real_run(loop, mode);
}
