/*
 * Which processor runs what. A round trip takes much longer between two processors than within
 * one, and the scheduler would choose for the daemon and for the echo by chance.
 */
#ifndef SPVCACHE_BENCH_DAEMON_PLACEMENT_H
#define SPVCACHE_BENCH_DAEMON_PLACEMENT_H

#include <sys/types.h>

typedef enum Place { PLACE_CLIENT, PLACE_SERVER, PLACE_ANYWHERE } Place;

/*
 * Moves a process's first thread, or with 0 the calling one. What that thread starts from then on
 * inherits the place. With a single processor, every place is that one.
 */
void place(pid_t pid, Place where);

#endif
