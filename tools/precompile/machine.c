/* Reads the launch records, /proc and /sys. */
#include "tools/precompile/machine.h"

#include "tools/common/parallel.h"
#include "tools/common/path.h"
#include "tools/common/progress.h"
#include "tools/launches/history.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define LOOK_SECONDS 0.5
#define SAMPLE_SECONDS 3.0
/* The daemon's work for our children counts as that of others, and grows with their number. */
#define BUSY_CORES 0.6
#define BUSY_SHARE_OF_EACH_CORE 0.05

enum { MEGABYTES_PER_CHILD = 384, SHORT_MEGABYTES = 256 };

/* The number after the first line that starts with `key`. */
static double read_number(const char *path, const char *key, double otherwise)
{
    FILE *file = fopen(path, "re");
    bool found = false;
    char line[256];
    while (file && !found && fgets(line, sizeof line, file))
        found = strncmp(line, key, strlen(key)) == 0;
    if (file)
        fclose(file);
    return found ? strtod(line + strlen(key), NULL) : otherwise;
}

static bool attribute_is(const char *folder, const char *name, const char *value)
{
    char *path = path_join(folder, name);
    bool is = read_number(path, value, -1) >= 0;
    free(path);
    return is;
}

/* A mouse or a gamepad has a battery too, with the scope of a device. */
static bool is_on_battery(void)
{
    glob_t supplies = path_glob("/sys/class/power_supply", "*");
    bool discharges = false;
    bool is_plugged_in = false;
    for (size_t i = 0; i < supplies.gl_pathc; i++) {
        const char *supply = supplies.gl_pathv[i];
        if (attribute_is(supply, "scope", "Device"))
            continue;
        discharges = discharges || attribute_is(supply, "status", "Discharging");
        is_plugged_in = is_plugged_in || (attribute_is(supply, "type", "Mains") &&
                                          attribute_is(supply, "online", "1"));
    }
    globfree(&supplies);
    return discharges && !is_plugged_in;
}

/* The first column of /proc/stat leaves out processes of lowered priority, as our children are. */
static double seconds_of_others(void)
{
    struct rusage own = {0};
    if (getpriority(PRIO_PROCESS, 0) <= 0)
        getrusage(RUSAGE_SELF, &own);
    return read_number("/proc/stat", "cpu ", 0) / (double)sysconf(_SC_CLK_TCK) -
           (double)own.ru_utime.tv_sec - (double)own.ru_utime.tv_usec / 1e6;
}

static bool is_busy(MachineWatch *watch, double now)
{
    if (now - watch->sampled_at < SAMPLE_SECONDS)
        return watch->is_busy;
    double used = seconds_of_others();
    double most = BUSY_CORES + BUSY_SHARE_OF_EACH_CORE * (double)parallel_cores();
    watch->is_busy =
        watch->sampled_at > 0 && used - watch->used_seconds > most * (now - watch->sampled_at);
    watch->sampled_at = now;
    watch->used_seconds = used;
    return watch->is_busy;
}

static PauseCause look(MachineWatch *watch, double now)
{
    if (history_find_running(&watch->game))
        return PAUSE_GAME;
    if (watch->policy != PAUSE_UNLESS_IDLE)
        return PAUSE_NONE;
    if (is_on_battery())
        return PAUSE_BATTERY;
    return is_busy(watch, now) ? PAUSE_BUSY : PAUSE_NONE;
}

PauseCause machine_pause_cause(MachineWatch *watch)
{
    double now = progress_clock();
    if (watch->policy != PAUSE_NEVER && now - watch->looked_at >= LOOK_SECONDS) {
        watch->looked_at = now;
        watch->cause = look(watch, now);
    }
    return watch->cause;
}

static double free_megabytes(void)
{
    return read_number("/proc/meminfo", "MemAvailable:", 1e12) / 1024;
}

unsigned machine_usual_jobs(void)
{
    double fitting = 1 + free_megabytes() / MEGABYTES_PER_CHILD;
    double cores = (double)parallel_cores();
    return (unsigned)(fitting < cores ? fitting : cores);
}

bool machine_is_short_of_memory(void)
{
    return free_megabytes() < SHORT_MEGABYTES;
}
