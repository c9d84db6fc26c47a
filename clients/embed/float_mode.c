#include "clients/embed/float_mode.h"

#if defined(__SSE2_MATH__)

/* libc rounds the numbers that it reads as the x87 would, and MinGW's computes on it. */
enum { DEFAULT_CONTROL = 0x1f80, DEFAULT_STATUS = 0x37f, X87_MASKS = 0x3f };

static FloatMode current_mode(void)
{
    uint16_t x87 = 0;
    __asm__ volatile("fnstcw %0" : "=m"(x87));
    return (FloatMode){__builtin_ia32_stmxcsr(), x87};
}

void float_mode_restore(FloatMode mode)
{
    uint16_t x87 = (uint16_t)mode.status;
    /* A flag that was raised meanwhile would trap as soon as it is unmasked. */
    if (~x87 & X87_MASKS)
        __asm__ volatile("fnclex");
    __asm__ volatile("fldcw %0" : : "m"(x87));
    __builtin_ia32_ldmxcsr((uint32_t)mode.control);
}

#elif defined(__aarch64__)

enum { DEFAULT_CONTROL = 0, DEFAULT_STATUS = 0 };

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
    float_mode_restore((FloatMode){DEFAULT_CONTROL, DEFAULT_STATUS});
    return mode;
}

#endif
