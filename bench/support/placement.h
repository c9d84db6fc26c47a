/*
 * Which processor runs what. A round trip takes much longer between two processors than within
 * one, and the scheduler would choose for the daemon and for the echo by chance.
 */
#ifndef SPVCACHE_BENCH_SUPPORT_PLACEMENT_H
#define SPVCACHE_BENCH_SUPPORT_PLACEMENT_H

#include <sys/types.h>

typedef enum Place { PLACE_CLIENT, PLACE_SERVER, PLACE_ANYWHERE } Place;

/*
 * Moves one thread: 0 is the calling one, and a process's id is its first. What that thread starts
 * from then on inherits the place. With a single processor, every place is that one.
 */
void place(pid_t thread, Place where);

#endif
