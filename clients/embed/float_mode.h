/*
 * Folding uses the processor's floats, and engines often have their threads flush denormals, round
 * another way or trap. <fenv.h> would need libm, and cannot name the first of these.
 */
#ifndef SPVCACHE_EMBED_FLOAT_MODE_H
#define SPVCACHE_EMBED_FLOAT_MODE_H

#include <stdint.h>

typedef struct FloatMode {
    uint64_t control;
    uint64_t status; /* where that is a register of its own */
} FloatMode;

/* Gives the calling thread IEEE 754's default mode, and returns the one it had. */
FloatMode float_mode_reset(void);
void float_mode_restore(FloatMode mode);

#endif
