/* A timer whose signal goes to the thread that made it. */
#ifndef SPVCACHE_STORE_THREAD_TIMER_H
#define SPVCACHE_STORE_THREAD_TIMER_H

#include <signal.h>
#include <stdbool.h>
#include <time.h>

/* One that is all zero, or that the system refused, never fires. */
typedef struct ThreadTimer {
    timer_t id;
    bool exists;
} ThreadTimer;

/* Also unblocks the signal. */
ThreadTimer thread_timer_create(clockid_t clock, int signal_number);
/* Safe in a signal handler. */
void thread_timer_set(const ThreadTimer *timer, struct itimerspec when);
void thread_timer_destroy(ThreadTimer *timer);

#endif
