/* What verify.h shares with the files behind it. */
#ifndef SPVCACHE_TOOLS_VERIFY_TYPES_H
#define SPVCACHE_TOOLS_VERIFY_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { VERIFY_REASON_SIZE = 200, VERIFY_NAME_SIZE = 64 };

typedef struct VerifyModule {
    const void *code; /* any bytes, at any alignment, in either byte order */
    size_t size;
} VerifyModule;

/* The value of a specialization constant. Its size is the one that the module declares. */
typedef struct VerifyConstant {
    uint32_t id;
    uint64_t bits;
} VerifyConstant;

/* Contents, and thereby the size, for a uniform or storage buffer, in place of seeded ones. */
typedef struct VerifyBuffer {
    uint32_t set;
    uint32_t binding;
    const void *data;
    size_t size;
} VerifyBuffer;

/* All zero is a good default. */
typedef struct VerifyOptions {
    uint64_t seed;
    const char *entry;    /* the entry point's name; NULL for any */
    uint32_t stage;       /* its VkShaderStageFlagBits; 0 for any that can be run */
    uint32_t entry_index; /* among those of that name and stage */
    /* Run the original a second time even if the other module agrees with it. Without this, one
     * that is unstable can be called identical by luck. */
    bool always_repeat;
    bool side_by_side;  /* compile the two modules at once, in two processes */
    uint32_t groups[3]; /* workgroups; 0 gives 2 where the local size is above 1, else 1 */
    const VerifyConstant *constants;
    size_t constant_count;
    const VerifyBuffer *buffers;
    size_t buffer_count;
} VerifyOptions;

typedef enum VerifyVerdict {
    VERIFY_IDENTICAL, /* bit for bit */
    VERIFY_CLOSE,     /* they differ by no more than fused arithmetic explains */
    VERIFY_DIFFERENT, /* also when the original runs and the other module does not */
    VERIFY_UNSTABLE,  /* two runs of the original differ, so nothing can be said */
    VERIFY_NOT_RUN,
} VerifyVerdict;

#endif
