/*
 * Child processes. A child starts with no signal blocked, caught or ignored. Starting one also
 * stops the caller from ignoring SIGCHLD, which would lose the child's status.
 */
#ifndef SPVCACHE_BASE_CHILD_H
#define SPVCACHE_BASE_CHILD_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum {
    CHILD_NO_FILE = -1,   /* /dev/null */
    CHILD_CHANNEL_FD = 3, /* where the child finds `channel` */
    CHILD_SIGNALLED = 128 /* a shell reports death by a signal as this plus the signal */
};

/* With all zero, the child shares the parent's files, process group and folder. */
typedef struct ChildOptions {
    /* Each is one of the parent's descriptors, CHILD_NO_FILE, or 0 to leave the stream as it is. */
    int input;
    int output;
    int errors;
    int channel;
    bool close_other_files;
    bool new_group;
    bool new_session;

    /* For child_spawn alone. */
    const char *folder;
    const char *program;      /* to run in place of arguments[0], which is then only its name */
    char *const *environment; /* in place of the parent's */

    /* For child_fork alone. */
    bool outlives_parent; /* otherwise SIGKILL ends it with the thread that started it */
    bool keeps_signals;   /* the parent's mask and handlers stay */
    bool no_core_dump;
    unsigned cpu_seconds; /* of processor time, after which SIGXCPU ends it; 0 for no limit */
} ChildOptions;

/* Runs arguments[0], from PATH if it has no slash. Returns -1 and sets errno if that fails. */
pid_t child_spawn(char *const *arguments, const ChildOptions *options);

/* Like fork(), for code that may crash or hang. The child ends with _exit() or exec. */
pid_t child_fork(const ChildOptions *options);

/* Waits for the child's end and returns a status as waitpid() does, or -1. */
int child_wait(pid_t pid);

/*
 * Does not wait. child_wait must still follow; until then the id cannot pass to another process.
 * `status` may be NULL.
 */
bool child_has_ended(pid_t pid, int *status);

/* The status as a shell gives it. */
int child_exit_code(int status);

typedef struct ChildText {
    char text[512];
} ChildText;

/* "exited with status 3" or "died of signal 11 (Segmentation fault)". */
ChildText child_describe(int status);

/* The last line written to a file that was a child's output, or "". */
ChildText child_last_line(int fd);

#endif
