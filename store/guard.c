/*
 * LMDB trusts its pages, so damage to them shows as a signal or a spin. Checking them all would
 * mean reading the whole file at each start, and after such a fault the heap cannot be trusted.
 * So the thread that meets one marks the file, and the process ends or starts afresh.
 */
#include "store/guard.h"

#include "store/thread_timer.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

enum {
    TICK = SIGURG,       /* ignored by default, so one that outlives an exec does no harm */
    MAX_STUCK_TICKS = 5, /* each is a second of the thread's processor time */
};

static const int signals[] = {SIGBUS, SIGSEGV, SIGABRT, SIGFPE, SIGILL, TICK};
enum { SIGNAL_COUNT = sizeof signals / sizeof *signals };

static StoreLastAct *last_act;
static pthread_t loop_thread;
static struct sigaction earlier[NSIG];
static const Database *_Atomic covered;
static atomic_flag blamed = ATOMIC_FLAG_INIT;
static atomic_bool can_start_again;
static atomic_bool ending;

static _Thread_local volatile sig_atomic_t thread_state;
static _Thread_local volatile sig_atomic_t stuck_ticks;
static _Thread_local ThreadTimer ticker;

void guard_set(GuardState state)
{
    stuck_ticks = 0;
    thread_state = (sig_atomic_t)state;
}

void guard_note_progress(void)
{
    stuck_ticks = 0;
}

void guard_cover(const Database *database)
{
    covered = database;
}

static bool is_fault_of_file(int number, const siginfo_t *info)
{
    if (number == TICK) {
        return thread_state == GUARD_INSIDE && info->si_code == SI_TIMER &&
               ++stuck_ticks >= MAX_STUCK_TICKS;
    }
    /* From the processor or from abort(), not from kill(1) or a watchdog. */
    bool own = info->si_code > 0 || (info->si_code == SI_TKILL && info->si_pid == getpid());
    return own && thread_state >= (number == SIGBUS ? GUARD_BORROWING : GUARD_COPYING);
}

/* The loop's thread does the last act: an exec by the writer would keep its low priority. */
static void give_up(const Database *database)
{
    if (!atomic_flag_test_and_set(&blamed)) {
        can_start_again = database_mark_crashed(database);
        ending = true;
        pthread_kill(loop_thread, TICK);
    }
    sigset_t others;
    sigfillset(&others);
    sigdelset(&others, TICK);
    for (;;) {
        sigsuspend(&others);
    }
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    int saved_errno = errno;
    const Database *database = covered;
    if (ending && pthread_equal(pthread_self(), loop_thread)) {
        last_act(can_start_again);
    } else if (database && is_fault_of_file(number, info)) {
        give_up(database);
    } else if (number != TICK) {
        /* A faulting instruction runs again, and so reaches the earlier handler by itself. */
        sigaction(number, &earlier[number], NULL);
        if (info->si_code <= 0) {
            raise(number);
        }
    }
    errno = saved_errno;
}

void guard_start_thread(void)
{
    if (!last_act) {
        return;
    }
    sigset_t wanted;
    sigemptyset(&wanted);
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        sigaddset(&wanted, signals[i]);
    }
    pthread_sigmask(SIG_UNBLOCK, &wanted, NULL);

    /* Processor time, so that neither a slow disk nor a busy machine looks like a spin. */
    ticker = thread_timer_create(CLOCK_THREAD_CPUTIME_ID, TICK);
    thread_timer_set(&ticker, (struct itimerspec){{.tv_sec = 1}, {.tv_sec = 1}});
}

void guard_end_thread(void)
{
    thread_timer_destroy(&ticker);
}

void store_guard(StoreLastAct *act)
{
    last_act = act;
    loop_thread = pthread_self();
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        sigaction(signals[i], &action, &earlier[signals[i]]);
    }
    guard_start_thread();
}
