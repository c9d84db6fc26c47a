/* A progress bar on standard error. It shows only on a terminal. */
#ifndef SPVCACHE_CLI_PROGRESS_H
#define SPVCACHE_CLI_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Progress {
    size_t total;
    size_t done;
    double started;
    double drawn; /* when last */
    bool enabled;
    bool visible;
} Progress;

/* Seconds on a clock that only goes forward. */
double progress_clock(void);

Progress progress_begin(size_t total, bool wanted);

/* Counts one more piece of work as done. */
void progress_step(Progress *progress);

/* Takes the bar off the screen, to make way for other text. */
void progress_hide(Progress *progress);

#endif
