/* A count of the threads that must not be ended now, and the signal that waits for them. */
#include "tools/common/interrupts.h"

#include <assert.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

enum { MOST_ACTIONS = 4, STATUS_SIGNALLED = 128 };

static void (*volatile actions[MOST_ACTIONS])(void);
static atomic_int holders;
static atomic_int pending_signal;

static _Noreturn void die_of(int number)
{
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &one, NULL);
    raise(number);
    _exit(STATUS_SIGNALLED + number); /* a container's first process cannot die of a signal */
}

static void end_if_due(void)
{
    int number = atomic_load(&pending_signal);
    if (number != 0 && atomic_load(&holders) == 0) {
        atomic_fetch_add(&holders, 1); /* a second signal must not cut the actions short */
        for (size_t i = 0; i < MOST_ACTIONS && actions[i]; i++)
            actions[i]();
        die_of(number);
    }
}

static void on_signal(int number)
{
    atomic_store(&pending_signal, number);
    end_if_due();
}

void interrupts_install(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++) {
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
    /* Under `ulimit -f` the write then fails, and is cleaned up like any other. */
    signal(SIGXFSZ, SIG_IGN);
}

void interrupts_at_end(void (*action)(void))
{
    size_t count = 0;
    while (count < MOST_ACTIONS && actions[count])
        count++;
    assert(count < MOST_ACTIONS);
    actions[count] = action;
}

void interrupts_hold(void)
{
    atomic_fetch_add(&holders, 1);
    if (atomic_load(&pending_signal) == 0)
        return;
    /* Too late to start: let those already under way finish and end the program. */
    interrupts_allow();
    for (;;)
        pause();
}

void interrupts_allow(void)
{
    atomic_fetch_sub(&holders, 1);
    end_if_due();
}
