/*
 * Folding uses the processor's floats, and engines often have their threads flush denormals, round
 * another way or trap. <fenv.h> needs libm, so on x86-64 and AArch64 the register is set directly.
 */
#ifndef SPVCACHE_EMBED_FLOAT_MODE_H
#define SPVCACHE_EMBED_FLOAT_MODE_H

#if defined(__SSE2_MATH__) || defined(__aarch64__)
#include <stdint.h>

typedef struct FloatMode {
    uint64_t control;
    uint64_t status; /* where that is a register of its own; on x86 the x87's control word */
} FloatMode;
#else
#include <fenv.h>

#define FLOAT_MODE_BY_LIBM
typedef fenv_t FloatMode;
#endif

/* Gives the calling thread IEEE 754's default mode, and returns the one it had. */
FloatMode float_mode_reset(void);
void float_mode_restore(FloatMode mode);

#endif
