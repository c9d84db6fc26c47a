/* A progress bar on standard error. It shows only on a terminal. */
#ifndef SPVCACHE_TOOLS_COMMON_PROGRESS_H
#define SPVCACHE_TOOLS_COMMON_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Progress {
    size_t total;
    size_t done;
    const char *unit;    /* follows the count; may be NULL */
    const char *subject; /* ends the line; any bytes, or NULL */
    double started;
    double drawn; /* when last */
    bool enabled;
} Progress;

/* Seconds on a clock that only goes forward. */
double progress_clock(void);

Progress progress_begin(size_t total, bool wanted);

/* For work of unknown length, which reports through progress_say. */
Progress progress_begin_open(void);

/* Shows the line in place of a bar. */
void progress_say(Progress *progress, const char *line);

/* Counts more of the work as done. */
void progress_advance(Progress *progress, size_t amount);

/* The amount done in a second so far; 0 while that is unknown. */
double progress_rate(const Progress *progress);

/* Takes the bar off the screen, for good or for text that does not do so itself. */
void progress_hide(const Progress *progress);

#endif
