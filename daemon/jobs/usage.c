/* Reads the processes' clocks and /proc/stat. */
#include "daemon/jobs/usage.h"

#include <ctype.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NS_PER_SECOND = 1000000000 };

/* A processor's columns in /proc/stat: user, nice, system, idle, iowait, irq, softirq, steal. */
enum { COLUMNS_OF_PROCESSES = 3, COLUMNS = 8 };

static bool read_clock(clockid_t clock, uint64_t *ns)
{
    struct timespec time = {0};
    bool known = clock_gettime(clock, &time) == 0;
    *ns = (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec;
    return known;
}

void usage_watch(Watchlist *list, pid_t pid)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->processes[i].pid == pid) {
            return;
        }
    }
    /* A client in a process namespace that we cannot see has pid 0, which would mean us. */
    WatchedProcess added = {.pid = pid};
    if (pid == 0 || clock_getcpuclockid(pid, &added.clock) != 0 ||
        !read_clock(added.clock, &added.used_ns)) {
        return;
    }
    WatchedProcess *longer = reallocarray(list->processes, list->count + 1, sizeof added);
    if (longer) {
        list->processes = longer;
        list->processes[list->count++] = added;
    }
}

uint64_t usage_collect(Watchlist *list)
{
    uint64_t sum = 0;
    for (size_t i = list->count; i-- > 0;) {
        WatchedProcess *process = &list->processes[i];
        uint64_t used_ns;
        if (read_clock(process->clock, &used_ns) && used_ns >= process->used_ns) {
            sum += used_ns - process->used_ns;
            process->used_ns = used_ns;
        } else {
            *process = list->processes[--list->count];
        }
    }
    return sum;
}

void usage_forget_all(Watchlist *list)
{
    free(list->processes);
    *list = (Watchlist){0};
}

uint64_t usage_own(void)
{
    uint64_t used_ns;
    read_clock(CLOCK_PROCESS_CPUTIME_ID, &used_ns);
    return used_ns;
}

/* The idle columns are exact, while the others are only sampled at the timer's ticks. */
static uint64_t unused_ticks(char *columns)
{
    uint64_t sum = 0;
    for (int column = 0; column < COLUMNS; column++) {
        uint64_t ticks = strtoull(columns, &columns, 10);
        sum += column < COLUMNS_OF_PROCESSES ? 0 : ticks;
    }
    return sum;
}

MachineUsage usage_of_machine(void)
{
    MachineUsage usage = {0};
    cpu_set_t allowed;
    FILE *file =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? fopen("/proc/stat", "re") : NULL;
    if (!file) {
        return usage;
    }
    uint64_t tick_ns = NS_PER_SECOND / (uint64_t)sysconf(_SC_CLK_TCK);
    for (char line[256]; fgets(line, sizeof line, file) && strncmp(line, "cpu", 3) == 0;) {
        char *columns;
        unsigned long processor = strtoul(line + 3, &columns, 10);
        if (isdigit((unsigned char)line[3]) && CPU_ISSET(processor, &allowed)) {
            usage.processors++;
            usage.unused_ns += unused_ticks(columns) * tick_ns;
        }
    }
    fclose(file);
    /* Some sandboxes make up a file of zeros. */
    return usage.unused_ns > 0 ? usage : (MachineUsage){0};
}
