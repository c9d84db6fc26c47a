/*
 * A low priority is not enough: a thread that wakes on the writer's processor often has to wait
 * for the scheduler's next tick, which is milliseconds away. SCHED_IDLE would mostly cure that, but
 * cannot be undone, and on a busy machine would starve the writer while it holds the store's lock.
 * So the writer yields. A timer tells it when, since most of its time goes by inside LMDB's commit.
 */
#include "store/courtesy.h"

#include "store/thread_timer.h"

#include <errno.h>
#include <sched.h>
#include <stdint.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    NICENESS = 10, /* about a tenth of a processor that a busy thread also wants */
    TURN_NS = 150000,
    /* On a full machine each yield forfeits a time slice, while results pile up in memory. */
    PATIENCE_NS = 200000000,
};

static _Thread_local ThreadTimer timer;
static _Thread_local volatile sig_atomic_t patience_ns;
static _Thread_local const atomic_bool *_Atomic must_hurry;

/* Once at a time, so that each turn is whole however long the yield before it took. */
static void start_turn(void)
{
    thread_timer_set(&timer, (struct itimerspec){.it_value.tv_nsec = TURN_NS});
}

static int64_t now_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static void end_turn(int number)
{
    (void)number;
    if (patience_ns == 0 || *must_hurry) {
        return;
    }
    int saved_errno = errno;
    int64_t start = now_ns();
    sched_yield();
    int64_t left = patience_ns - (now_ns() - start);
    patience_ns = left > 0 ? (sig_atomic_t)left : 0;
    start_turn();
    errno = saved_errno;
}

void courtesy_start_thread(void)
{
    if (sched_getscheduler(0) == SCHED_OTHER) {
        sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
    }
    id_t thread = (id_t)gettid();
    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + NICENESS);

    sigaction(SIGRTMIN, &(struct sigaction){.sa_handler = end_turn, .sa_flags = SA_RESTART}, NULL);
    timer = thread_timer_create(CLOCK_MONOTONIC, SIGRTMIN);
}

void courtesy_end_thread(void)
{
    thread_timer_destroy(&timer);
}

void courtesy_begin(const atomic_bool *hurry)
{
    must_hurry = hurry;
    patience_ns = PATIENCE_NS;
    start_turn();
}

void courtesy_end(void)
{
    patience_ns = 0;
}
