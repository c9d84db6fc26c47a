/* Keeps the writer thread out of the way of the loop and its clients, without starving it. */
#ifndef SPVCACHE_STORE_COURTESY_H
#define SPVCACHE_STORE_COURTESY_H

#include <stdatomic.h>

/* All are for the calling thread, and do as much as the system allows. */

/* Lowers its priority for good, and takes SIGRTMIN. */
void courtesy_start_thread(void);
void courtesy_end_thread(void);

/* Between these it offers its processor to others several times a millisecond, until that has
 * cost it a fifth of a second, or until any thread sets `hurry`. */
void courtesy_begin(const atomic_bool *hurry);
void courtesy_end(void);

#endif
