/*
 * Drivers reserve far more address space than they use, so the limit is on resident memory. Nor is
 * the time that of the clock on the wall, since a child in the background may seldom get to run.
 */
#include "replay/watchdog.h"

#include "base/file.h"
#include "replay/parent.h"

#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { TICK_MS = 100, TICKS_PER_SECOND = 1000 / TICK_MS, LOWEST_PRIORITY = 19 };

static uint64_t microseconds_of(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

uint64_t watchdog_microseconds(void)
{
    return microseconds_of(CLOCK_PROCESS_CPUTIME_ID);
}

static void check_memory(Watchdog *watchdog)
{
    char text[128] = "";
    const char *second =
        pread(watchdog->statm, text, sizeof text - 1, 0) > 0 ? strchr(text, ' ') : NULL;
    uint64_t bytes = second ? strtoull(second, NULL, 10) * (uint64_t)getpagesize() : 0;
    watchdog->resident_megabytes = (unsigned)(bytes >> 20);
    if (bytes >> 20 > watchdog->megabytes)
        parent_give_up(REPLAY_OUT_OF_MEMORY, "it took more than %u MiB", watchdog->megabytes);
}

/* A main thread that only waits for a processor does not hang. */
static bool is_runnable(const Watchdog *watchdog)
{
    char text[64] = "";
    const char *name_end =
        pread(watchdog->stat, text, sizeof text - 1, 0) > 0 ? strrchr(text, ')') : NULL;
    return name_end && strncmp(name_end, ") R", strlen(") R")) == 0;
}

static void *watch(void *argument)
{
    Watchdog *watchdog = argument;
    unsigned task = 0;
    uint64_t start = 0;
    uint64_t main_time = 0;
    uint64_t still_ticks = 0;
    while (poll(&(struct pollfd){PARENT_FD, .events = 0}, 1, TICK_MS) <= 0) {
        check_memory(watchdog);
        if (database_view_is_used_up(watchdog->database))
            parent_give_up(REPLAY_NO_DEVICE, "the driver's cache grew too fast");
        uint64_t before = main_time;
        main_time = microseconds_of(watchdog->main_clock);
        bool is_still = main_time == before && !parent_is_awaited() && !is_runnable(watchdog);
        still_ticks = is_still ? still_ticks + 1 : 0;
        if (task != watchdog->task || task % 2 == 0) {
            task = watchdog->task;
            start = watchdog_microseconds();
            still_ticks = 0;
        } else if ((watchdog_microseconds() - start) / 1000000 >= watchdog->seconds ||
                   still_ticks / TICKS_PER_SECOND >= watchdog->seconds) {
            parent_give_up(REPLAY_TIMED_OUT, "it took more than %u s", watchdog->seconds);
        }
    }
    _exit(EXIT_FAILURE);
}

/* When the machine runs out of memory, the kernel is to end this process before any other. */
static void offer_to_oom_killer(void)
{
    int fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (fd >= 0) {
        file_write(fd, "1000", strlen("1000"));
        close(fd);
    }
}

/* The idle policy holds for the disk too. When systemd stops a unit it signals every process, but
 * the parent ends this one once its work is written. */
static void go_into_background(void)
{
    setpriority(PRIO_PROCESS, 0, LOWEST_PRIORITY);
    sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){0});
    signal(SIGTERM, SIG_IGN);
}

void watchdog_start(Watchdog *watchdog, const WireSetup *setup, const Database *database)
{
    watchdog->database = database;
    watchdog->seconds = setup->seconds;
    watchdog->megabytes = setup->megabytes;
    watchdog->statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    watchdog->stat = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
    offer_to_oom_killer();
    if (setup->in_background)
        go_into_background();
    pthread_t thread;
    if (watchdog->stat < 0 || watchdog->statm < 0 ||
        prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0 || prctl(PR_SET_DUMPABLE, 0L) != 0 ||
        pthread_getcpuclockid(pthread_self(), &watchdog->main_clock) != 0 ||
        pthread_create(&thread, NULL, watch, watchdog) != 0)
        parent_give_up(REPLAY_NO_DEVICE, "spvcache-replay cannot set its limits");
}

void watchdog_begin_task(Watchdog *watchdog)
{
    watchdog->task++;
}

void watchdog_end_task(Watchdog *watchdog)
{
    watchdog->task++;
}
