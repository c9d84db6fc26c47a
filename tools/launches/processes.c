/*
 * The id is the soft limit on file locks, which Linux hands down but does not enforce. Nothing else
 * reaches every game: Wine and Python close descriptors, launchers built on Chromium overwrite
 * their environment, and a subreaper would have to take the program's process id.
 */
#include "tools/launches/processes.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* These serve other programs too, and may stay long after the game. */
static const char *const services[] = {
    "spvcached",    "spvcache-worker", "spvcache-warm",  "wineserver",   "wineserver32",
    "wineserver64", "services.exe",    "winedevice.exe", "plugplay.exe", "svchost.exe",
    "rpcss.exe",    "explorer.exe",    "conhost.exe",    "tabtip.exe",
};

uint64_t processes_new_id(void)
{
    struct rlimit limit = {0, RLIM_INFINITY};
    getrlimit(RLIMIT_LOCKS, &limit);
    uint64_t id = 0;
    arc4random_buf(&id, sizeof id);
    id >>= 16; /* so that JSON holds it exactly */
    return 1 + (limit.rlim_max > 0 ? id % limit.rlim_max : id);
}

uint64_t processes_join(uint64_t id)
{
    uint64_t before = processes_own_id();
    processes_add(id, 0);
    return before;
}

bool processes_add(uint64_t id, pid_t pid)
{
    struct rlimit before;
    return prlimit(pid, RLIMIT_LOCKS, NULL, &before) == 0 &&
           prlimit(pid, RLIMIT_LOCKS, &(struct rlimit){id, before.rlim_max}, NULL) == 0;
}

uint64_t processes_own_id(void)
{
    struct rlimit limit = {0, RLIM_INFINITY};
    getrlimit(RLIMIT_LOCKS, &limit);
    return limit.rlim_cur;
}

ProcessName processes_name(pid_t pid)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/comm", (int)pid);
    ProcessName name = {""};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return name;
    ssize_t size = read(fd, name.text, sizeof name.text - 1);
    name.text[size > 0 ? size - 1 : 0] = '\0'; /* the newline */
    close(fd);
    return name;
}

static bool is_service(pid_t pid)
{
    ProcessName name = processes_name(pid);
    for (size_t i = 0; i < sizeof services / sizeof *services; i++)
        if (strcmp(name.text, services[i]) == 0)
            return true;
    return false;
}

uint64_t processes_launch_of(pid_t pid)
{
    struct rlimit limit;
    return prlimit(pid, RLIMIT_LOCKS, NULL, &limit) == 0 && !is_service(pid) ? limit.rlim_cur : 0;
}

/* Names are read only for the launch's own processes, since that is slow. */
static bool is_member(uint64_t id, pid_t pid)
{
    struct rlimit limit;
    return prlimit(pid, RLIMIT_LOCKS, NULL, &limit) == 0 && limit.rlim_cur == id &&
           !is_service(pid);
}

/* One that has exited keeps its limits and its name until its parent waits for it. */
static bool has_exited(const ProcessWatch *watch)
{
    if (watch->fd < 0)
        return getpgid(watch->pid) < 0;
    return poll(&(struct pollfd){watch->fd, POLLIN, 0}, 1, 0) > 0;
}

static void turn_to(ProcessWatch *watch, pid_t pid)
{
    if (watch->fd >= 0)
        close(watch->fd);
    watch->pid = pid;
    watch->fd = pid > 0 ? (int)syscall(SYS_pidfd_open, pid, 0) : -1;
    watch->is_program = false;
}

static bool find_member(ProcessWatch *watch)
{
    DIR *all = watch->id != 0 ? opendir("/proc") : NULL;
    pid_t self = getpid();
    bool found = false;
    for (const struct dirent *entry; all && !found && (entry = readdir(all));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0 && pid != self && is_member(watch->id, pid)) {
            turn_to(watch, pid);
            found = !has_exited(watch);
        }
    }
    if (all)
        closedir(all);
    return found;
}

static bool watch_another(ProcessWatch *watch)
{
    /* One pass can miss the child of a process that exits during it, if ids have wrapped around. */
    for (int pass = 0; pass < 2; pass++)
        if (find_member(watch))
            return true;
    turn_to(watch, 0);
    return false;
}

ProcessWatch processes_watch(uint64_t id, pid_t program)
{
    ProcessWatch watch = {.id = id, .fd = -1};
    if (program > 0)
        turn_to(&watch, program);
    else
        watch_another(&watch);
    watch.is_program = program > 0;
    return watch;
}

bool processes_update(ProcessWatch *watch)
{
    if (watch->pid == 0)
        return false;
    bool stays = !has_exited(watch) && (watch->is_program || is_member(watch->id, watch->pid));
    return stays || watch_another(watch);
}

bool processes_remain(uint64_t id)
{
    ProcessWatch watch = processes_watch(id, 0);
    bool found = watch.pid != 0;
    turn_to(&watch, 0);
    return found;
}
