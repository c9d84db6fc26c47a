/* Our layer, as a child has it: it records nothing, and counts what the driver does for us. */
#ifndef SPVCACHE_REPLAY_LAYER_H
#define SPVCACHE_REPLAY_LAYER_H

#include "clients/lib/tally.h"

/* Sets variables, so call it before any thread starts. `seconds` is the limit for one use. */
const Tally *layer_prepare(uint32_t seconds);

/* Once there is an instance. Gives up if the layer is not in it. */
void layer_require(void);

#endif
