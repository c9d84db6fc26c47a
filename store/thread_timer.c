/* POSIX timers aimed at one thread. */
#include "store/thread_timer.h"

#include <unistd.h>

ThreadTimer thread_timer_create(clockid_t clock, int signal_number)
{
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, signal_number);
    pthread_sigmask(SIG_UNBLOCK, &wanted, NULL);

    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = signal_number};
    event._sigev_un._tid = gettid();
    ThreadTimer timer = {0};
    timer.exists = timer_create(clock, &event, &timer.id) == 0;
    return timer;
}

void thread_timer_set(const ThreadTimer *timer, struct itimerspec when)
{
    if (timer->exists) {
        timer_settime(timer->id, 0, &when, NULL);
    }
}

void thread_timer_destroy(ThreadTimer *timer)
{
    if (timer->exists) {
        timer->exists = false;
        timer_delete(timer->id);
    }
}
