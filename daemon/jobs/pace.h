/* How much processor time background work may have, and how long it pauses to stay within that. */
#ifndef SPVCACHE_DAEMON_PACE_H
#define SPVCACHE_DAEMON_PACE_H

#include <stdbool.h>
#include <stdint.h>

enum { PACE_LONGEST_PAUSE_MS = 5000 };

/* Rates are in processors. */
typedef struct Pace {
    double whole;   /* all there are */
    double least;   /* what background work gets on the busiest machine */
    double rate;    /* what it gets now */
    double debt_ns; /* processor time that it has had beyond that */
} Pace;

/* At full speed. `percent` of the processors is the least. */
Pace pace_begin(unsigned processors, unsigned percent);

/* Sets the rate, given how many processors other programs keep busy. */
void pace_note_load(Pace *pace, double load);
void pace_note_work(Pace *pace, uint64_t used_ns, uint64_t elapsed_ns);

bool pace_is_limited(const Pace *pace);
/* Whether a job may start beside that many running ones. */
bool pace_has_room(const Pace *pace, unsigned running);
/* How long to pause now; 0 to go on. */
uint64_t pace_pause_ms(const Pace *pace);

#endif
