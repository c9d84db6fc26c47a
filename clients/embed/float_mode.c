#include "clients/embed/float_mode.h"

#if defined(__SSE2_MATH__)

enum { DEFAULT_CONTROL = 0x1f80 };

static FloatMode current_mode(void)
{
    return (FloatMode){.control = __builtin_ia32_stmxcsr()};
}

void float_mode_restore(FloatMode mode)
{
    __builtin_ia32_ldmxcsr((uint32_t)mode.control);
}

#elif defined(__aarch64__)

enum { DEFAULT_CONTROL = 0 };

static FloatMode current_mode(void)
{
    FloatMode mode;
    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(mode.control), "=r"(mode.status));
    return mode;
}

void float_mode_restore(FloatMode mode)
{
    __asm__ volatile("msr fpcr, %0\n\tmsr fpsr, %1" : : "r"(mode.control), "r"(mode.status));
}

#endif

#ifdef FLOAT_MODE_BY_LIBM

FloatMode float_mode_reset(void)
{
    FloatMode mode;
    fegetenv(&mode);
    fesetenv(FE_DFL_ENV);
    return mode;
}

void float_mode_restore(FloatMode mode)
{
    fesetenv(&mode);
}

#else

FloatMode float_mode_reset(void)
{
    FloatMode mode = current_mode();
    float_mode_restore((FloatMode){.control = DEFAULT_CONTROL});
    return mode;
}

#endif
