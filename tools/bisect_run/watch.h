/* Waiting that a signal can end, so that the program and our files are cleared away first. */
#ifndef SPVCACHE_TOOLS_BISECT_RUN_WATCH_H
#define SPVCACHE_TOOLS_BISECT_RUN_WATCH_H

#include <signal.h>
#include <stdbool.h>

typedef struct Watch {
    int fd;
    int interruption; /* the signal that asked us to end, or 0 */
    sigset_t mask_before;
} Watch;

/* Complains if it fails. */
bool watch_begin(Watch *watch);

/* After an interruption, ends this process as that signal would have. */
void watch_end(Watch *watch);

/* Waits for a signal, a child, the time or `input`; -1 omits either. True if there is input. */
bool watch_wait(Watch *watch, int input, int timeout_ms);

#endif
