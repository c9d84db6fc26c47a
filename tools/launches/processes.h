/*
 * The processes of one launch: the program, and all that it starts, however they detach. They are
 * known by a number that each inherits, the launch's id.
 */
#ifndef SPVCACHE_TOOLS_LAUNCHES_PROCESSES_H
#define SPVCACHE_TOOLS_LAUNCHES_PROCESSES_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* A random id, which is never 0. */
uint64_t processes_new_id(void);

/* Gives the id to this process and its later descendants. Returns the one that it had. */
uint64_t processes_join(uint64_t id);

/* The same for another process. False if it is gone. */
bool processes_add(uint64_t id, pid_t pid);

/* A process's id, or 0 if it is gone or counts in no launch. */
uint64_t processes_launch_of(pid_t pid);

/* That of the launch which this process is part of, if any. */
uint64_t processes_own_id(void);

/* True if the launch has a process other than this one. */
bool processes_remain(uint64_t id);

/* A launch lasts while any of its processes does, so it is enough to watch one at a time. */
typedef struct ProcessWatch {
    uint64_t id;     /* 0 to watch the program alone */
    pid_t pid;       /* 0 once none is left */
    int fd;          /* to poll; negative on kernels without pidfd */
    bool is_program; /* which counts whatever its name */
} ProcessWatch;

/* Starts with the program, or with any process of the launch if `program` is 0. */
ProcessWatch processes_watch(uint64_t id, pid_t program);

/*
 * False once the launch has ended. Call it when `fd` is readable, and at least each tick, since a
 * process can turn into one that does not count.
 */
bool processes_update(ProcessWatch *watch);

enum { PROCESSES_TICK_MS = 1000 };

typedef struct ProcessName {
    char text[17];
} ProcessName;

/* As `ps` shows it. Empty if there is no such process. */
ProcessName processes_name(pid_t pid);

#endif
